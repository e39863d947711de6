//! Atomic loads, stores and updates, and the choice between the hardware's operation and compare-and-swap.

use smallvec::{SmallVec, smallvec};
use wavelift_ir::{self as ir, Align, AtomicOp, Flags, Operand, Ordering, Scope, Type};
use wavelift_isa::{self as isa, Atomic, Feature};
use wavelift_lir::Sign::{Signed, Unsigned};
use wavelift_lir::{Builder, Op, Overflowing, Relation, Space, Stability, Value, Words};

use crate::emitter::Emitter;
use crate::error::Error;
use crate::expand::float::{FloatBuilder, FloatFormat, FloatOp};
use crate::expand::memory::{self, MemoryBuilder, Pointer, Synchronisation, Update};
use crate::frame::Frame;
use crate::operations::address_space::aperture;
use crate::pointer_operand::source_pointer;

/// What all atomic instructions have, with a size and alignment that the hardware can take.
#[derive(Clone, Copy)]
pub struct AtomicAccess {
    pointer: Pointer,
    ty: Type,
    bytes: u32,
    sync: Synchronisation,
}

impl AtomicAccess {
    pub fn new(
        out: &mut Emitter,
        frame: &Frame,
        pointer: Operand,
        align: Align,
        ty: Type,
        sync: Synchronisation,
    ) -> Result<Self, Error> {
        let bits = out.types.bits(ty);
        if !matches!(bits, 8 | 16 | 32 | 64) {
            return Err(out.unsupported(format_args!("an atomic operation on {bits} bits")));
        }
        let bytes = bits / 8;
        if align.bytes() < bytes.into() {
            return Err(out.unsupported("an atomic operation that is aligned below its size"));
        }
        let pointer = source_pointer(out, frame, pointer, align, Flags::empty())?;
        Ok(Self { pointer: Pointer { stability: Stability::Plain, ..pointer }, ty, bytes, sync })
    }

    fn dwords(self) -> usize {
        self.bytes.div_ceil(4) as usize
    }
}

pub fn load(out: &mut Emitter, access: AtomicAccess) -> Result<Words, Error> {
    let packed = in_each_space(out, access, access.dwords(), false, |memory, pointer| {
        memory::atomic_load(memory, pointer, access.bytes, access.sync)
    })?;
    Ok(out.unpack(&packed, access.ty))
}

pub fn store(out: &mut Emitter, frame: &Frame, access: AtomicAccess, value: Operand) -> Result<Words, Error> {
    let packed = frame.get_packed(out, value)?;
    in_each_space(out, access, 0, false, |memory, pointer| {
        memory::atomic_store(memory, pointer, &packed, access.bytes, access.sync);
        Words::new()
    })
}

