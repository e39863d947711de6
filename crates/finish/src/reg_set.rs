//! A set of physical registers.

use wavelift_isa::{Reg, RegRange};

/// A bit for each register.
#[derive(Clone, Copy, Default)]
pub struct RegSet([u64; Reg::COUNT / 64]);

impl RegSet {
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        self.0.iter().zip(other.0).fold(0, |common, (own, other)| common | own & other) != 0
    }
}

impl FromIterator<RegRange> for RegSet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = RegRange>>(ranges: I) -> Self {
        let mut set = Self::default();
        for index in ranges.into_iter().flat_map(RegRange::indices).filter(|&index| index < Reg::COUNT) {
            set.0[index / 64] |= 1 << (index % 64);
        }
        set
    }
}
