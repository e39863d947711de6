//! The intrinsics that make a buffer resource, or access memory through one.
//!
//! An access takes its data, the resource, any index, one or two offsets, any format and the cache policy, in that
//! order.

use wavelift_abi::CachePolicy;
use wavelift_ir::Intrinsic::{self, *};
use wavelift_ir::{AddressSpace, Align, Type};
use wavelift_isa::{self as isa, Atomic, BufferFormat, Format};
use wavelift_lir::{BufferKind, Space, Stability, Value, Words};

use super::call::Call;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::expand::float::FloatFormat;
use crate::expand::memory::{self, BufferPlace, Pointer};
use crate::operations::address_space::space_of;
use crate::operations::load_store::{access_size, pack_for_store};
use crate::pointer_operand::buffer_pointer;

pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    match call.intrinsic {
        MakeResource => make_resource(out, call),
        ScalarBufferLoad | RawLoad | RawAtomicLoad | RawLoadFormat | StructLoad | StructAtomicLoad
        | StructLoadFormat => load(out, call),
        RawStore | RawStoreFormat | StructStore | StructStoreFormat => store(out, call),
        RawLoadTyped | StructLoadTyped => load(out, call),
        RawStoreTyped | StructStoreTyped => store(out, call),
        _ if let Some(operation) = atomic_operation(call.intrinsic) => atomic(out, call, operation),
        _ => Err(call.refuse_unknown(out)),
    }
}

fn make_resource(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    if !matches!(space_of(out, call.type_of(0))?, Space::Global | Space::Flat) {
        return Err(call.refuse(out, "with a base outside global memory"));
    }
    let base = call.get(out, 0)?;
    let stride = call.get(out, 1)?[0];
    let records = call.frame.get_unsigned(out, call.operands[2], 32)?[0];
    let flags = call.get(out, 3)?[0];
    let resource = memory::make_resource(&mut out.builder, [base[0], base[1]], stride, records, flags);
    let mut words = Words::from_slice(&resource);
    if out.layout.address_space(call.result) == AddressSpace::BUFFER_FAT_POINTER {
        words.insert(0, Value::ZERO);
    }
    Ok(words)
}

fn load(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let place = place(out, call, 0, call.result)?;
    let size = access_size(out, call.result)?;
    let packed = memory::load_buffer(&mut out.memory(), place, size);
    Ok(out.unpack(&packed, call.result))
}

fn store(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let ty = call.type_of(0);
    let place = place(out, call, 1, ty)?;
    let words = call.get(out, 0)?;
    let packed = pack_for_store(out, &words, ty);
    let size = access_size(out, ty)?;
    memory::store_buffer(&mut out.memory(), place, &packed, size);
    Ok(Words::new())
}

fn atomic(out: &mut Emitter, call: &Call, mut operation: Atomic) -> Result<Words, Error> {
    let ty = call.result;
    let bits = out.types.bits(ty);
    let is_float = matches!(operation, Atomic::FloatAdd | Atomic::FloatMin | Atomic::FloatMax);
    let count = out.layout.element_count(ty);
    if operation == Atomic::FloatAdd && out.layout.float_format(ty) == FloatFormat::Half && count == 2 {
        operation = Atomic::PackedHalfAdd;
    } else if !matches!(bits, 32 | 64) || is_float && count > 1 {
        return Err(call.refuse_type(out, ty));
    }
    let processor = out.builder.processor;
    let wanted = isa::Memory::new(isa::Access::Atomic(operation), (bits / 8) as u8);
    let Some(opcode) = processor.memory_opcodes(Format::Mubuf, wanted).next() else {
        return Err(call.refuse_lacking(out, format_args!("it for {}", out.types.display(ty))));
    };
    if !processor.atomic_returns(opcode) && call.frame.is_used(call.inst) {
        return Err(call.refuse_lacking(out, format_args!("a {} that gives the old value", opcode.name())));
    }
    let data_count = if operation == Atomic::CompareSwap { 2 } else { 1 };
    let data = call.get_dwords(out, &call.operands[..data_count])?;
    let place = place(out, call, data_count, ty)?;
    let old = memory::update_buffer(&mut out.memory(), place, operation, &data, bits / 8);
    Ok(out.unpack(&old, ty))
}

