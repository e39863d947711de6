//! The arguments and immediates that each operation takes, on any target.

use std::ops::RangeInclusive;

use wavelift_abi::Input;
use wavelift_abi::call::{ARGUMENT_VGPRS, RESULT_VGPRS};
use wavelift_isa::{self as isa, Atomic, Class, Format, Implicit, Modifiers, Opcode, OperandInfo, Type};

use crate::access::{Access, BufferKind, Space, Stability, pair_stride};
use crate::dot::Dot;
use crate::matrix::Product;
use crate::op::{CACHE_CONTROL_SCOPES, Op, Wave, value_count};

/// The most dwords that one operation indexes, or takes through whole-wave code.
pub const MOST_DWORDS: usize = 32;
/// Passes add sizes and distances to an access's offset. Below this, none of those sums overflows.
const OFFSET_LIMIT: u32 = 3 << 29;
/// A DPP mask with every row, or every bank.
pub const FULL_DPP_MASK: u8 = 0xF;

/// The rule that is broken, if any.
pub(crate) type Check = Result<(), &'static str>;

pub(crate) fn require(holds: bool, rule: &'static str) -> Check {
    if holds { Ok(()) } else { Err(rule) }
}

/// The operation that stands for an instruction, with no immediate and no clamp. Some instructions have none, because
/// they branch, name particular registers, or need modifiers that the low IR cannot give.
pub(crate) fn op_for(opcode: Opcode) -> Option<Op> {
    use Opcode::*;
    let row = opcode.row();
    Some(match opcode {
        v_mbcnt_lo_u32_b32 | v_mbcnt_hi_u32_b32 => Op::Wave(Wave::CountBelow(opcode)),
        ds_swizzle_b32 | ds_permute_b32 | ds_bpermute_b32 => Op::Wave(Wave::Shuffle(opcode, 0)),
        _ if row.permutes_lanes || opcode == v_permlane64_b32 => Op::Wave(Wave::Gather(opcode, 0)),
        _ if row.swaps_rows => Op::Wave(Wave::SwapRows(opcode, 0)),
        _ if row.conversion.is_some() => Op::Convert(opcode, 0),
        s_barrier
        | s_barrier_signal
        | s_barrier_wait
        | s_sleep
        | s_nop
        | s_setprio
        | s_sethalt
        | s_trap
        | s_incperflevel
        | s_decperflevel
        | s_sendmsg
        | s_sendmsghalt
        | s_sendmsg_rtn_b32
        | s_sendmsg_rtn_b64
        | s_sleep_var
        | s_ttracedata
        | s_ttracedata_imm
        | s_getreg_b32
        | s_setreg_b32
        | s_getpc_b64
        | s_memtime
        | s_memrealtime
        | ds_append
        | ds_consume
        | s_bitreplicate_b64_b32
        | s_quadmask_b32
        | s_quadmask_b64
        | s_wqm_b32
        | s_wqm_b64 => Op::Effect(opcode, 0),
        _ if is_cache_control(opcode) => Op::Effect(opcode, 0),
        _ if row.is_product() => Op::Matrix(Product::new(opcode)),
        _ if row.is_dot && row.format != Format::Vop2 => Op::Dot(Dot::new(opcode)),
        _ if is_plain_vector_instruction(opcode) => Op::Machine(opcode),
        _ => return None,
    })
}

fn is_cache_control(opcode: Opcode) -> bool {
    opcode.row().memory.is_some_and(|memory| memory.access == isa::Access::CacheControl)
}

/// Whether each lane computes its results from its own sources, and any of them can be in a VGPR.
fn is_plain_vector_instruction(opcode: Opcode) -> bool {
    let row = opcode.row();
    let is_plain = |info: &OperandInfo| info.ty == Type::Mask || matches!(info.class, Class::Vgpr | Class::Any);
    row.format.is_valu()
        && row.result_count > 0
        && (row.has_vop3_form || row.format == Format::Vop3p)
        && row.operands().iter().all(is_plain)
        && row.implicit_writes == Implicit::NONE
        && !(row.operands()[0].is_read && row.operands()[0].dwords > 1)
        && !(row.is_dot
            || row.takes_truth_table
            || row.mixes_precision
            || row.indexes_registers
            || opcode == Opcode::v_pk_mov_b32)
}

fn sources(opcode: Opcode) -> &'static [OperandInfo] {
    let row = opcode.row();
    &row.operands()[row.result_count.into()..]
}

/// The values that stand for the sources in an instruction's row.
fn source_count(opcode: Opcode) -> usize {
    sources(opcode).iter().map(|info| usize::from(value_count(info.ty))).sum()
}

fn reads_vcc(opcode: Opcode) -> bool {
    opcode.row().always_reads().contains(Implicit::VCC)
}

