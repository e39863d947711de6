//! Alignments, which are kept as logarithms so that each is a power of two.

/// An alignment in bytes: a power of two, at most 2^32. The default is 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align(u8);

impl Align {
    pub const ONE: Self = Self(0);
    const MAX_LOG2: u32 = 32;

    pub fn new(bytes: u64) -> Option<Self> {
        (bytes.is_power_of_two() && bytes.ilog2() <= Self::MAX_LOG2).then(|| Self(bytes.ilog2() as u8))
    }

    /// The least alignment of at least `bytes`.
    pub fn covering(bytes: u64) -> Self {
        Self(bytes.min(1 << Self::MAX_LOG2).next_power_of_two().ilog2() as u8)
    }

    pub fn bytes(self) -> u64 {
        1 << self.0
    }

    pub fn log2(self) -> u32 {
        self.0.into()
    }

    /// The alignment of an address `offset` bytes past one with this alignment.
    pub fn at_offset(self, offset: u64) -> Self {
        Self(self.0.min(offset.trailing_zeros() as u8))
    }

    /// Rounds `offset` up to this alignment, saturating.
    pub fn round_up(self, offset: u64) -> u64 {
        offset.checked_next_multiple_of(self.bytes()).unwrap_or(u64::MAX)
    }
}