pub fn compare_exchange(
    out: &mut Emitter,
    frame: &Frame,
    access: AtomicAccess,
    expected: Operand,
    new: Operand,
    failure: Ordering,
) -> Result<Words, Error> {
    // One instruction serves both outcomes, so it takes the stronger ordering of each kind.
    let ordering = match (access.sync.ordering, failure) {
        (_, Ordering::SeqCst) => Ordering::SeqCst,
        (Ordering::Monotonic, Ordering::Acquire) => Ordering::Acquire,
        (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
        (success, _) => success,
    };
    let sync = Synchronisation { ordering, ..access.sync };
    let width = 8 * access.bytes;
    let expected = frame.get_packed(out, expected)?;
    let new = frame.get_packed(out, new)?;
    let compute = |builder: &mut Builder, old: &[Value], data: &[Value]| {
        let (new, expected) = data.split_at(old.len());
        let matches = builder.compare_integers(Relation::Equal, old, expected, width);
        builder.select_words(matches, new, old)
    };
    let data = [&new[..], &expected].concat();
    let update = Update { bytes: access.bytes, data: &data, native: Some(Atomic::CompareSwap), compute: &compute };
    let mut words = in_each_space(out, access, access.dwords(), false, |memory, pointer| {
        memory::atomic_update(memory, pointer, update, sync)
    })?;
    let has_swapped = out.builder.compare_integers(Relation::Equal, &words, &expected, width);
    words.push(has_swapped);
    Ok(words)
}

pub fn read_modify_write(
    out: &mut Emitter,
    frame: &Frame,
    inst: ir::Inst,
    access: AtomicAccess,
    op: AtomicOp,
    value: Operand,
) -> Result<Words, Error> {
    let AtomicAccess { ty, bytes, sync, .. } = access;
    let data = frame.get_packed(out, value)?;
    let format = out.layout.float_format(ty);
    let mode = out.context.interface.float_mode;
    let width = out.layout.width(ty);
    let count = out.layout.element_count(ty);
    let compute = |builder: &mut Builder, old: &[Value], data: &[Value]| {
        if !op.is_float() {
            return update_integer(builder, op, old, data, 8 * bytes);
        }
        let old = builder.unpack(old, width, count as u32);
        let data = builder.unpack(data, width, count as u32);
        let mut floats = FloatBuilder { builder, format, mode };
        let pairs = old.chunks(format.dwords()).zip(data.chunks(format.dwords()));
        let new: Words = pairs.flat_map(|(old, data)| update_float(&mut floats, op, old, data)).collect();
        builder.pack(&new, width)
    };

    let operation = hardware_operation(op, format, count);
    let native_in = |space| operation.filter(|&operation| is_native(out, frame, inst, access, operation, space));
    let in_lds = native_in(Space::Lds);
    let in_global = native_in(Space::Global);
    let in_flat = native_in(Space::Flat);
    let in_buffer = native_in(Space::Buffer);
    let avoids_flat = in_flat.is_none() && in_global.is_some() && in_lds.is_some();
    let old = in_each_space(out, access, access.dwords(), avoids_flat, |memory, pointer| {
        let native = match pointer.space {
            Space::Lds => in_lds,
            Space::Global => in_global,
            Space::Flat | Space::Private => in_flat,
            Space::Buffer => in_buffer,
        };
        memory::atomic_update(memory, pointer, Update { bytes, data: &data, native, compute: &compute }, sync)
    })?;
    Ok(out.unpack(&old, ty))
}

/// Builds an access that gives `result_dwords` words, with branches on where a flat pointer leads if that matters.
///
/// A flat atomic of 8 bytes does not work on the stack, so that case gets a branch. With `avoids_flat`, every memory
/// gets one, and no flat instruction is left.
fn in_each_space(
    out: &mut Emitter,
    access: AtomicAccess,
    result_dwords: usize,
    avoids_flat: bool,
    build: impl Fn(&mut MemoryBuilder, Pointer) -> Words,
) -> Result<Words, Error> {
    let pointer = out.memory().resolve(access.pointer);
    let target = out.context.target;
    let mut tested_spaces = SmallVec::<[Space; 2]>::new();
    if pointer.space == Space::Flat && target.processor.has(Feature::Flat) {
        let has_objects = || out.builder.function.objects.values().any(|object| object.space == Space::Private);
        let has_stack = || out.context.interface.is_callable() || has_objects();
        if (avoids_flat || access.bytes == 8) && has_stack() {
            tested_spaces.push(Space::Private);
        }
        if avoids_flat {
            tested_spaces.push(Space::Lds);
        }
    }
    if tested_spaces.is_empty() {
        return Ok(build(&mut out.memory(), pointer));
    }

    let build_if = |builder: &mut Builder, condition, pointer, otherwise: &[Value]| {
        builder.when(condition, otherwise, |builder| build(&mut MemoryBuilder { builder, target }, pointer).into_vec())
    };
    let [low, high] = out.builder.offset64(pointer.base, pointer.offset.into());
    let mut results = vec![Value::ZERO; result_dwords];
    let mut is_elsewhere = Value::TRUE;
    for space in tested_spaces {
        let aperture = aperture(out, space)?;
        let is_inside = out.builder.equal(high, aperture);
        let is_outside = out.builder.not(is_inside);
        is_elsewhere = out.builder.and(is_elsewhere, is_outside);
        results = build_if(&mut out.builder, is_inside, Pointer::new(space, &[low], pointer.align), &results);
    }
    let elsewhere = if avoids_flat { Pointer { space: Space::Global, ..pointer } } else { pointer };
    Ok(build_if(&mut out.builder, is_elsewhere, elsewhere, &results).into())
}

/// Whether one instruction can make an update in this space.
fn is_native(
    out: &Emitter,
    frame: &Frame,
    inst: ir::Inst,
    access: AtomicAccess,
    operation: Atomic,
    space: Space,
) -> bool {
    let processor = out.builder.processor;
    let flags = frame.function[inst].flags;
    let is_float = matches!(operation, Atomic::FloatAdd | Atomic::PackedHalfAdd | Atomic::FloatMin | Atomic::FloatMax);
    // Fine-grained memory across PCIe takes only exchanges, additions and compare-and-swap.
    let is_on_device = flags.contains(Flags::NO_REMOTE_MEMORY);
    let reaches_memory = space == Space::Lds
        || flags.contains(Flags::NO_FINE_GRAINED_MEMORY)
        || processor.has(Feature::FineGrainedAtomics) && (is_on_device || access.sync.sync.scope != Scope::System)
        || !is_float && (is_on_device || matches!(operation, Atomic::Swap | Atomic::Add));
    if !reaches_memory {
        return false;
    }
    if !is_float {
        return true;
    }

    let is_single_add = operation == Atomic::FloatAdd && access.bytes == 4;
    let flushes = is_single_add && space != Space::Lds && processor.has(Feature::GlobalFloatAddFlushes);
    let denormals = out.context.interface.float_mode.denormals_32;
    let may_flush = flags.contains(Flags::IGNORE_DENORMAL_MODE) || denormals.flush_inputs && denormals.flush_results;
    if flushes && !may_flush {
        return false;
    }
    let wanted = isa::Memory::new(isa::Access::Atomic(operation), access.bytes as u8);
    let opcode = processor.memory_opcodes(space.vector_format(out.context.target), wanted).next();
    opcode.is_some_and(|opcode| processor.atomic_returns(opcode) || !frame.is_used(inst))
}

/// The operation that some processor has for an update. The format and the count of elements matter only for floats.
fn hardware_operation(op: AtomicOp, format: FloatFormat, count: usize) -> Option<Atomic> {
    let is_one_wide_float = count == 1 && matches!(format, FloatFormat::Single | FloatFormat::Double);
    Some(match op {
        AtomicOp::Xchg => Atomic::Swap,
        AtomicOp::Add => Atomic::Add,
        AtomicOp::Sub => Atomic::Sub,
        AtomicOp::And => Atomic::And,
        AtomicOp::Or => Atomic::Or,
        AtomicOp::Xor => Atomic::Xor,
        AtomicOp::Max => Atomic::SignedMax,
        AtomicOp::Min => Atomic::SignedMin,
        AtomicOp::UMax => Atomic::UnsignedMax,
        AtomicOp::UMin => Atomic::UnsignedMin,
        AtomicOp::UIncWrap => Atomic::Inc,
        AtomicOp::UDecWrap => Atomic::Dec,
        AtomicOp::FAdd if (format, count) == (FloatFormat::Half, 2) => Atomic::PackedHalfAdd,
        AtomicOp::FAdd if is_one_wide_float => Atomic::FloatAdd,
        AtomicOp::FMin if is_one_wide_float => Atomic::FloatMin,
        AtomicOp::FMax if is_one_wide_float => Atomic::FloatMax,
        _ => return None,
    })
}

fn update_float(floats: &mut FloatBuilder, op: AtomicOp, old: &[Value], data: &[Value]) -> Words {
    match op {
        AtomicOp::FAdd => floats.add(old, data),
        AtomicOp::FSub => floats.sub(old, data),
        AtomicOp::FMax => floats.apply(FloatOp::Max, &[old, data]),
        AtomicOp::FMin => floats.apply(FloatOp::Min, &[old, data]),
        AtomicOp::FMaximum => floats.extremum_or_nan(FloatOp::Max, old, data),
        _ => floats.extremum_or_nan(FloatOp::Min, old, data),
    }
}

fn update_integer(builder: &mut Builder, op: AtomicOp, old: &[Value], data: &[Value], width: u32) -> Words {
    let zero: Words = smallvec![Value::ZERO; old.len()];
    let one = builder.constant_words(1, old.len());
    match op {
        AtomicOp::Add => builder.add_words(old, data),
        AtomicOp::Sub => builder.sub_words(old, data),
        AtomicOp::And => builder.bitwise(Op::And, old, data),
        AtomicOp::Or => builder.bitwise(Op::Or, old, data),
        AtomicOp::Xor => builder.bitwise(Op::Xor, old, data),
        AtomicOp::Max => builder.extremum(Op::Max(Signed), old, data, width),
        AtomicOp::Min => builder.extremum(Op::Min(Signed), old, data, width),
        AtomicOp::UMax => builder.extremum(Op::Max(Unsigned), old, data, width),
        AtomicOp::UMin => builder.extremum(Op::Min(Unsigned), old, data, width),
        AtomicOp::USubSat => builder.saturating(Overflowing::Sub, Unsigned, old, data, width),
        AtomicOp::Nand => {
            let both = builder.bitwise(Op::And, old, data);
            builder.not_words(&both)
        }
        AtomicOp::UIncWrap => {
            let wraps = builder.compare_integers(Relation::AtLeast(Unsigned), old, data, width);
            let more = builder.add_words(old, &one);
            builder.select_words(wraps, &zero, &more)
        }
        // Zero less one is the highest value, so the minimum covers both reasons to wrap.
        AtomicOp::UDecWrap => {
            let less = builder.sub_words(old, &one);
            builder.extremum(Op::Min(Unsigned), &less, data, width)
        }
        AtomicOp::USubCond => {
            let (less, borrows) = builder.overflowing(Overflowing::Sub, Unsigned, old, data, width);
            builder.select_words(borrows, old, &less)
        }
        _ => Words::from_slice(data),
    }
}