fn arg_counts(op: Op) -> RangeInclusive<usize> {
    use Op::*;
    let count = match op {
        Fence => return 0..=1,
        Wave(self::Wave::Dpp(_)) => return 1..=2,
        Element => return 3..=MOST_DWORDS + 1,
        // The queue's address is optional.
        Effect(Opcode::s_trap, _) => return 0..=2,
        EnterWholeWave | LaneId | Input(_) | WorkItemId { .. } | Argument { .. } | Aperture(_) | Symbol(..) => 0,
        WaveId => 0,
        Wave(self::Wave::Dpp8(_)) => 1,
        Wave(self::Wave::Gather(opcode, op_sel)) => {
            source_count(opcode) + usize::from(opcode.row().permutes_lanes && op_sel == 0)
        }
        GotEntry(_) | Object(_) | StaticLdsSize | FrameSize | Hint(_) | Wait(_) => 0,
        RaiseStack => 1,
        Call(call) => call.args().vgprs.end,
        Assembly(assembly) => assembly.args.into(),
        Extract { .. } | CountOnes | LeadingZeros | TrailingZeros | ReverseBits => 1,
        PreferScalar | PerLane | FirstLane | LeaveWholeWave | Wave(self::Wave::Ballot) => 1,
        Add | Sub | Mul | ShortMul | MulHigh(_) | MulWide(_) | And | Or | Xor | Shl | Shr(_) | Min(_) | Max(_) => 2,
        Halves | Compare(_) | ReadLane | SetInactive | ToFlat(_) | Wave(self::Wave::SwapRows(..)) => 2,
        FunnelRight | Select | Shl64 | Shr64(_) | BitOp3(_) => 3,
        Compare64(_) | Add64 | Sub64 => 4,
        Replace(dwords) => usize::from(dwords) + 2,
        WholeWave(dwords) => dwords.into(),
        Matrix(product) => product.arg_count(),
        Machine(opcode) | Saturating(opcode) | Convert(opcode, _) | Dot(self::Dot { opcode, .. }) => {
            source_count(opcode) + usize::from(opcode.row().operands()[0].is_read || reads_vcc(opcode))
        }
        Wave(self::Wave::CountBelow(opcode) | self::Wave::Shuffle(opcode, _)) => source_count(opcode),
        Effect(opcode, _) if is_cache_control(opcode) || opcode.is_barrier() => 0,
        Effect(opcode, _) if opcode.row().always_reads().contains(Implicit::M0) => 1,
        Effect(opcode, _) => source_count(opcode),
        Load(access) | LoadTransposed(access, _) => access.address_len(),
        LoadIntoLds { access, .. } => access.address_len() + 1,
        Atomic(access, isa::Atomic::CompareSwap) => access.address_len() + 2 * usize::from(access.dwords()),
        Store(access) | Atomic(access, _) => access.address_len() + usize::from(access.dwords()),
    };
    count..=count
}

/// Whether the argument at `index` is a boolean, in an operation whose first result is one or not.
pub(crate) fn takes_boolean(op: Op, index: usize, gives_boolean: bool) -> bool {
    match op {
        Op::And | Op::Or | Op::Xor => gives_boolean,
        Op::Select | Op::LeaveWholeWave | Op::Wave(Wave::Ballot) => index == 0,
        // A mask is the last source, whether the row names it or it is in VCC.
        Op::Machine(opcode) if reads_vcc(opcode) => index == source_count(opcode),
        Op::Machine(opcode) => {
            index + 1 == source_count(opcode) && sources(opcode).last().is_some_and(|info| info.ty == Type::Mask)
        }
        _ => false,
    }
}

/// Checks an operation's immediates and the number of its arguments. Only then can its results' facts be derived.
pub(crate) fn check_signature(op: Op, arg_count: usize) -> Result<(), String> {
    check_immediates(op)?;
    let counts = arg_counts(op);
    match counts.clone().into_inner() {
        _ if arg_count == 1 && matches!(op, Op::Effect(Opcode::s_trap, _)) => {
            Err("a trap takes both words of the queue's address, or none".into())
        }
        _ if counts.contains(&arg_count) => Ok(()),
        (1, 1) => Err(format!("the operation takes 1 argument, not {arg_count}")),
        (least, most) if least == most => Err(format!("the operation takes {least} arguments, not {arg_count}")),
        (least, most) => Err(format!("the operation takes {least} to {most} arguments, not {arg_count}")),
    }
}

