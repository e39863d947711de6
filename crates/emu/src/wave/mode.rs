//! The modes of a wave's arithmetic.

use wavelift_abi::{Denormals, Field, KernelDescriptor};

use crate::fault::Cause;
use crate::float::rounding::Direction;

/// The hardware register MODE.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Mode(u32);

impl Mode {
    const ROUNDING: u32 = 0xf;
    const DX10_CLAMP: u32 = 1 << 8;
    const IEEE: u32 = 1 << 9;
    const EXCEPTION_TRAPS: u32 = 0x7f << 12;
    const FP16_OVERFLOW: u32 = 1 << 23;
    const GPR_INDEXING: u32 = 1 << 27;
    const SKIP_VECTOR: u32 = 1 << 28;

    pub(crate) fn new(bits: u32) -> Result<Self, Cause> {
        if bits & Self::SKIP_VECTOR != 0 {
            return Err(Cause::Unsupported("the VSKIP bit of MODE"));
        }
        if bits & Self::EXCEPTION_TRAPS != 0 {
            return Err(Cause::Unsupported("traps on floating-point exceptions"));
        }
        Ok(Self(bits))
    }

    pub(crate) fn of(descriptor: &KernelDescriptor) -> Self {
        let flags = descriptor.get(Field::DX10_CLAMP) * Self::DX10_CLAMP + descriptor.get(Field::IEEE) * Self::IEEE;
        Self(descriptor.get(Field::FLOAT_MODE) | flags | (descriptor.get(Field::FP16_OVERFLOW) * Self::FP16_OVERFLOW))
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

    pub(crate) fn dx10_clamp(self) -> bool {
        self.0 & Self::DX10_CLAMP != 0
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
