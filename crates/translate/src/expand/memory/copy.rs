//! `memcpy`, `memmove` and `memset`: straight-line code for a short constant length, loops otherwise.
//!
//! Lengths are unsigned.

use smallvec::smallvec;
use wavelift_abi::RESOURCE_BASE_HIGH_BITS;
use wavelift_lir::Sign::Unsigned;
use wavelift_lir::{Builder, Pair, Relation, Space, Value, Words};

use super::access::{load, store};
use super::builder::MemoryBuilder;
use super::pointer::Pointer;

/// The most accesses that one call is unrolled into.
const MAX_UNROLLED: u32 = 256;
/// The bytes that are loaded before any of them is stored, in a copy whose ends do not overlap.
const BATCH_BYTES: u32 = 64;
/// The longest overlapping copy that loads all its bytes first, and so needs no loop.
const MAX_BYTES_IN_REGISTERS: u32 = 256;
/// The bytes that one iteration of a loop moves.
const LOOP_BYTES: u32 = 16;

#[derive(Clone, Copy)]
enum Source {
    Memory(Pointer),
    /// A byte, four times over.
    Pattern(Value),
}

impl Source {
    fn map_pointer(self, change: impl FnOnce(Pointer) -> Pointer) -> Self {
        match self {
            Self::Memory(pointer) => Self::Memory(change(pointer)),
            Self::Pattern(_) => self,
        }
    }
}

pub fn fill(memory: &mut MemoryBuilder, to: Pointer, byte: Value, length: &[Value]) {
    let byte = memory.builder.extend(Unsigned, byte, 8);
    let pattern = memory.builder.mul(byte, 0x0101_0101);
    transfer(memory, to, Source::Pattern(pattern), length);
}

pub fn copy(memory: &mut MemoryBuilder, to: Pointer, from: Pointer, length: &[Value]) {
    transfer(memory, to, Source::Memory(from), length);
}

/// A copy whose bytes may overlap. The pointers lead into one space, unless one of them leads into a buffer.
pub fn copy_overlapping(memory: &mut MemoryBuilder, to: Pointer, from: Pointer, length: &[Value]) {
    if let Some(size) = memory.builder.as_u128(length)
        && size <= MAX_BYTES_IN_REGISTERS.into()
    {
        return move_bytes(memory, to, Source::Memory(from), size as u32);
    }
    let length = memory.in_pointer_width(length, to);
    let zero = memory.builder.constant_words(0, length.len());
    // Bytes that move up are taken from the end, so that none is overwritten before it is read.
    let moves_up = is_above(memory.builder, to, from);
    let minus_one: Words = smallvec![memory.builder.constant(u32::MAX); length.len()];
    let last = memory.builder.add_words(&length, &minus_one);
    counted_loop(memory, &zero, &length, 1, |memory, done| {
        let from_end = memory.builder.sub_words(&last, done);
        let offset = memory.builder.select_words(moves_up, &from_end, done);
        move_bytes_at(memory, to, Source::Memory(from), &offset, 1);
    });
}

/// Whether `a` leads to a higher address than `b`. The answer matters only where both lead into the same memory.
fn is_above(builder: &mut Builder, a: Pointer, b: Pointer) -> Value {
    if a.space != Space::Buffer && b.space != Space::Buffer {
        return builder.compare_words(Relation::Greater(Unsigned), a.address(), b.address());
    }
    let a = global_address(builder, a);
    let b = global_address(builder, b);
    builder.compare_words(Relation::Greater(Unsigned), &a, &b)
}

/// Where a buffer, global or flat pointer leads, in as many bits as a resource has for its base.
fn global_address(builder: &mut Builder, pointer: Pointer) -> Pair {
    let [low, high] = match pointer.space {
        Space::Buffer => builder.add64([pointer.resource[0], pointer.resource[1]], [pointer.base[0], Value::ZERO]),
        _ => pointer.base,
    };
    [low, builder.extend(Unsigned, high, RESOURCE_BASE_HIGH_BITS)]
}

/// Stores a value of `size` bytes `count` times, each `stride` bytes after the last.
pub fn repeat_pattern(
    memory: &mut MemoryBuilder,
    to: Pointer,
    pattern: &[Value],
    size: u32,
    stride: u32,
    count: &[Value],
) {
    if let Some(count) = memory.builder.as_u128(count)
        && count * u128::from(size) <= MAX_UNROLLED.into()
    {
        for index in 0..count as u32 {
            store(memory, to.plus(index * stride), pattern, size);
        }
        return;
    }
    let count = memory.in_pointer_width(count, to);
    let zero = memory.builder.constant_words(0, count.len());
    let length = memory.builder.add_scaled(&zero, &count, stride.into());
    counted_loop(memory, &zero, &length, stride, |memory, offset| {
        let to = memory.advance(to, offset, stride);
        store(memory, to, pattern, size);
    });
}

fn transfer(memory: &mut MemoryBuilder, to: Pointer, source: Source, length: &[Value]) {
    let widest = match source {
        Source::Memory(from) => memory.widest_access(to).min(memory.widest_access(from)),
        Source::Pattern(_) => memory.widest_access(to),
    };
    if let Some(size) = memory.builder.as_u128(length)
        && size <= (MAX_UNROLLED * widest).into()
    {
        let size = size as u32;
        for offset in (0..size).step_by(BATCH_BYTES as usize) {
            let source = source.map_pointer(|from| from.plus(offset));
            move_bytes(memory, to.plus(offset), source, BATCH_BYTES.min(size - offset));
        }
        return;
    }
    let length = memory.in_pointer_width(length, to);
    let zero = memory.builder.constant_words(0, length.len());
    let mut bulk = length.clone();
    bulk[0] = memory.builder.and(length[0], !(LOOP_BYTES - 1));
    counted_loop(memory, &zero, &bulk, LOOP_BYTES, |memory, offset| {
        move_bytes_at(memory, to, source, offset, LOOP_BYTES);
    });
    counted_loop(memory, &bulk, &length, 1, |memory, offset| move_bytes_at(memory, to, source, offset, 1));
}

/// Loads all the bytes, and then stores them.
fn move_bytes(memory: &mut MemoryBuilder, to: Pointer, source: Source, size: u32) {
    let words = match source {
        Source::Memory(from) => load(memory, from, size),
        Source::Pattern(pattern) => smallvec![pattern; size.div_ceil(4) as usize],
    };
    store(memory, to, &words, size);
}

/// Moves `size` bytes at a run-time offset that is a multiple of `size`.
fn move_bytes_at(memory: &mut MemoryBuilder, to: Pointer, source: Source, offset: &[Value], size: u32) {
    let source = source.map_pointer(|from| memory.advance(from, offset, size));
    let to = memory.advance(to, offset, size);
    move_bytes(memory, to, source, size);
}

/// Runs `body` for each of `start`, `start + step` and so on, until that is `end`.
fn counted_loop(
    memory: &mut MemoryBuilder,
    start: &[Value],
    end: &[Value],
    step: u32,
    body: impl FnOnce(&mut MemoryBuilder, &[Value]),
) {
    let target = memory.target;
    let has_iterations = memory.builder.compare_words(Relation::Unequal, start, end);
    memory.builder.when(has_iterations, &[], |builder| {
        builder.repeat(start, |builder, counter| {
            body(&mut MemoryBuilder { builder, target }, counter);
            let step = builder.constant_words(step.into(), counter.len());
            counter.copy_from_slice(&builder.add_words(counter, &step));
            builder.compare_words(Relation::Unequal, counter, end)
        });
        Vec::new()
    });
}
