//! The number of lanes in a wave. It belongs to a function, as RDNA runs waves of both sizes.

use crate::{Feature, Processor};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum WaveSize {
    Wave32,
    #[default]
    Wave64,
}

impl WaveSize {
    pub const ALL: [Self; 2] = [Self::Wave32, Self::Wave64];

    /// The size of a function that asks for none.
    #[inline]
    pub const fn default_on(processor: &Processor) -> Self {
        if processor.has(Feature::Wave32) { Self::Wave32 } else { Self::Wave64 }
    }

    #[inline]
    pub const fn exists_on(self, processor: &Processor) -> bool {
        matches!(self, Self::Wave64) || processor.has(Feature::Wave32)
    }

    #[inline]
    pub const fn lanes(self) -> u32 {
        match self {
            Self::Wave32 => 32,
            Self::Wave64 => 64,
        }
    }

    /// The SGPRs that hold a bit for each lane.
    #[inline]
    pub const fn mask_dwords(self) -> u8 {
        (self.lanes() / u32::BITS) as u8
    }
}
