//! What is known of a value: its kind, some of its bits, and how it varies between lanes.

use crate::op::Sign;

/// How a value differs between lanes, and so which register file holds a dword. A boolean is always a lane mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variance {
    /// The same in every lane, in an SGPR.
    Scalar,
    /// The same in every active lane, but in a VGPR because only the vector unit can make it.
    Uniform,
    Divergent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Facts {
    /// The bits that are zero.
    pub zeros: u32,
    /// How many of the top bits are equal, at least.
    pub sign_bits: u8,
    pub is_boolean: bool,
    /// A lower bound until the uniformity pass has run.
    pub variance: Variance,
}

pub(crate) fn high_bits(count: u32) -> u32 {
    !u32::MAX.checked_shr(count).unwrap_or(0)
}

pub(crate) fn low_bits(count: u32) -> u32 {
    !u32::MAX.checked_shl(count).unwrap_or(0)
}

impl Facts {
    pub const UNKNOWN: Self = Self { zeros: 0, sign_bits: 1, is_boolean: false, variance: Variance::Scalar };
    pub const BOOLEAN: Self = Self { is_boolean: true, ..Self::UNKNOWN };

    pub fn of_constant(bits: u32) -> Self {
        Self::with(!bits, bits.leading_ones())
    }

    #[inline]
    pub(crate) fn with(zeros: u32, sign_bits: u32) -> Self {
        Self { zeros, sign_bits: sign_bits.max(zeros.leading_ones()).clamp(1, 32) as u8, ..Self::UNKNOWN }
    }

    /// The same facts, but for variance.
    pub fn of_bits(self) -> Self {
        if self.is_boolean { Self::BOOLEAN } else { Self { variance: Variance::Scalar, ..self } }
    }

    /// The highest unsigned value.
    #[inline]
    pub fn max(self) -> u32 {
        !self.zeros
    }

    /// The low bits from which it can be had by this extension.
    #[inline]
    pub fn width(self, sign: Sign) -> u32 {
        match sign {
            Sign::Unsigned => 32 - self.zeros.leading_ones(),
            Sign::Signed => 33 - u32::from(self.sign_bits),
        }
    }

    #[inline]
    pub fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    pub fn is_non_negative(self) -> bool {
        self.zeros >> 31 == 1
    }

    /// Of a value up to `max`, with these low zeros, that is the sign extension of its low `signed_width` bits.
    pub fn at_most(max: u64, trailing_zeros: u32, signed_width: u32) -> Self {
        let leading = u32::try_from(max).map_or(0, u32::leading_zeros);
        Self::with(high_bits(leading) | low_bits(trailing_zeros), 33u32.saturating_sub(signed_width))
    }

    /// What holds of both.
    pub(crate) fn or(self, other: Self) -> Self {
        Self::with(self.zeros & other.zeros, self.sign_bits.min(other.sign_bits).into())
    }
}