/// The place that the operands name, after the `data_count` that hold data. `ty` is the type of the data.
fn place(out: &mut Emitter, call: &Call, data_count: usize, ty: Type) -> Result<BufferPlace, Error> {
    let last = call.operands.len() - 1;
    let policy = call.immediate(last);
    let Some((cache_policy, is_volatile)) = CachePolicy::from_argument(policy, out.builder.processor) else {
        return Err(call.refuse(out, format_args!("with the cache policy {policy:#x}")));
    };
    let is_typed = matches!(call.intrinsic, RawLoadTyped | RawStoreTyped | StructLoadTyped | StructStoreTyped);
    let mut words = call.get_dwords(out, &call.operands[data_count..last - usize::from(is_typed)])?;
    if is_typed {
        words[3] = with_format(out, call, words[3], call.immediate(last - 1))?;
    }
    let (resource, rest) = words.split_at(4);
    let (index, offsets) = match rest {
        [index, _, _] => (Some(*index), &rest[1..]),
        _ => (None, rest),
    };
    let scalar_offset = offsets.get(1).copied().unwrap_or(Value::ZERO);
    let kind = match call.intrinsic {
        ScalarBufferLoad => BufferKind::Scalar,
        _ if is_typed => BufferKind::Formatted,
        RawLoadFormat | RawStoreFormat | StructLoadFormat | StructStoreFormat => BufferKind::Formatted,
        _ => BufferKind::Bytes,
    };
    if kind == BufferKind::Formatted && (out.layout.width(ty) != 32 || out.layout.element_count(ty) > 4) {
        return Err(call.refuse_type(out, ty));
    }
    let stability = if kind == BufferKind::Scalar { Stability::Invariant } else { Stability::Plain };
    let pointer = buffer_pointer(&mut out.builder, offsets[0], resource, Align::covering(4));
    let pointer = Pointer { stability, cache_policy, ..pointer };
    // An atomic's scope is in its cache bits alone, volatile or not.
    let is_update = atomic_operation(call.intrinsic).is_some();
    let is_atomic_load = matches!(call.intrinsic, RawAtomicLoad | StructAtomicLoad);
    Ok(BufferPlace {
        pointer: if is_volatile && !is_update { pointer.made_volatile(out.builder.processor) } else { pointer },
        scalar_offset: out.builder.prefer_scalar(scalar_offset),
        index,
        kind,
        is_atomic: is_atomic_load || is_update,
        is_aligned: true,
    })
}

/// The last word of a resource through which a formatted access does what a typed one with this format would.
fn with_format(out: &mut Emitter, call: &Call, word: Value, format: u32) -> Result<Value, Error> {
    let Some((mask, bits)) = BufferFormat::overruled_by_typed_access(format, out.builder.processor.generation) else {
        return Err(call.refuse(out, format_args!("with the format {format:#x}")));
    };
    let others = out.builder.and(word, !mask);
    Ok(out.builder.or(others, bits))
}

fn atomic_operation(intrinsic: Intrinsic) -> Option<Atomic> {
    Some(match intrinsic {
        RawSwap | StructSwap => Atomic::Swap,
        RawCmpSwap | StructCmpSwap => Atomic::CompareSwap,
        RawAdd | StructAdd => Atomic::Add,
        RawSub | StructSub => Atomic::Sub,
        RawSMin | StructSMin => Atomic::SignedMin,
        RawUMin | StructUMin => Atomic::UnsignedMin,
        RawSMax | StructSMax => Atomic::SignedMax,
        RawUMax | StructUMax => Atomic::UnsignedMax,
        RawAnd | StructAnd => Atomic::And,
        RawOr | StructOr => Atomic::Or,
        RawXor | StructXor => Atomic::Xor,
        RawInc | StructInc => Atomic::Inc,
        RawDec | StructDec => Atomic::Dec,
        RawFAdd | StructFAdd => Atomic::FloatAdd,
        RawFMin | StructFMin => Atomic::FloatMin,
        RawFMax | StructFMax => Atomic::FloatMax,
        _ => return None,
    })
}
