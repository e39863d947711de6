//! Accesses through a buffer resource.
//!
//! The hardware checks each dword against the resource's size, so an access is made as wide as an instruction allows
//! at once, and no pass merges it with another. The resource and the scalar offset must be in SGPRs. Where they differ
//! between lanes, the `waterfall` pass adds a loop.

use smallvec::smallvec;
use wavelift_abi::{CachePolicy, RESOURCE_BASE_HIGH_BITS};
use wavelift_isa::{self as isa, Atomic, Format};

use super::{Memory, Pointer, Words};
use wavelift_lir::{Access, BufferKind, Builder, Op, Pair, Stability, Value};

/// A place in a buffer, and how to access it.
#[derive(Clone, Copy)]
pub struct BufferPlace {
    pub pointer: Pointer,
    pub scalar_offset: Value,
    /// The number of a record, which the resource's stride multiplies.
    pub index: Option<Value>,
    pub kind: BufferKind,
    pub cache_policy: CachePolicy,
    /// Whether it must happen as it stands, even if the pointer is not volatile.
    pub is_atomic: bool,
    /// Whether dwords may be accessed whole.
    pub is_aligned: bool,
}

/// The four words of a resource. The high bits of `stride` control swizzling.
pub fn make_resource(builder: &mut Builder, base: Pair, stride: Value, records: Value, flags: Value) -> [Value; 4] {
    let high = builder.pack(&[base[1], stride], RESOURCE_BASE_HIGH_BITS)[0];
    [base[0], high, records, flags]
}

impl Memory<'_, '_> {
    pub(super) fn place_in_buffer(&self, pointer: Pointer) -> BufferPlace {
        BufferPlace {
            pointer,
            scalar_offset: Value::ZERO,
            index: None,
            kind: BufferKind::Bytes,
            cache_policy: CachePolicy::default(),
            is_atomic: false,
            is_aligned: self.widest(pointer) == 4,
        }
    }

    /// The offset and size of each instruction's share of `size` bytes.
    fn buffer_pieces(&self, place: BufferPlace, size: u32) -> Vec<(u32, u32)> {
        let three_dwords = isa::Memory::new(isa::Access::Load, 12);
        let has_three_dwords = self.builder.processor.memory_opcodes(Format::Mubuf, three_dwords).next().is_some();
        let sizes: &[u32] = match place.kind {
            BufferKind::Formatted => return vec![(0, size)],
            BufferKind::Bytes if has_three_dwords => &[16, 12, 8, 4, 2],
            BufferKind::Bytes | BufferKind::Scalar => &[16, 8, 4, 2],
        };
        let widest = if place.is_aligned { u32::MAX } else { self.widest(place.pointer) };
        let mut pieces = Vec::new();
        let mut at = 0;
        while at < size {
            let bytes = sizes.iter().copied().find(|&bytes| bytes <= widest.min(size - at)).unwrap_or(1);
            pieces.push((at, bytes));
            at += bytes;
        }
        pieces
    }

    /// The access of `bytes` at an offset from the place, and its address.
    fn buffer_access(&mut self, place: BufferPlace, at: u32, bytes: u32) -> (Access, Words) {
        let pointer = self.resolve(place.pointer).plus(at);
        let mut access = pointer.access(bytes);
        access.is_indexed = place.index.is_some();
        access.buffer_kind = place.kind;
        access.cache_policy = place.cache_policy;
        if place.is_atomic {
            access.stability = Stability::Ordered;
        }
        let mut address = pointer.operands();
        address[Access::SCALAR_OFFSET] = place.scalar_offset;
        address.extend(place.index);
        (access, address)
    }

    /// The bytes as dwords.
    pub fn load_buffer(&mut self, place: BufferPlace, size: u32) -> Words {
        let mut words: Words = smallvec![Value::ZERO; size.div_ceil(4) as usize];
        for (at, bytes) in self.buffer_pieces(place, size) {
            let (access, address) = self.buffer_access(place, at, bytes);
            let loaded = self.builder.push_for_results(Op::Load(access), &address);
            for (word, part) in words[at as usize / 4..].iter_mut().zip(loaded) {
                let placed = self.builder.shl(part, 8 * (at % 4));
                *word = self.builder.or(placed, *word);
            }
        }
        self.complete(place.pointer);
        words
    }

    pub fn store_buffer(&mut self, place: BufferPlace, words: &[Value], size: u32) {
        for (at, bytes) in self.buffer_pieces(place, size) {
            let (access, mut args) = self.buffer_access(place, at, bytes);
            for &word in &words[at as usize / 4..][..access.dwords().into()] {
                args.push(self.builder.lshr(word, 8 * (at % 4)));
            }
            self.builder.push(Op::Store(access), &args);
        }
        self.complete(place.pointer);
    }

    /// Gives the old value. It orders no other access: the input's fences do that.
    pub fn update_buffer(&mut self, place: BufferPlace, operation: Atomic, data: &[Value], bytes: u32) -> Words {
        let (access, mut args) = self.buffer_access(place, 0, bytes);
        args.extend_from_slice(data);
        self.builder.push_for_results(Op::Atomic(access, operation), &args)
    }
}
