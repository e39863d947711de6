//! A set of registers, as one bit for each.

use wavelift_isa::{Reg, RegRange};

use crate::wave::set_bits;

#[derive(Clone, Copy, Default)]
pub(crate) struct RegSet([u64; Reg::COUNT / 64]);

impl RegSet {
    pub(crate) const ALL: Self = Self([u64::MAX; _]);

    pub(crate) fn insert(&mut self, range: RegRange) {
        let word = range.first.index() / 64;
        let bits = ((1u128 << range.dwords) - 1) << (range.first.index() % 64);
        self.0[word] |= bits as u64;
        if bits >> 64 != 0 {
            self.0[word + 1] |= (bits >> 64) as u64;
        }
    }

    #[inline]
    pub(crate) fn union(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    #[inline]
    pub(crate) fn intersects(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |common, (a, b)| common | a & b) != 0
    }

    pub(crate) fn first_common(&self, other: &Self) -> Option<Reg> {
        let word = (0..self.0.len()).find(|&word| self.0[word] & other.0[word] != 0)?;
        let common = self.0[word] & other.0[word];
        Some(Reg::sgpr(0).plus(64 * word as u16 + common.trailing_zeros() as u16))
    }

    pub(crate) fn contains(&self, reg: Reg) -> bool {
        self.0[reg.index() / 64] >> (reg.index() % 64) & 1 != 0
    }

    /// Calls `visit` with the [`Reg::index`] of each register.
    #[inline]
    pub(crate) fn for_each_index(&self, mut visit: impl FnMut(usize)) {
        for (word, &bits) in self.0.iter().enumerate() {
            set_bits(bits).for_each(|bit| visit(64 * word + bit));
        }
    }

    /// Whether it holds any register below the VGPRs.
    pub(crate) fn has_scalars(&self) -> bool {
        self.0[..Reg::vgpr(0).index() / 64].iter().any(|word| *word != 0)
    }
}

impl FromIterator<RegRange> for RegSet {
    fn from_iter<I: IntoIterator<Item = RegRange>>(ranges: I) -> Self {
        let mut set = Self::default();
        for range in ranges {
            set.insert(range);
        }
        set
    }
}
