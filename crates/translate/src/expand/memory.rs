//! Loads and stores of any size and alignment.
//!
//! They become accesses of at most one dword. A later pass merges neighbours, once it is known which are dead and
//! which the scalar unit makes.

use smallvec::smallvec;
use wavelift_abi::Region;
use wavelift_abi::Target;
use wavelift_ir::{Align, Scope};
use wavelift_isa::{Feature, Waitcnt};

use super::Words;
use wavelift_lir::{Access, Builder, Op, Pair, Sign, Space, Stability, Value, Variance};

/// An address with what is known of it.
#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    pub space: Space,
    /// The second word is unused in a space of 32 bits.
    pub base: Pair,
    /// Used only in a buffer, where `base` is an offset into it.
    pub resource: [Value; 4],
    pub offset: i32,
    pub align: Align,
    pub stability: Stability,
    pub region: Region,
    pub is_nontemporal: bool,
}

impl Pointer {
    /// The words of a pointer into a buffer are its offset, and then its resource.
    pub fn new(space: Space, words: &[Value], align: Align) -> Self {
        let (base, resource) = match *words {
            [offset, a, b, c, d] => ([offset, Value::ZERO], [a, b, c, d]),
            _ => ([words[0], words.get(1).copied().unwrap_or(Value::ZERO)], [Value::ZERO; 4]),
        };
        Self {
            space,
            base,
            resource,
            offset: 0,
            align,
            stability: Stability::Plain,
            region: Region::Unknown,
            is_nontemporal: false,
        }
    }

    pub fn address(&self) -> &[Value] {
        &self.base[..self.space.pointer_dwords()]
    }

    /// The pointer with other words for [`Pointer::address`].
    #[must_use]
    pub fn at(self, address: &[Value], align: Align) -> Self {
        Self { base: Self::new(self.space, address, align).base, align, ..self }
    }

    /// The address arguments of an access.
    pub fn operands(&self) -> Words {
        let mut words = Words::from_slice(self.address());
        if self.space == Space::Buffer {
            words.extend(self.resource);
            words.push(Value::ZERO);
        }
        words
    }

    #[must_use]
    pub fn plus(self, bytes: u32) -> Self {
        Self { offset: self.offset.wrapping_add_unsigned(bytes), align: self.align.at_offset(bytes.into()), ..self }
    }

    pub fn access(&self, bytes: u32) -> Access {
        let coherence = if self.stability == Stability::Ordered { Scope::System } else { Scope::SingleThread };
        let access = Access::new(self.space, bytes as u8, self.align);
        Access {
            offset: self.offset,
            stability: self.stability,
            region: self.region,
            coherence,
            is_nontemporal: self.is_nontemporal,
            ..access
        }
    }
}

/// Builds memory operations for one target.
pub struct Memory<'b, 'a> {
    pub builder: &'b mut Builder<'a>,
    pub target: &'b Target,
}

impl Memory<'_, '_> {
    /// The same pointer, in the space that it came from and with its constant part as the offset.
    pub fn resolve(&mut self, pointer: Pointer) -> Pointer {
        let mut access = pointer.access(1);
        let base = self.builder.split_address(&mut access, pointer.address());
        Pointer { space: access.space, base, offset: access.offset, align: access.align, ..pointer }
    }

    /// The widest access that the pointer's alignment allows, up to a dword.
    pub fn widest(&self, pointer: Pointer) -> u32 {
        let (global, lds, scratch) = (
            self.target.unaligned_global_access(),
            self.target.unaligned_lds_access(),
            self.target.unaligned_scratch_access(),
        );
        let is_free = match pointer.space {
            Space::Global | Space::Buffer => global,
            Space::Lds => lds,
            Space::Private => scratch,
            Space::Flat => global && lds && scratch,
        };
        if is_free { 4 } else { pointer.align.bytes().min(4) as u32 }
    }

    /// The offset and size of each access that covers `size` bytes. None crosses a multiple of 4 in the offsets.
    fn pieces(&self, pointer: Pointer, size: u32) -> impl Iterator<Item = (u32, u32)> + use<> {
        let (widest, mut at) = (self.widest(pointer), 0);
        std::iter::from_fn(move || {
            let bytes = widest.min(1 << (size - at).checked_ilog2()?);
            at += bytes;
            Some((at - bytes, bytes))
        })
    }

    /// A volatile access reaches memory before the wave goes on.
    pub(super) fn complete(&mut self, pointer: Pointer) {
        if pointer.stability == Stability::Ordered && pointer.space != Space::Lds {
            self.builder.wait(Waitcnt { vm: Some(0), ..Waitcnt::NONE });
        }
    }

