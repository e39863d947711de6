//! The operations of the low IR.

use wavelift_abi::{Input, RegisterFile, ScheduleHint};
use wavelift_ir::{Align, Scope};
use wavelift_isa::{Atomic, Dpp, Dpp8, Opcode, Reg, Type, Waits};

use crate::access::{Access, Space, Stability};
use crate::assembly::Assembly;
use crate::call::Call;
use crate::dot::Dot;
use crate::entities::Object;
use crate::matrix::Product;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Unsigned,
    Signed,
}

impl Sign {
    pub fn extend(self, bits: u32) -> i64 {
        if self == Self::Signed { bits.cast_signed().into() } else { bits.into() }
    }
}

/// Whether a sum, difference, product or left shift is exact. On an `or`, it says that that is such a sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NoWrap {
    pub unsigned: bool,
    pub signed: bool,
}

impl NoWrap {
    pub const NONE: Self = Self { unsigned: false, signed: false };

    pub fn holds_for(self, sign: Sign) -> bool {
        if sign == Sign::Signed { self.signed } else { self.unsigned }
    }

    #[must_use]
    pub fn common(self, other: Self) -> Self {
        Self { unsigned: self.unsigned && other.unsigned, signed: self.signed && other.signed }
    }
}

/// A test of two integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Equal,
    Unequal,
    Less(Sign),
    AtMost(Sign),
    Greater(Sign),
    AtLeast(Sign),
}

impl Relation {
    /// The test that holds exactly when this one fails.
    pub fn inverse(self) -> Self {
        match self {
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::Less(sign) => Self::AtLeast(sign),
            Self::AtMost(sign) => Self::Greater(sign),
            Self::Greater(sign) => Self::AtMost(sign),
            Self::AtLeast(sign) => Self::Less(sign),
        }
    }

    /// The same test of the operands in the other order.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Equal | Self::Unequal => self,
            Self::Less(sign) => Self::Greater(sign),
            Self::AtMost(sign) => Self::AtLeast(sign),
            Self::Greater(sign) => Self::Less(sign),
            Self::AtLeast(sign) => Self::AtMost(sign),
        }
    }

    pub fn sign(self) -> Sign {
        match self {
            Self::Equal | Self::Unequal => Sign::Unsigned,
            Self::Less(sign) | Self::AtMost(sign) | Self::Greater(sign) | Self::AtLeast(sign) => sign,
        }
    }

    pub fn unsigned(self) -> Self {
        match self {
            Self::Equal | Self::Unequal => self,
            Self::Less(_) => Self::Less(Sign::Unsigned),
            Self::AtMost(_) => Self::AtMost(Sign::Unsigned),
            Self::Greater(_) => Self::Greater(Sign::Unsigned),
            Self::AtLeast(_) => Self::AtLeast(Sign::Unsigned),
        }
    }

    /// The operation that gives its first argument where this holds of the two, and otherwise the second.
    pub(crate) fn extremum(self) -> Option<Op> {
        match self {
            Self::Equal | Self::Unequal => None,
            Self::Less(sign) | Self::AtMost(sign) => Some(Op::Min(sign)),
            Self::Greater(sign) | Self::AtLeast(sign) => Some(Op::Max(sign)),
        }
    }

    pub fn holds(self, ordering: std::cmp::Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::Unequal => ordering.is_ne(),
            Self::Less(_) => ordering.is_lt(),
            Self::AtMost(_) => ordering.is_le(),
            Self::Greater(_) => ordering.is_gt(),
            Self::AtLeast(_) => ordering.is_ge(),
        }
    }
}

/// An operation across the lanes of a wave. Only active lanes take part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wave {
    /// A scalar pair with a bit for each lane in which the boolean holds.
    Ballot,
    /// `v_mbcnt_lo_u32_b32` or `v_mbcnt_hi_u32_b32`.
    CountBelow(Opcode),
    /// `ds_swizzle_b32`, `ds_permute_b32` or `ds_bpermute_b32`, with its offset.
    Shuffle(Opcode, u16),
    /// Moves the first argument between lanes. A second is the result of any lane that gets nothing.
    Dpp(Dpp),
    Dpp8(Dpp8),
    /// Any other `v_permlane*`, with its `op_sel`. If a lane may get nothing, a last argument is its result.
    /// A scalar selector is that of the first active lane.
    Gather(Opcode, u8),
    /// `v_permlane16_swap_b32` or `v_permlane32_swap_b32`, with its `op_sel`. It gives both arguments back.
    SwapRows(Opcode, u8),
}

