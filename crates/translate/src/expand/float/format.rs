//! The float formats, and what the expansions need to know of them. A 16-bit float is the low half of a dword.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatFormat {
    Half,
    BFloat,
    Single,
    Double,
}

impl FloatFormat {
    pub fn is_16_bit(self) -> bool {
        matches!(self, Self::Half | Self::BFloat)
    }

    /// The sign bit within the last word.
    pub fn sign_bit(self) -> u32 {
        if self.is_16_bit() { 1 << 15 } else { 1 << 31 }
    }

    pub fn dwords(self) -> usize {
        if self == Self::Double { 2 } else { 1 }
    }

    /// The bits of the nearest number in this format.
    pub fn encode(self, number: f64) -> u64 {
        match self {
            Self::Half => half::f16::from_f64(number).to_bits().into(),
            Self::BFloat => half::bf16::from_f64(number).to_bits().into(),
            Self::Single => (number as f32).to_bits().into(),
            Self::Double => number.to_bits(),
        }
    }
}

/// How far a result may be from the correctly rounded one. The default allows no error.
#[derive(Clone, Copy, Debug, Default)]
pub struct Accuracy {
    pub ulps: f32,
    /// Any approximation will do, and denormals may be lost.
    pub is_approximate: bool,
}

/// The bits of `v_cmp_class`'s mask, which are those of `llvm.is.fpclass`.
pub mod class {
    pub const INFINITE: u32 = 0x204;
    pub const POSITIVE_INFINITY: u32 = 0x200;
    pub const ZERO: u32 = 0x60;
    pub const FINITE: u32 = 0x1F8;
}