    /// Whether this is a volatile access of several dwords that one instruction can make, so that it is never torn.
    fn stays_whole(&self, pointer: Pointer, size: u32) -> bool {
        let widest = match pointer.space {
            Space::Global | Space::Buffer => 16,
            Space::Lds => 8,
            Space::Flat if self.target.processor.has(Feature::GlobalAndScratch) => 8,
            Space::Flat | Space::Private => 4,
        };
        pointer.stability == Stability::Ordered
            && matches!(size, 8 | 16)
            && size <= widest
            && pointer.align.bytes() >= size.into()
    }

    pub(super) fn single_access(&mut self, op: Op, pointer: Pointer, data: &[Value]) -> Words {
        self.builder.push_for_results(op, &[&pointer.operands(), data].concat())
    }

    /// The pointer moved on by a number of bytes that is a multiple of `step`.
    pub fn advance(&mut self, pointer: Pointer, bytes: &[Value], step: u32) -> Pointer {
        let offset = self.in_pointer_width(bytes, pointer);
        let address = self.builder.add_words(pointer.address(), &offset);
        pointer.at(&address, pointer.align.at_offset(step.into()))
    }

    pub(super) fn in_pointer_width(&mut self, length: &[Value], pointer: Pointer) -> Words {
        self.builder.resize(Sign::Unsigned, length, 32 * length.len() as u32, pointer.space.pointer_dwords())
    }

    /// The bytes as dwords. Bits past the last byte are undefined.
    pub fn load(&mut self, pointer: Pointer, size: u32) -> Words {
        let pointer = self.resolve(pointer);
        if pointer.space == Space::Buffer {
            return self.load_buffer(self.place_in_buffer(pointer), size);
        } else if self.stays_whole(pointer, size) {
            let words = self.single_access(Op::Load(pointer.access(size)), pointer, &[]);
            self.complete(pointer);
            return words;
        }
        let mut words: Words = smallvec![Value::ZERO; size.div_ceil(4) as usize];
        for (at, bytes) in self.pieces(pointer, size) {
            let loaded = self.load_piece(pointer.plus(at), bytes, size - at > bytes);
            let placed = self.builder.shl(loaded, 8 * (at % 4));
            words[at as usize / 4] = self.builder.or(placed, words[at as usize / 4]);
        }
        self.complete(pointer);
        words
    }

    fn load_piece(&mut self, pointer: Pointer, bytes: u32, needs_zeros: bool) -> Value {
        let access = pointer.access(bytes);
        // The scalar unit loads only whole dwords, so take the enclosing ones where their place is known.
        let has_aligned_base = self.builder.function.facts(pointer.base[0]).trailing_zeros() >= 2;
        let skipped = if has_aligned_base { pointer.offset as u32 % 4 } else { 0 };
        let whole = Access { bytes: 4, offset: access.offset - skipped as i32, align: Align::covering(4), ..access };
        let is_placed = has_aligned_base || pointer.align.bytes() >= 4;
        let may_be_scalar =
            pointer.address().iter().all(|&word| self.builder.function.facts(word).variance == Variance::Scalar);
        if (bytes < 4 || skipped > 0) && is_placed && may_be_scalar && whole.suits_scalar_load() {
            let low = self.builder.op(Op::Load(whole), pointer.address());
            let next = Op::Load(Access { offset: whole.offset + 4, ..whole });
            let high = if skipped + bytes > 4 { self.builder.op(next, pointer.address()) } else { Value::ZERO };
            let by = self.builder.constant(8 * skipped);
            let shifted = self.builder.op(Op::FunnelRight, &[high, low, by]);
            return if needs_zeros { self.builder.extend(Sign::Unsigned, shifted, 8 * bytes) } else { shifted };
        }
        self.builder.op(Op::Load(access), pointer.address())
    }

    pub fn store(&mut self, pointer: Pointer, words: &[Value], size: u32) {
        let pointer = self.resolve(pointer);
        if pointer.space == Space::Buffer {
            return self.store_buffer(self.place_in_buffer(pointer), words, size);
        } else if self.stays_whole(pointer, size) {
            self.single_access(Op::Store(pointer.access(size)), pointer, words);
            return self.complete(pointer);
        }
        for (at, bytes) in self.pieces(pointer, size) {
            let mut args = Words::from_slice(pointer.address());
            args.push(self.builder.lshr(words[at as usize / 4], 8 * (at % 4)));
            self.builder.push(Op::Store(pointer.plus(at).access(bytes)), &args);
        }
        self.complete(pointer);
    }
}