/// Shift amounts count modulo the width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Add,
    Sub,
    Mul,
    /// A product of which only the low 24 bits are defined.
    ShortMul,
    MulHigh(Sign),
    /// The three bitwise operations also take booleans.
    And,
    Or,
    Xor,
    Shl,
    Shr(Sign),
    Min(Sign),
    Max(Sign),
    /// A field of bits, extended. It lies within the dword.
    Extract {
        sign: Sign,
        offset: u8,
        width: u8,
    },
    /// The low word of `(high, low) >> amount`, with the arguments in that order.
    FunnelRight,
    /// The low halves of two dwords, the first lowest. Only for processors with packed math.
    Halves,
    CountOnes,
    /// All ones for zero.
    LeadingZeros,
    /// All ones for zero.
    TrailingZeros,
    ReverseBits,
    /// `(condition, if true, if false)`, on dwords.
    Select,
    Compare(Relation),
    /// `(index, dwords...)`: one of the dwords.
    Element,
    /// `(index, new, dwords...)`: this many dwords, with one replaced.
    Replace(u8),

    Compare64(Relation),
    Add64,
    Sub64,
    /// The amount is one dword.
    Shl64,
    Shr64(Sign),
    /// The 64-bit product of two dwords.
    MulWide(Sign),

    /// A vector instruction without effects. It has a value for each dword or mask of its row's operands. If it keeps
    /// a part of its result's register, a last argument is what that held before.
    Machine(Opcode),
    /// The same for an integer sum or difference that saturates.
    Saturating(Opcode),
    /// The same for a conversion of packed floats, with the `op_sel` that chooses parts of its registers.
    Convert(Opcode, u8),
    /// Any bitwise function of three dwords, by the truth table of `v_bitop3_b32`.
    BitOp3(u8),
    /// The argument, moved to an SGPR if it is uniform.
    PreferScalar,
    /// The argument, in a VGPR that each lane keeps for itself. Nothing else may leave a divergent loop.
    PerLane,

    /// The argument's value in the first active lane.
    FirstLane,
    /// The first argument's value in the lane that the second names.
    ReadLane,
    Wave(Wave),
    /// The first argument in active lanes. Under an [`Op::WholeWave`], the second in the others.
    SetInactive,
    /// Its arguments, this many, as they would be had every lane of the wave computed them.
    WholeWave(u8),
    /// Makes every lane active, and gives a boolean that holds in those that were.
    EnterWholeWave,
    /// Takes that boolean, and leaves only its lanes active. The others have their registers back.
    LeaveWholeWave,
    /// The lane's number within its wave.
    LaneId,
    /// The wave's number within its work-group.
    WaveId,
    Dot(Dot),
    Matrix(Product),

    Input(Input),
    /// A work-item id with the highest value that it can have.
    WorkItemId {
        dimension: u8,
        max: u16,
    },
    /// One register of a shader's arguments, counted from the first that they have in its file. In a kernel it is
    /// one of the dwords of the argument segment that are in SGPRs.
    Argument {
        file: RegisterFile,
        index: u16,
    },
    /// The high half of an aperture's address, from this register.
    Aperture(Reg),
    /// The address of the program's data object with this index.
    Symbol(u32, Align),
    /// The address of the global offset table's entry for the symbol with this index.
    GotEntry(u32),
    /// The address of an object.
    Object(Object),
    /// The LDS that is not dynamic, in bytes.
    StaticLdsSize,
    /// The flat form of a pointer: from its two words if it is global, else from its word and the aperture. The cast
    /// of a flat one changes nothing, but hides what the words were computed from.
    ToFlat(Space),

    Assembly(Assembly),
    Call(Call),
    /// What the stack pointer must grow by to pass this function's frame.
    FrameSize,
    /// Gives the highest argument that it has had in this call of the function, whichever lanes were active then.
    RaiseStack,

    Load(Access),
    /// Loads from LDS, and transposes elements of this many bits between the lanes, which must all be active.
    LoadTransposed(Access, u8),
    /// Loads, and writes to LDS what each lane got. The last argument is the scalar address there of lane 0's part.
    LoadIntoLds {
        access: Access,
        /// Whether the program waits for it itself.
        is_async: bool,
    },
    Store(Access),
    /// Gives the old value. A compare-and-swap takes the new value, then the expected one.
    Atomic(Access, Atomic),
    /// An instruction of the whole wave that has an effect or reads its state, with its immediate. No access moves
    /// across it. Its arguments are scalars: those of its row, or else the value that it needs in M0.
    /// For a cache control, the immediate is an index into [`CACHE_CONTROL_SCOPES`].
    Effect(Opcode, u16),
    /// Waits until no more than these accesses are in flight. No access moves across it.
    Wait(Waits),
    /// No instruction, but no access moves across it. It may have a dword as argument, which it keeps alive.
    Fence,
    /// No instruction, but a mark for the scheduler. Until then, no access moves across it.
    Hint(ScheduleHint),
}

/// The work-items whose caches a cache control must reach, by its immediate.
pub const CACHE_CONTROL_SCOPES: [Scope; 3] = [Scope::Agent, Scope::System, Scope::Workgroup];

/// How many values stand for an operand of this type.
pub(crate) fn value_count(ty: Type) -> u8 {
    if ty == Type::Mask { 1 } else { ty.dwords() }
}

