//! Loads and stores of any size and alignment.
//!
//! They become accesses of at most one dword. A later pass merges neighbours, once it is known which are dead and
//! which the scalar unit makes.

use smallvec::smallvec;
use wavelift_ir::Align;
use wavelift_isa::{Event, Feature};
use wavelift_lir::{Access, Builder, Op, Sign, Space, Stability, Value, Variance, Words};

use super::buffer::{BufferPlace, load_buffer, store_buffer};
use super::builder::{MemoryBuilder, Piece};
use super::pointer::Pointer;

/// The bytes as dwords. Bits past the last byte are undefined.
pub fn load(memory: &mut MemoryBuilder, pointer: Pointer, size: u32) -> Words {
    let pointer = memory.resolve(pointer);
    if pointer.space == Space::Buffer {
        return load_buffer(memory, BufferPlace::of_pointer(memory, pointer), size);
    }
    if stays_whole(memory, pointer, size) {
        let words = memory.single_access(Op::Load(pointer.access(size)), pointer, &[]);
        memory.wait_if_volatile(pointer, Event::VectorLoad);
        return words;
    }
    let mut words: Words = smallvec![Value::ZERO; size.div_ceil(4) as usize];
    for piece in pieces(size, memory.widest_access(pointer)) {
        let is_last = piece.offset + piece.bytes == size;
        let loaded = load_piece(memory.builder, pointer.plus(piece.offset), piece.bytes, !is_last);
        let placed = memory.builder.shl(loaded, piece.shift());
        words[piece.word()] = memory.builder.or(placed, words[piece.word()]);
    }
    memory.wait_if_volatile(pointer, Event::VectorLoad);
    words
}

pub fn store(memory: &mut MemoryBuilder, pointer: Pointer, words: &[Value], size: u32) {
    let pointer = memory.resolve(pointer);
    if pointer.space == Space::Buffer {
        return store_buffer(memory, BufferPlace::of_pointer(memory, pointer), words, size);
    }
    if stays_whole(memory, pointer, size) {
        memory.plain_store(pointer.access(size), &[pointer.address(), words].concat());
    } else {
        for piece in pieces(size, memory.widest_access(pointer)) {
            let mut args = Words::from_slice(pointer.address());
            args.push(memory.builder.lshr(words[piece.word()], piece.shift()));
            memory.plain_store(pointer.plus(piece.offset).access(piece.bytes), &args);
        }
    }
    memory.wait_if_volatile(pointer, Event::VectorStore);
}

/// Covers `size` bytes with powers of two up to `widest`. So no piece crosses from one dword of the data to the next.
fn pieces(size: u32, widest: u32) -> impl Iterator<Item = Piece> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let piece = Piece { offset, bytes: widest.min(1 << (size - offset).checked_ilog2()?) };
        offset += piece.bytes;
        Some(piece)
    })
}

/// Whether this is a volatile access of several dwords that one instruction can make, so that it is never torn.
fn stays_whole(memory: &MemoryBuilder, pointer: Pointer, size: u32) -> bool {
    let widest = match pointer.space {
        Space::Global | Space::Buffer => 16,
        Space::Lds => 8,
        Space::Flat if memory.target.processor.has(Feature::GlobalAndScratch) => 8,
        Space::Flat | Space::Private => 4,
    };
    pointer.stability == Stability::Ordered
        && matches!(size, 8 | 16)
        && size <= widest
        && pointer.align.bytes() >= size.into()
}

/// Loads up to a dword. With `needs_zeros`, the bits above the loaded ones are zero.
fn load_piece(builder: &mut Builder, pointer: Pointer, bytes: u32, needs_zeros: bool) -> Value {
    let access = pointer.access(bytes);
    let address = pointer.address();
    // The scalar unit loads only whole dwords, so take the enclosing ones where their place is known.
    let has_aligned_base = builder.function.facts(address[0]).trailing_zeros() >= 2;
    let skipped = if has_aligned_base { pointer.offset as u32 % 4 } else { 0 };
    let enclosing = Access { bytes: 4, offset: access.offset - skipped as i32, align: Align::covering(4), ..access };
    let is_partial = bytes < 4 || skipped > 0;
    let has_known_place = has_aligned_base || pointer.align.bytes() >= 4;
    let is_scalar = address.iter().all(|&word| builder.function.facts(word).variance == Variance::Scalar);
    if !(is_partial && has_known_place && is_scalar && enclosing.suits_scalar_load()) {
        return builder.op(Op::Load(access), address);
    }
    let low = builder.op(Op::Load(enclosing), address);
    let next = Access { offset: enclosing.offset + 4, ..enclosing };
    let high = if skipped + bytes > 4 { builder.op(Op::Load(next), address) } else { Value::ZERO };
    let shift = builder.constant(8 * skipped);
    let shifted = builder.op(Op::FunnelRight, &[high, low, shift]);
    if needs_zeros { builder.extend(Sign::Unsigned, shifted, 8 * bytes) } else { shifted }
}
