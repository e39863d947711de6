//! Checks that the target has an instruction for each access. Assumes valid signatures, and from the `Uniform` stage on,
//! valid variance.

use wavelift_abi::Target;
use wavelift_isa::{self as isa, Feature, Format, Opcode};

use super::context::{Context, Stage, Verdict};
use crate::access::{Access, BufferKind, Space, pair_stride};
use crate::entities::{Inst, Value};
use crate::facts::Variance;
use crate::function::Function;
use crate::op::Op;
use crate::signature::{Check, require};

pub fn check(context: &Context, inst: Inst) -> Verdict {
    let function = context.function;
    let target = context.scope.target;
    let data = &function.insts[inst];
    let args = function.args(inst);
    let Some(access) = data.op.access() else { return Ok(()) };
    let may_be_scalar = matches!(data.op, Op::Load(_)) && access.suits_scalar_load();
    let is_scalar = may_be_scalar
        && if context.stage >= Stage::Uniform {
            function.facts(data.result(0)).variance == Variance::Scalar
        } else {
            find_opcode(target, data.op, Format::Smem).is_some()
        };
    let format = if is_scalar { Format::Smem } else { access.space.vector_format(target) };
    let is_possible = find_opcode(target, data.op, format).is_some()
        && (!access.is_indexed || access.space == Space::Buffer || format == Format::Global)
        // Without `scratch_*` instructions, the dwords of a lane's stack are not adjacent.
        && (access.space != Space::Private || format == Format::Scratch || access.bytes <= 4)
        && (access.space != Space::Flat || format == Format::Flat || context.stage < Stage::Fitted);
    if !is_possible {
        let unit = if is_scalar { "scalar" } else { "vector" };
        return Err(format!("{} has no {unit} instruction for this access", target.processor.name));
    }
    let least_align = least_align(target, data.op, access);
    if access.align.bytes() < least_align {
        return Err(format!("the access must be aligned to {least_align} bytes"));
    }
    if access.buffer_kind == BufferKind::Scalar {
        require(args[Access::SCALAR_OFFSET] == Value::ZERO, "a `scalar` load's scalar offset must be 0")?;
    }
    if context.stage >= Stage::Fitted && access.offset != 0 {
        require(!matches!(data.op, Op::LoadIntoLds { .. }), "the offset would count in LDS too")?;
        check_offset(function, target, access, args[0], format)?;
    }
    Ok(())
}

pub fn find_opcode(target: &Target, op: Op, format: Format) -> Option<Opcode> {
    let access = op.access()?;
    let kind = match op {
        Op::Atomic(_, operation) => isa::Access::Atomic(operation),
        Op::Store(_) => isa::Access::Store,
        _ => isa::Access::Load,
    };
    let memory = isa::Memory {
        pair_stride: stride(access).map(|stride| stride as u16),
        is_formatted: access.buffer_kind == BufferKind::Formatted,
        transposed_bits: if let Op::LoadTransposed(_, bits) = op { Some(bits) } else { None },
        is_into_lds: matches!(op, Op::LoadIntoLds { .. }),
        ..isa::Memory::new(kind, bytes_at_each_address(access))
    };
    target.processor.memory_opcodes(format, memory).next()
}

fn bytes_at_each_address(access: Access) -> u8 {
    if access.second_offset.is_some() { access.bytes / 2 } else { access.bytes }
}

/// The unit of both offsets, if there are two.
fn stride(access: Access) -> Option<u32> {
    pair_stride(bytes_at_each_address(access).into(), access.second_offset?.into())
}

fn least_align(target: &Target, op: Op, access: Access) -> u64 {
    let size = u64::from(bytes_at_each_address(access)).next_power_of_two();
    match (op, access.space) {
        (Op::Atomic(..), Space::Buffer) => size.min(4),
        (Op::Atomic(..) | Op::LoadTransposed(..), _) => size,
        _ if access.space.allows_unaligned(target) => 1,
        (_, Space::Lds | Space::Flat) => size,
        _ => size.min(4),
    }
}

fn check_offset(function: &Function, target: &Target, access: Access, base: Value, format: Format) -> Check {
    let offset = access.offset;
    let can_be_encoded = match (access.second_offset, stride(access)) {
        (Some(distance), Some(stride)) => u32::try_from(offset).is_ok_and(|offset| {
            offset.is_multiple_of(stride) && (offset + u32::from(distance)) / stride <= u8::MAX.into()
        }),
        _ => target.processor.offset_range(format).contains(&offset) && (format != Format::Smem || offset % 4 == 0),
    };
    require(can_be_encoded, "the offset cannot be encoded")?;
    // A base to which a part of the offset was added was not negative before that.
    let may_be_negative = !function.facts(base).is_non_negative() && function.with_constant(Op::Add, base).is_none();
    let must_be_added = match access.space {
        Space::Global => false,
        Space::Flat => true,
        Space::Buffer if format == Format::Smem => base != Value::ZERO,
        Space::Buffer | Space::Private => may_be_negative,
        Space::Lds => may_be_negative && target.processor.has(Feature::LdsChecksBaseAlone),
    };
    require(!must_be_added, "the offset must be added to the base, as the hardware would look at the base alone")
}
