//! The rules about the order and spacing of instructions, which hardware relies on but does not enforce.

mod grant;
mod hazards;
mod history;
mod replay;
mod waits;

pub(crate) use grant::Grant;
pub(crate) use hazards::{HazardRoles, Hazards};
pub(crate) use history::History;
pub(crate) use replay::check_replay;
pub(crate) use waits::{Kind, Request, Waits};
use wavelift_isa::{Reg, RegRange};

/// A set of registers.
#[derive(Clone, Copy, Default)]
pub(crate) struct RegSet([u64; Reg::COUNT / 64]);

impl RegSet {
    pub(crate) const ALL: Self = Self([u64::MAX; _]);

    pub(crate) fn insert(&mut self, range: RegRange) {
        let (word, bits) = (range.first.index() / 64, ((1u128 << range.dwords) - 1) << (range.first.index() % 64));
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
        let (word, common) =
            (0..).zip(self.0.iter().zip(&other.0).map(|(a, b)| a & b)).find(|(_, common)| *common != 0)?;
        Some(Reg::sgpr(0).plus(64 * word + common.trailing_zeros() as u16))
    }

    pub(crate) fn contains(&self, reg: Reg) -> bool {
        self.0[reg.index() / 64] >> (reg.index() % 64) & 1 != 0
    }

    /// Whether it holds any register below the VGPRs.
    pub(crate) fn has_scalars(&self) -> bool {
        self.0[..Reg::vgpr(0).index() / 64].iter().any(|word| *word != 0)
    }
}

impl FromIterator<RegRange> for RegSet {
    fn from_iter<I: IntoIterator<Item = RegRange>>(ranges: I) -> Self {
        let mut set = Self::default();
        ranges.into_iter().for_each(|range| set.insert(range));
        set
    }
}