impl Op {
    #[inline]
    pub fn result_count(self) -> u8 {
        match self {
            Self::Add64 | Self::Sub64 | Self::Shl64 | Self::Shr64(_) | Self::MulWide(_) => 2,
            Self::Symbol(..) | Self::GotEntry(_) | Self::ToFlat(_) => 2,
            Self::Call(call) => call.results,
            Self::Assembly(assembly) => assembly.results,
            Self::Wave(Wave::Ballot | Wave::SwapRows(..)) => 2,
            Self::Machine(opcode) | Self::Convert(opcode, _) | Self::Effect(opcode, _) => {
                let row = opcode.row();
                row.operands()[..row.result_count.into()].iter().map(|result| value_count(result.ty)).sum()
            }
            Self::Replace(count) | Self::WholeWave(count) => count,
            Self::Matrix(product) => product.result_count(),
            Self::Input(input) => input.dwords(),
            Self::Load(access) | Self::LoadTransposed(access, _) | Self::Atomic(access, _) => access.dwords(),
            Self::Store(_) | Self::LoadIntoLds { .. } | Self::Wait(_) | Self::LeaveWholeWave => 0,
            Self::Fence | Self::Hint(_) => 0,
            _ => 1,
        }
    }

    #[inline]
    pub fn access(self) -> Option<Access> {
        match self {
            Self::Load(access) | Self::Store(access) | Self::Atomic(access, _) => Some(access),
            Self::LoadTransposed(access, _) | Self::LoadIntoLds { access, .. } => Some(access),
            _ => None,
        }
    }

    #[must_use]
    pub fn with_access(self, access: Access) -> Self {
        match self {
            Self::Load(_) => Self::Load(access),
            Self::Store(_) => Self::Store(access),
            Self::LoadTransposed(_, bits) => Self::LoadTransposed(access, bits),
            Self::LoadIntoLds { is_async, .. } => Self::LoadIntoLds { access, is_async },
            Self::Atomic(_, operation) => Self::Atomic(access, operation),
            _ => self,
        }
    }

    /// Whether it must run even if its results are unused.
    #[inline]
    pub fn has_effect(self) -> bool {
        use Op::*;
        match self {
            Load(access) => access.stability == Stability::Ordered,
            Assembly(assembly) => assembly.has_effect,
            Store(_) | Atomic(..) | LoadIntoLds { .. } | Effect(..) | Wait(_) | Fence | Hint(_) => true,
            Call(_) | RaiseStack | EnterWholeWave | LeaveWholeWave => true,

            Add | Sub | Mul | ShortMul | MulHigh(_) | And | Or | Xor | Shl | Shr(_) | Min(_) | Max(_) => false,
            Extract { .. } | FunnelRight | Halves | CountOnes | LeadingZeros | TrailingZeros | ReverseBits => false,
            Select | Compare(_) | Element | Replace(_) => false,
            Compare64(_) | Add64 | Sub64 | Shl64 | Shr64(_) | MulWide(_) => false,
            Machine(_) | Saturating(_) | Convert(..) | BitOp3(_) | PreferScalar | PerLane | Dot(_) | Matrix(_) => false,
            FirstLane | ReadLane | Wave(_) | SetInactive | WholeWave(_) | LaneId | WaveId | LoadTransposed(..) => false,
            Input(_) | WorkItemId { .. } | Argument { .. } | Aperture(_) | StaticLdsSize | FrameSize => false,
            Symbol(..) | GotEntry(_) | Object(_) | ToFlat(_) => false,
        }
    }

    /// Whether equal arguments always give equal results.
    #[inline]
    pub fn is_repeatable(self) -> bool {
        match self {
            Self::Load(access) => access.stability == Stability::Invariant,
            // These depend on which lanes are active.
            Self::PerLane | Self::FirstLane | Self::ReadLane | Self::Wave(_) | Self::Assembly(_) => false,
            Self::SetInactive | Self::WholeWave(_) | Self::Matrix(_) | Self::LoadTransposed(..) => false,
            _ => !self.has_effect(),
        }
    }

    /// Whether it can read its first argument in a lane that is not active.
    #[inline]
    pub fn reads_inactive_lanes(self) -> bool {
        match self {
            Self::ReadLane => true,
            Self::Wave(Wave::Gather(opcode, op_sel)) => wavelift_isa::reads_inactive_lanes(opcode, op_sel),
            _ => false,
        }
    }

    /// Whether it gives scalars however its arguments vary.
    #[inline]
    pub fn gathers_lanes(self) -> bool {
        matches!(self, Self::FirstLane | Self::ReadLane | Self::Wave(Wave::Ballot) | Self::RaiseStack)
            || matches!(self, Self::Assembly(assembly) if assembly.is_scalar)
    }

    #[inline]
    pub fn is_commutative(self) -> bool {
        use Op::*;
        matches!(self, Add | Mul | ShortMul | MulHigh(_) | MulWide(_) | And | Or | Xor | Min(_) | Max(_))
    }
}
