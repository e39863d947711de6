//! The 8-bit floats of gfx942. They have no infinity and no -0, and the bits of -0 are their only NaN.

use super::Float;

const SIGN: u8 = 0x80;
const NAN: u8 = SIGN;
const GREATEST: u8 = 0x7f;

#[derive(Clone, Copy)]
pub(crate) struct Float8 {
    fraction_bits: u32,
    bias: i32,
}

impl Float8 {
    /// E4M3.
    pub(crate) const FP8: Self = Self { fraction_bits: 3, bias: 8 };
    /// E5M2.
    pub(crate) const BF8: Self = Self { fraction_bits: 2, bias: 16 };

    pub(crate) fn widen(self, bits: u8) -> f32 {
        if bits == NAN {
            return f32::invalid();
        }
        let magnitude = i32::from(bits & !SIGN);
        let exponent = (magnitude >> self.fraction_bits).max(1);
        let significand = magnitude - ((exponent - 1) << self.fraction_bits);
        let value = libm::scalbnf(significand as f32, exponent - self.bias - self.fraction_bits as i32);
        if bits & SIGN == 0 { value } else { -value }
    }

    pub(crate) fn nearest(self, value: f32, clamps_overflow: bool) -> u8 {
        self.narrow(value, f32::round_ties_even, clamps_overflow)
    }

    /// Adds the top bits of `random` to the fraction bits that are dropped, and rounds toward zero.
    pub(crate) fn stochastic(self, value: f32, random: u32, clamps_overflow: bool) -> u8 {
        let dropped = f32::FRACTION_BITS - self.fraction_bits;
        let sum = f32::from_bits(value.to_bits().saturating_add(random >> (32 - dropped)));
        self.narrow(if sum.is_finite() && value.is_finite() { sum } else { value }, f32::trunc, clamps_overflow)
    }

    fn narrow(self, value: f32, to_integer: fn(f32) -> f32, clamps_overflow: bool) -> u8 {
        let exponent = (value.biased_exponent() - f32::BIAS + self.bias).max(1);
        let significand = to_integer(libm::scalbnf(value.abs(), self.fraction_bits as i32 + self.bias - exponent));
        let magnitude = ((exponent - 1) << self.fraction_bits).saturating_add(significand as i32);
        if value.is_nan() || magnitude > GREATEST.into() && !clamps_overflow {
            return NAN;
        }
        let sign = if value < 0.0 && magnitude != 0 { SIGN } else { 0 };
        sign | magnitude.min(GREATEST.into()) as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_comes_back() {
        for format in [Float8::FP8, Float8::BF8] {
            for bits in 0..=u8::MAX {
                assert_eq!(format.nearest(format.widen(bits), false), bits);
                assert_eq!(format.stochastic(format.widen(bits), u32::MAX, false), bits);
            }
        }
    }

    #[test]
    fn the_ends_of_the_range() {
        assert_eq!([0x7f, 0x08, 0x81].map(|bits| Float8::FP8.widen(bits)), [240.0, 1.0 / 128.0, -1.0 / 1024.0]);
        assert_eq!([0x7f, 0x01].map(|bits| Float8::BF8.widen(bits)), [57344.0, 1.0 / 131072.0]);
        let values = [247.0, 248.0, f32::NEG_INFINITY, -1e-9, f32::NAN];
        assert_eq!(values.map(|value| Float8::FP8.nearest(value, false)), [0x7f, NAN, NAN, 0, NAN]);
        assert_eq!(values.map(|value| Float8::FP8.nearest(value, true)), [0x7f, 0x7f, 0xff, 0, NAN]);
    }
}
