//! Atomic loads, stores and updates, in whichever memory their pointer leads to.

mod access;
mod arithmetic;
mod native;

use smallvec::SmallVec;
use wavelift_ir::{self as ir, AtomicOp, Operand, Ordering};
use wavelift_isa::{Atomic, Feature};
use wavelift_lir::{Builder, Relation, Space, Value, Words};

pub use self::access::AtomicAccess;
use self::arithmetic::Arithmetic;
use self::native::{hardware_operation, is_native};
use crate::emitter::Emitter;
use crate::error::Error;
use crate::expand::memory::{self, MemoryBuilder, Pointer, Synchronisation, Update};
use crate::frame::Frame;
use crate::operations::address_space::aperture;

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
    let count = out.layout.element_count(ty);
    let mode = out.context.interface.float_mode;
    let arithmetic = Arithmetic { op, width: out.layout.width(ty), count: count as u32, format, mode };
    let compute = |builder: &mut Builder, old: &[Value], data: &[Value]| arithmetic.new_value(builder, old, data);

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
