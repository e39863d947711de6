//! `memcpy`, `memmove` and `memset`: straight-line code for a short constant length, loops otherwise.

use smallvec::smallvec;

use super::{Memory, Pointer, Words};
use wavelift_lir::Sign::Unsigned;
use wavelift_lir::{Builder, Relation, Value};

/// The most accesses that one call is unrolled into.
const MOST_UNROLLED: u32 = 256;
/// The bytes that are loaded before any of them is stored, in a copy whose ends do not overlap.
const BATCH: u32 = 64;
/// The bytes that one round of a loop moves.
const STRIDE: u32 = 16;

#[derive(Clone, Copy)]
enum Source {
    Memory(Pointer),
    /// A byte, four times over.
    Pattern(Value),
}

impl Memory<'_, '_> {
    /// The length is zero-extended.
    pub fn fill(&mut self, to: Pointer, byte: Value, length: &[Value]) {
        let byte = self.builder.extend(Unsigned, byte, 8);
        let pattern = self.builder.mul(byte, 0x0101_0101);
        self.transfer(to, Source::Pattern(pattern), length);
    }

    pub fn copy(&mut self, to: Pointer, from: Pointer, length: &[Value]) {
        self.transfer(to, Source::Memory(from), length);
    }

    /// A copy between pointers into one space, whose bytes may overlap.
    pub fn copy_overlapping(&mut self, to: Pointer, from: Pointer, length: &[Value]) {
        if let Some(size) = self.builder.as_u128(length).filter(|&size| size <= (4 * BATCH).into()) {
            return self.move_bytes(to, Source::Memory(from), size as u32);
        }
        let (target, length) = (self.target, self.in_pointer_width(length, to));
        let zero = self.builder.constant_words(0, length.len());
        let goes_up = self.builder.compare_words(Relation::Greater(Unsigned), to.address(), from.address());
        // Bytes that move up are taken from the end, so that none is overwritten before it is read.
        let last: Words = smallvec![self.builder.constant(u32::MAX); length.len()];
        let last = self.builder.add_words(&length, &last);
        count(self.builder, &zero, &length, 1, |builder, done| {
            let backwards = builder.sub_words(&last, done);
            let at = builder.select_words(goes_up, &backwards, done);
            Memory { builder, target }.move_at(to, Source::Memory(from), &at, 1);
        });
    }

    /// Stores a value of `size` bytes `count` times, each `stride` bytes after the last.
    pub fn repeat_pattern(&mut self, to: Pointer, pattern: &[Value], size: u32, stride: u32, times: &[Value]) {
        let unrolled = self.builder.as_u128(times).filter(|&times| times * u128::from(size) <= MOST_UNROLLED.into());
        if let Some(times) = unrolled {
            return (0..times as u32).for_each(|index| self.store(to.plus(index * stride), pattern, size));
        }
        let target = self.target;
        let times = self.in_pointer_width(times, to);
        let zero = self.builder.constant_words(0, times.len());
        let length = self.builder.add_scaled(&zero, &times, stride.into());
        count(self.builder, &zero, &length, stride, |builder, at| {
            let mut memory = Memory { builder, target };
            let to = memory.advance(to, at, stride);
            memory.store(to, pattern, size);
        });
    }

    fn transfer(&mut self, to: Pointer, source: Source, length: &[Value]) {
        let widest = match source {
            Source::Memory(from) => self.widest(to).min(self.widest(from)),
            Source::Pattern(_) => self.widest(to),
        };
        let constant = self.builder.as_u128(length);
        if let Some(size) = constant.filter(|&size| size <= (MOST_UNROLLED * widest).into()).map(|size| size as u32) {
            for at in (0..size).step_by(BATCH as usize) {
                let source = if let Source::Memory(from) = source { Source::Memory(from.plus(at)) } else { source };
                self.move_bytes(to.plus(at), source, BATCH.min(size - at));
            }
            return;
        }
        let (target, length) = (self.target, self.in_pointer_width(length, to));
        let (zero, mut bulk) = (self.builder.constant_words(0, length.len()), length.clone());
        bulk[0] = self.builder.and(length[0], !(STRIDE - 1));
        for (start, end, step) in [(&zero, &bulk, STRIDE), (&bulk, &length, 1)] {
            count(self.builder, start, end, step, |builder, at| {
                Memory { builder, target }.move_at(to, source, at, step)
            });
        }
    }

    fn move_bytes(&mut self, to: Pointer, source: Source, size: u32) {
        let words = match source {
            Source::Memory(from) => self.load(from, size),
            Source::Pattern(pattern) => smallvec![pattern; size.div_ceil(4) as usize],
        };
        self.store(to, &words, size);
    }

    /// Moves `size` bytes at a run-time offset that is a multiple of `size`.
    fn move_at(&mut self, to: Pointer, source: Source, at: &[Value], size: u32) {
        let source =
            if let Source::Memory(from) = source { Source::Memory(self.advance(from, at, size)) } else { source };
        let to = self.advance(to, at, size);
        self.move_bytes(to, source, size);
    }
}

/// Runs `body` for each of `start`, `start + step` and so on, until that is `end`.
fn count(builder: &mut Builder, start: &[Value], end: &[Value], step: u32, body: impl FnOnce(&mut Builder, &[Value])) {
    let has_any = builder.compare_words(Relation::Unequal, start, end);
    builder.when(has_any, &[], |builder| {
        builder.repeat(start, |builder, at| {
            body(builder, at);
            let step = builder.constant_words(step.into(), at.len());
            at.copy_from_slice(&builder.add_words(at, &step));
            builder.compare_words(Relation::Unequal, at, end)
        });
        Vec::new()
    });
}
