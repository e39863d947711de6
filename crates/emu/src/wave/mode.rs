//! The modes of a wave's arithmetic.

use wavelift_abi::{Denormals, Field, KernelDescriptor};
use wavelift_isa::{Feature, Generation, Processor};

use crate::fault::Cause;
use crate::float::Nans;
use crate::float::rounding::Direction;

/// The hardware register MODE.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Mode(u32);

impl Mode {
    const ROUNDING: u32 = 0xf;
    const DENORMALS: u32 = 0xf0;
    const DX10_CLAMP: u32 = 1 << 8;
    const IEEE: u32 = 1 << 9;
    const EXCEPTION_TRAPS: u32 = 0x7f << 12;
    const FP16_OVERFLOW: u32 = 1 << 23;
    const SCALAR_PREFETCH: u32 = 1 << 24;
    const GPR_INDEXING: u32 = 1 << 27;
    const SKIP_VECTOR: u32 = 1 << 28;

    /// The bits that a processor keeps. Where GCN has its highest ones, RDNA has nothing that bears on a result.
    fn kept_bits(processor: &Processor) -> u32 {
        match processor.generation {
            Generation::Gfx12 => Self::ROUNDING | Self::DENORMALS | Self::FP16_OVERFLOW | Self::SCALAR_PREFETCH,
            Generation::Gfx10 | Generation::Gfx11 => (Self::FP16_OVERFLOW << 1) - 1,
            _ => u32::MAX,
        }
    }

    pub(crate) fn new(bits: u32, processor: &Processor) -> Result<Self, Cause> {
        let bits = bits & Self::kept_bits(processor);
        if bits & Self::SKIP_VECTOR != 0 {
            return Err(Cause::Unsupported("the VSKIP bit of MODE"));
        }
        if bits & Self::EXCEPTION_TRAPS != 0 {
            return Err(Cause::Unsupported("traps on floating-point exceptions"));
        }
        Ok(Self(bits))
    }

    pub(crate) fn of(descriptor: &KernelDescriptor, processor: &Processor) -> Self {
        let flags = descriptor.get(Field::DX10_CLAMP) * Self::DX10_CLAMP + descriptor.get(Field::IEEE) * Self::IEEE;
        let overflow = descriptor.get(Field::FP16_OVERFLOW) * Self::FP16_OVERFLOW;
        Self((descriptor.get(Field::FLOAT_MODE) | flags | overflow) & Self::kept_bits(processor))
    }

    /// Takes both rounding modes from the low four bits.
    pub(crate) fn set_rounding(&mut self, bits: u32) {
        self.0 = self.0 & !Self::ROUNDING | bits & Self::ROUNDING;
    }

    /// Takes both denormal modes from the low four bits.
    pub(crate) fn set_denormals(&mut self, bits: u32) {
        self.0 = self.0 & !Self::DENORMALS | bits << Self::DENORMALS.trailing_zeros() & Self::DENORMALS;
    }

    /// Whether every result goes to the nearest number, and overflows to infinity.
    #[inline]
    pub(crate) fn rounds_as_usual(self) -> bool {
        self.0 & (Self::ROUNDING | Self::FP16_OVERFLOW) == 0
    }

    pub(crate) fn rounding_32(self) -> Direction {
        Direction::from_bits(self.0)
    }

    pub(crate) fn rounding_16_64(self) -> Direction {
        Direction::from_bits(self.0 >> 2)
    }

    /// Whether a result of 16 or 8 bits that overflows becomes the greatest finite number.
    pub(crate) fn clamps_overflow(self) -> bool {
        self.0 & Self::FP16_OVERFLOW != 0
    }

    pub(crate) fn bits(self) -> u32 {
        self.0
    }

    pub(crate) fn denormals_32(self) -> Denormals {
        Denormals::from_bits(self.0 >> 4)
    }

    pub(crate) fn denormals_16_64(self) -> Denormals {
        Denormals::from_bits(self.0 >> 6)
    }

    /// Whether `clamp` turns a NaN into 0.
    pub(crate) fn clamps_nan(self, processor: &Processor) -> bool {
        self.0 & Self::DX10_CLAMP != 0 || processor.has(Feature::FixedNanModes)
    }

    /// How a minimum or a maximum treats NaNs.
    pub(crate) fn nans(self, processor: &Processor) -> Nans {
        match self.ieee() {
            _ if processor.has(Feature::FixedNanModes) => Nans::Lose,
            true => Nans::SignallingWins,
            false => Nans::LoseUnchanged,
        }
    }

    pub(crate) fn ieee(self) -> bool {
        self.0 & Self::IEEE != 0
    }

    pub(crate) fn gpr_indexing(self) -> bool {
        self.0 & Self::GPR_INDEXING != 0
    }

    pub(crate) fn set_gpr_indexing(&mut self, on: bool) {
        self.0 = self.0 & !Self::GPR_INDEXING | if on { Self::GPR_INDEXING } else { 0 };
    }
}