fn check_immediates(op: Op) -> Check {
    let stands_for = |opcode, plain| require(op_for(opcode) == Some(plain), "the instruction needs another operation");
    match op {
        Op::Extract { offset, width, .. } => require(
            (1..32).contains(&width) && offset <= 32 - width,
            "a field has 1 to 31 bits, and lies within its dword",
        ),
        Op::Replace(dwords) => require((2..=MOST_DWORDS).contains(&dwords.into()), "2 to 32 dwords can be indexed"),
        Op::WholeWave(dwords) => require((1..=MOST_DWORDS).contains(&dwords.into()), "it takes 1 to 32 dwords"),
        Op::Call(call) => {
            require(call.vgprs <= ARGUMENT_VGPRS && call.results <= RESULT_VGPRS, "a call has too many VGPRs")?;
            let is_passed = |input| call.passed_inputs().any(|passed| passed == input);
            let is_unpacked = |input| matches!(input, Input::WorkItemIdY | Input::WorkItemIdZ);
            require(
                call.inputs.iter().all(|input| is_passed(input) && !is_unpacked(input)),
                "no call passes that input",
            )
        }
        Op::WorkItemId { dimension, .. } => require(dimension < 3, "there are three dimensions"),
        Op::ToFlat(space) => require(space != Space::Buffer, "a buffer pointer cannot be cast to flat"),
        Op::Wave(Wave::Dpp(dpp)) => require(dpp.row_mask | dpp.bank_mask <= FULL_DPP_MASK, "a DPP mask has 4 bits"),
        Op::Machine(opcode) | Op::Wave(Wave::CountBelow(opcode)) => stands_for(opcode, op),
        Op::Wave(Wave::Shuffle(opcode, _)) => stands_for(opcode, Op::Wave(Wave::Shuffle(opcode, 0))),
        Op::Wave(Wave::SwapRows(opcode, op_sel)) => {
            stands_for(opcode, Op::Wave(Wave::SwapRows(opcode, 0)))?;
            require(
                op_sel <= Modifiers::FETCH_INACTIVE | Modifiers::BOUND_CTRL,
                "`op-sel` has a bit that means nothing",
            )
        }
        Op::Convert(opcode, op_sel) => {
            stands_for(opcode, Op::Convert(opcode, 0))?;
            let row = opcode.row();
            require(op_sel & !(row.source_select | row.result_select) == 0, "`op-sel` has a bit that means nothing")
        }
        Op::Wave(Wave::Gather(opcode, op_sel)) => {
            stands_for(opcode, Op::Wave(Wave::Gather(opcode, 0)))?;
            let flags = if opcode.row().permutes_lanes { Modifiers::FETCH_INACTIVE | Modifiers::BOUND_CTRL } else { 0 };
            require(op_sel <= flags, "`op-sel` has a bit that means nothing")
        }
        Op::Dot(dot) => {
            stands_for(dot.opcode, Op::Dot(Dot::new(dot.opcode)))?;
            require(dot.is_valid(), "the instruction lacks one of these modifiers")
        }
        Op::Matrix(product) => require(product.is_valid(), "a modifier is out of range"),
        Op::Saturating(opcode) => {
            stands_for(opcode, Op::Machine(opcode))?;
            let row = opcode.row();
            let is_integer = !row.operands()[0].ty.is_float() && Op::Machine(opcode).result_count() == 1;
            require(row.takes_clamp && is_integer, "only an integer instruction that can saturate takes `clamp`")
        }
        Op::Effect(opcode, immediate) => {
            stands_for(opcode, Op::Effect(opcode, 0))?;
            let has_field = sources(opcode).iter().any(|info| info.ty == Type::Imm16);
            let choices = if is_cache_control(opcode) { CACHE_CONTROL_SCOPES.len() } else { 1 };
            require(has_field || usize::from(immediate) < choices, "the immediate is out of range")
        }
        _ if let Some(access) = op.access() => check_access(op, access),
        _ => Ok(()),
    }
}

fn check_access(op: Op, access: Access) -> Check {
    require(
        matches!(access.bytes, 1 | 2 | 4 | 8 | 12 | 16 | 32 | 64),
        "an access has 1, 2, 4, 8, 12, 16, 32 or 64 bytes",
    )?;
    require(access.offset.unsigned_abs() < OFFSET_LIMIT, "the offset is out of range")?;
    let can_be_indexed = matches!(access.space, Space::Global | Space::Buffer);
    require(can_be_indexed || !access.is_indexed, "only an access to global memory or a buffer can be indexed")?;
    if access.buffer_kind != BufferKind::Bytes {
        require(access.space == Space::Buffer, "only an access to a buffer can be `formatted` or `scalar`")?;
    }
    if access.buffer_kind == BufferKind::Scalar {
        require(matches!(op, Op::Load(_)) && !access.is_indexed, "only a load without an index can be `scalar`")?;
    }
    if let Some(distance) = access.second_offset {
        let is_pair = access.space == Space::Lds && matches!(access.bytes, 8 | 16) && !matches!(op, Op::Atomic(..));
        require(is_pair, "only a load or store of 8 or 16 bytes in LDS can have a second offset")?;
        let stride = pair_stride(u32::from(access.bytes) / 2, distance.into());
        require(stride.is_some(), "no instruction can encode the second offset")?;
    }
    match op {
        Op::Store(_) => require(access.stability >= Stability::Plain, "a store cannot be invariant or unwritten"),
        Op::LoadTransposed(..) => {
            let is_plain = access.space == Space::Lds && access.stability == Stability::Plain;
            require(is_plain && access.second_offset.is_none(), "only a plain load from LDS can be transposed")
        }
        Op::LoadIntoLds { .. } => {
            require(
                matches!(access.space, Space::Global | Space::Buffer),
                "only global memory can be loaded into LDS",
            )?;
            require(access.stability == Stability::Ordered, "a load into LDS is always ordered")
        }
        Op::Atomic(_, Atomic::Append | Atomic::Consume) => Err("the instruction needs another operation"),
        Op::Atomic(..) => require(access.stability == Stability::Ordered, "an atomic is always ordered"),
        _ => Ok(()),
    }
}
