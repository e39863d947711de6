//! How a load, a store or an atomic reaches memory.

use std::ops::{Range, RangeInclusive};

use wavelift_abi::{CachePolicy, GlobalAccess, Region, Target};
use wavelift_ir::{Align, Scope};
use wavelift_isa::{Feature, Format};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Space {
    Global,
    Flat,
    Lds,
    Private,
    /// Global memory, reached by an offset into a buffer resource.
    Buffer,
}

impl Space {
    /// The dwords that pointer arithmetic works on. A buffer's resource is not among them.
    pub fn pointer_dwords(self) -> usize {
        if matches!(self, Self::Global | Self::Flat) { 2 } else { 1 }
    }

    pub fn may_overlap(self, other: Self) -> bool {
        let is_global = |space| matches!(space, Self::Global | Self::Buffer);
        match (self, other) {
            (Self::Flat, _) | (_, Self::Flat) => true,
            _ => self == other || is_global(self) && is_global(other),
        }
    }

    /// The format of the vector instructions that reach it.
    pub fn vector_format(self, target: &Target) -> Format {
        let has = |feature| target.processor.has(feature);
        match self {
            Self::Lds => Format::Ds,
            Self::Private if has(Feature::ArchitectedScratch) => Format::Scratch,
            Self::Private | Self::Buffer => Format::Mubuf,
            Self::Flat if has(Feature::Flat) => Format::Flat,
            // With no apertures, a flat pointer can only lead to global memory.
            Self::Flat | Self::Global => match target.global_access() {
                GlobalAccess::Flat => Format::Flat,
                GlobalAccess::Global => Format::Global,
                GlobalAccess::Addr64 { .. } => Format::Mubuf,
            },
        }
    }

    /// Whether a load or a store that is not atomic may have any address.
    pub fn allows_unaligned(self, target: &Target) -> bool {
        match self {
            Self::Global | Self::Buffer => target.unaligned_global_access(),
            Self::Lds => target.unaligned_lds_access(),
            Self::Private => target.unaligned_scratch_access(),
            Self::Flat => [Self::Global, Self::Lds, Self::Private].iter().all(|space| space.allows_unaligned(target)),
        }
    }
}

/// What is known of the other accesses to the same memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stability {
    /// Nothing writes it while the kernel runs.
    Invariant,
    /// The kernel has not written it yet, so the scalar cache is not stale.
    Unwritten,
    Plain,
    /// Volatile or atomic: it must happen as it stands, in order with every other access.
    Ordered,
}

/// Which instructions make an access to a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BufferKind {
    Bytes,
    /// Each dword is converted from or to the format that the resource names.
    Formatted,
    /// A load by the scalar unit, wherever its address is scalar.
    Scalar,
}

/// The arguments of a memory operation are the address, then any data.
///
/// A buffer's address is an offset, the four words of the resource, and a scalar offset that no range check counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub space: Space,
    /// 1, 2, or a multiple of 4. A narrow load extends with zeros.
    pub bytes: u8,
    /// Of the address plus the offset.
    pub align: Align,
    pub offset: i32,
    /// In LDS, the second half of the bytes can lie at an offset of its own.
    pub second_offset: Option<u16>,
    /// The address has one more dword: in global memory an unsigned offset, and in a buffer the number of a record.
    pub is_indexed: bool,
    pub stability: Stability,
    pub region: Region,
    /// The work-items with which it is coherent, whatever the caches between.
    pub coherence: Scope,
    pub is_nontemporal: bool,
    /// Cache bits that the input asks for by name.
    pub cache_policy: CachePolicy,
    pub buffer_kind: BufferKind,
}

impl Access {
    /// Where a buffer's address has its resource.
    pub const RESOURCE: Range<usize> = 1..5;
    pub const SCALAR_OFFSET: usize = 5;
    /// The parts of a buffer's address that the instruction takes from SGPRs.
    pub const SCALAR_ARGS: RangeInclusive<usize> = Self::RESOURCE.start..=Self::SCALAR_OFFSET;

    pub fn new(space: Space, bytes: u8, align: Align) -> Self {
        Self {
            space,
            bytes,
            align,
            offset: 0,
            second_offset: None,
            is_indexed: false,
            stability: Stability::Plain,
            region: Region::Unknown,
            coherence: Scope::SingleThread,
            is_nontemporal: false,
            cache_policy: CachePolicy::default(),
            buffer_kind: BufferKind::Bytes,
        }
    }

    /// An offset, if it is so small that no sum of it with a size overflows.
    pub fn offset_from(bytes: i64) -> Option<i32> {
        const LIMIT: i64 = 1 << 30;
        (-LIMIT..LIMIT).contains(&bytes).then_some(bytes as i32)
    }

    pub fn dwords(&self) -> u8 {
        self.bytes.div_ceil(4)
    }

    pub fn address_len(&self) -> usize {
        let plain = if self.space == Space::Buffer { Self::SCALAR_OFFSET + 1 } else { self.space.pointer_dwords() };
        plain + usize::from(self.is_indexed)
    }

    /// Whether the scalar unit can load it, given a scalar address.
    pub fn suits_scalar_load(&self) -> bool {
        (self.space == Space::Global || self.buffer_kind == BufferKind::Scalar)
            && self.stability <= Stability::Unwritten
            && self.bytes >= 4
            && self.align.bytes() >= 4
    }
}

/// The units in which an LDS instruction can give two offsets this far apart, for parts of `bytes` each.
pub fn pair_stride(bytes: u32, distance: u32) -> Option<u32> {
    [bytes, 64 * bytes]
        .into_iter()
        .find(|&stride| distance.is_multiple_of(stride) && distance / stride <= u8::MAX.into())
}
