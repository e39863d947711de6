//! The number of lanes in a wave. It belongs to a function, as RDNA runs waves of both sizes.

use wavelift_isa_defs::Processor;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum WaveSize {
    Wave32,
    #[default]
    Wave64,
}

impl WaveSize {
    /// The size of a function that asks for none.
    pub fn default_on(processor: &Processor) -> Self {
        if processor.wave_size == Self::Wave32.lanes() { Self::Wave32 } else { Self::Wave64 }
    }

    pub fn lanes(self) -> u32 {
        match self {
            Self::Wave32 => 32,
            Self::Wave64 => 64,
        }
    }

    /// The SGPRs that hold a bit for each lane.
    pub fn mask_dwords(self) -> u8 {
        (self.lanes() / u32::BITS) as u8
    }
}
