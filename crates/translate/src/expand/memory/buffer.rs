//! Accesses through a buffer resource.
//!
//! The hardware checks each dword against the resource's size, so an access is made as wide as an instruction allows
//! at once, and no pass merges it with another. The resource and the scalar offset must be in SGPRs. Where they differ
//! between lanes, the `waterfall` pass adds a loop.

use smallvec::smallvec;
use wavelift_abi::RESOURCE_BASE_HIGH_BITS;
use wavelift_isa::{self as isa, Atomic, Event, Format};
use wavelift_lir::{Access, BufferKind, Builder, Op, Pair, Stability, Value, Words};

use super::builder::{MemoryBuilder, Piece};
use super::pointer::Pointer;

/// A place in a buffer, and how to access it.
#[derive(Clone, Copy)]
pub struct BufferPlace {
    pub pointer: Pointer,
    pub scalar_offset: Value,
    /// The number of a record, which the resource's stride multiplies.
    pub index: Option<Value>,
    pub kind: BufferKind,
    /// Whether it must happen as it stands, even if the pointer is not volatile.
    pub is_atomic: bool,
    /// Whether dwords may be accessed whole.
    pub is_aligned: bool,
}

impl BufferPlace {
    /// The place that a fat pointer names.
    pub fn of_pointer(memory: &MemoryBuilder, pointer: Pointer) -> Self {
        Self {
            pointer,
            scalar_offset: Value::ZERO,
            index: None,
            kind: BufferKind::Bytes,
            is_atomic: false,
            is_aligned: memory.widest_access(pointer) == 4,
        }
    }
}

/// The four words of a resource. The high bits of `stride` control swizzling.
pub fn make_resource(builder: &mut Builder, base: Pair, stride: Value, records: Value, flags: Value) -> [Value; 4] {
    let high = builder.pack(&[base[1], stride], RESOURCE_BASE_HIGH_BITS)[0];
    [base[0], high, records, flags]
}

/// The bytes as dwords.
pub fn load_buffer(memory: &mut MemoryBuilder, place: BufferPlace, size: u32) -> Words {
    let mut words: Words = smallvec![Value::ZERO; size.div_ceil(4) as usize];
    for piece in pieces(memory, place, size) {
        let (access, address) = access_and_address(memory, place, piece);
        let loaded = memory.builder.push_for_results(Op::Load(access), &address);
        for (word, part) in words[piece.word()..].iter_mut().zip(loaded) {
            let placed = memory.builder.shl(part, piece.shift());
            *word = memory.builder.or(placed, *word);
        }
    }
    memory.wait_if_volatile(place.pointer, Event::VectorLoad);
    words
}

pub fn store_buffer(memory: &mut MemoryBuilder, place: BufferPlace, words: &[Value], size: u32) {
    for piece in pieces(memory, place, size) {
        let (access, mut args) = access_and_address(memory, place, piece);
        for &word in &words[piece.word()..][..access.dwords().into()] {
            args.push(memory.builder.lshr(word, piece.shift()));
        }
        memory.plain_store(access, &args);
    }
    memory.wait_if_volatile(place.pointer, Event::VectorStore);
}

/// An atomic operation, which gives the old value. It orders no other access: the input's fences do that.
pub fn update_buffer(
    memory: &mut MemoryBuilder,
    place: BufferPlace,
    operation: Atomic,
    data: &[Value],
    bytes: u32,
) -> Words {
    let (access, mut args) = access_and_address(memory, place, Piece { offset: 0, bytes });
    args.extend_from_slice(data);
    memory.builder.push_for_results(Op::Atomic(access, operation), &args)
}

/// Covers `size` bytes with the widest instructions that there are.
fn pieces(memory: &MemoryBuilder, place: BufferPlace, size: u32) -> Vec<Piece> {
    let three_dwords = isa::Memory::new(isa::Access::Load, 12);
    let has_three_dwords = memory.builder.processor.memory_opcodes(Format::Mubuf, three_dwords).next().is_some();
    let sizes: &[u32] = match place.kind {
        BufferKind::Formatted => return vec![Piece { offset: 0, bytes: size }],
        BufferKind::Bytes if has_three_dwords => &[16, 12, 8, 4, 2],
        BufferKind::Bytes | BufferKind::Scalar => &[16, 8, 4, 2],
    };
    let widest = if place.is_aligned { u32::MAX } else { memory.widest_access(place.pointer) };
    let mut pieces = Vec::new();
    let mut offset = 0;
    while offset < size {
        let bytes = sizes.iter().copied().find(|&bytes| bytes <= widest.min(size - offset)).unwrap_or(1);
        pieces.push(Piece { offset, bytes });
        offset += bytes;
    }
    pieces
}

fn access_and_address(memory: &mut MemoryBuilder, place: BufferPlace, piece: Piece) -> (Access, Words) {
    let pointer = memory.resolve(place.pointer).plus(piece.offset);
    let mut access = pointer.access(piece.bytes);
    access.is_indexed = place.index.is_some();
    access.buffer_kind = place.kind;
    if place.is_atomic {
        access.stability = Stability::Ordered;
    }
    let mut address = pointer.operands();
    address[Access::SCALAR_OFFSET] = place.scalar_offset;
    address.extend(place.index);
    (access, address)
}
