//! Floating-point operations whose results differ from Rust's, or that Rust lacks.
//!
//! Everything outside [`rounding`] rounds to nearest even and keeps denormals. The vector unit flushes operands and
//! results itself.

pub(crate) mod approximate;
pub(crate) mod division;
pub(crate) mod rounding;
pub(crate) mod small;

use half::f16;

/// An IEEE 754 binary format.
pub(crate) trait Float: Copy + PartialOrd {
    const EXPONENT_BITS: u32;
    const FRACTION_BITS: u32;
    const SIGN: u64 = 1 << (Self::EXPONENT_BITS + Self::FRACTION_BITS);
    const QUIET: u64 = 1 << (Self::FRACTION_BITS - 1);
    const BIAS: i32 = (1 << (Self::EXPONENT_BITS - 1)) - 1;

    fn bits(self) -> u64;
    fn with_bits(bits: u64) -> Self;
    /// The same number, exactly.
    fn widen(self) -> f64;
    /// The nearest number of this format.
    fn nearest(value: f64) -> Self;
    /// `self * b + c`, rounded once.
    fn fused(self, b: Self, c: Self) -> Self;

    fn biased_exponent(self) -> i32 {
        ((self.bits() & !Self::SIGN) >> Self::FRACTION_BITS) as i32
    }

    fn unordered(self) -> bool {
        self.partial_cmp(&self).is_none()
    }

    fn negative(self) -> bool {
        self.bits() & Self::SIGN != 0
    }

    fn signalling(self) -> bool {
        self.unordered() && self.bits() & Self::QUIET == 0
    }

    fn quieted(self) -> Self {
        Self::with_bits(self.bits() | Self::QUIET)
    }

    /// Zero of the same sign in place of a denormal.
    fn flushed(self) -> Self {
        if self.biased_exponent() == 0 { Self::with_bits(self.bits() & Self::SIGN) } else { self }
    }

    /// The NaN that an invalid operation makes.
    fn invalid() -> Self {
        Self::nearest(f64::NEG_INFINITY).quieted()
    }
}

impl Float for f16 {
    const EXPONENT_BITS: u32 = 5;
    const FRACTION_BITS: u32 = 10;

    fn bits(self) -> u64 {
        self.to_bits().into()
    }

    fn with_bits(bits: u64) -> Self {
        Self::from_bits(bits as u16)
    }

    fn widen(self) -> f64 {
        self.to_f64()
    }

    fn nearest(value: f64) -> Self {
        // `f16::from_f64` rounds twice. Rounding to odd on the way makes the first rounding harmless.
        let single = value as f32;
        if !single.is_finite() || f64::from(single) == value {
            return Self::from_f32(single);
        }
        let truncated = single.to_bits() - u32::from(f64::from(single).abs() > value.abs());
        Self::from_f32(f32::from_bits(truncated | 1))
    }

    fn fused(self, b: Self, c: Self) -> Self {
        Self::nearest(self.widen() * b.widen() + c.widen())
    }
}

impl Float for f32 {
    const EXPONENT_BITS: u32 = 8;
    const FRACTION_BITS: u32 = 23;

    fn bits(self) -> u64 {
        self.to_bits().into()
    }

    fn with_bits(bits: u64) -> Self {
        Self::from_bits(bits as u32)
    }

    fn widen(self) -> f64 {
        self.into()
    }

    fn nearest(value: f64) -> Self {
        value as f32
    }

    fn fused(self, b: Self, c: Self) -> Self {
        self.mul_add(b, c)
    }
}

impl Float for f64 {
    const EXPONENT_BITS: u32 = 11;
    const FRACTION_BITS: u32 = 52;

    fn bits(self) -> u64 {
        self.to_bits()
    }

    fn with_bits(bits: u64) -> Self {
        Self::from_bits(bits)
    }

    fn widen(self) -> f64 {
        self
    }

    fn nearest(value: f64) -> Self {
        value
    }

    fn fused(self, b: Self, c: Self) -> Self {
        self.mul_add(b, c)
    }
}

/// `a * b + c` without the library call behind `mul_add`, and whether that may have rounded wrongly.
///
/// The product is exact in f64, so the two roundings of the sum only matter at a tie or among the denormals.
#[inline(always)]
pub(crate) fn quick_fma(a: f32, b: f32, c: f32) -> (f32, bool) {
    let sum = a.widen() * b.widen() + c.widen();
    let is_tie = sum.to_bits() as u32 & 0x1fff_ffff == 0x1000_0000;
    let is_tiny = (sum.abs() < f32::MIN_POSITIVE.widen()) & (sum != 0.0);
    (sum as f32, is_tie | is_tiny)
}

/// Applies an operation that is exact, or correctly rounded, in f64.
pub(crate) fn via_f64<F: Float>(a: F, operation: impl Fn(f64) -> f64) -> F {
    if a.unordered() { a.quieted() } else { F::nearest(operation(a.widen())) }
}

/// What a minimum or a maximum makes of a NaN.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Nans {
    /// It loses against a number. Of two, the second is the result as it stands.
    LoseUnchanged,
    /// The same, but a signalling one wins, and is quieted.
    SignallingWins,
    /// It loses against a number. Of two, the first is quieted.
    Lose,
    /// It wins, and a signalling one first. It is quieted.
    Win,
}

fn choose<F: Float>(a: F, b: F, nans: Nans, prefer_a: bool) -> F {
    let signals_win = matches!(nans, Nans::SignallingWins | Nans::Win);
    if !a.unordered() && !b.unordered() {
        if prefer_a { a } else { b }
    } else if signals_win && a.signalling() {
        a.quieted()
    } else if signals_win && b.signalling() {
        b.quieted()
    } else if nans == Nans::Win {
        if a.unordered() { a } else { b }
    } else if nans == Nans::Lose && a.unordered() && b.unordered() {
        a.quieted()
    } else if a.unordered() {
        b
    } else {
        a
    }
}

/// The lesser operand, with -0 below +0.
pub(crate) fn min<F: Float>(a: F, b: F, nans: Nans) -> F {
    choose(a, b, nans, a < b || (a == b && a.negative()))
}

/// The greater operand, with +0 above -0.
pub(crate) fn max<F: Float>(a: F, b: F, nans: Nans) -> F {
    choose(a, b, nans, a > b || (a == b && !a.negative()))
}

/// The median, or the minimum if an operand is a NaN.
pub(crate) fn median<F: Float>(a: F, b: F, c: F, nans: Nans) -> F {
    if a.unordered() || b.unordered() || c.unordered() {
        return min(min(a, b, nans), c, nans);
    }
    max(min(a, b, nans), min(max(a, b, nans), c, nans), nans)
}

/// The `clamp` modifier: the range 0 to 1, and 0 for a NaN if `nan_to_zero`.
pub(crate) fn clamp<F: Float>(a: F, nan_to_zero: bool) -> F {
    match a.widen() {
        value if value.is_nan() && !nan_to_zero => a,
        value if value > 0.0 => F::nearest(value.min(1.0)),
        _ => F::with_bits(0),
    }
}

/// The bit of a `v_cmp_class` mask that stands for `a`.
pub(crate) fn class_bit<F: Float>(a: F) -> u32 {
    if a.unordered() {
        return if a.signalling() { 1 } else { 2 };
    }
    let from_zero = match a.widen().abs() {
        0.0 => 0,
        f64::INFINITY => 3,
        _ if a.biased_exponent() == 0 => 1,
        _ => 2,
    };
    if a.negative() { 1 << (5 - from_zero) } else { 1 << (6 + from_zero) }
}

pub(crate) fn ldexp<F: Float>(a: F, exponent: i32) -> F {
    via_f64(a, |a| libm::scalbn(a, exponent))
}

/// The significand in [0.5, 1); infinities and zeros stay as they are.
pub(crate) fn frexp_mantissa<F: Float>(a: F) -> F {
    via_f64(a, |a| libm::frexp(a).0)
}

pub(crate) fn frexp_exponent<F: Float>(a: F) -> i32 {
    if a.widen().is_finite() { libm::frexp(a.widen()).1 } else { 0 }
}

/// `a - floor(a)`, kept below 1.
pub(crate) fn fract<F: Float>(a: F) -> F {
    let fraction = via_f64(a, |a| a - a.floor());
    if fraction.widen() == 1.0 { F::with_bits(fraction.bits() - 1) } else { fraction }
}

/// The product under Direct3D 9's rule that zero times anything is zero.
pub(crate) fn legacy_product(a: f32, b: f32) -> f32 {
    if a == 0.0 || b == 0.0 { 0.0 } else { a * b }
}

/// Converts, rounding toward zero.
pub(crate) fn truncate_to_half(a: f32) -> f16 {
    let nearest = f16::from_f32(a);
    if nearest.to_f32().abs() > a.abs() { f16::from_bits(nearest.to_bits() - 1) } else { nearest }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::noise::Noise;

    const SIGNALLING: f32 = f32::from_bits(0x7f80_0001);

    #[test]
    fn halves_round_once() {
        let just_above_tie = 1.0 + 2f64.powi(-11) + 2f64.powi(-40);
        assert_eq!(f16::nearest(just_above_tie).to_bits(), 0x3c01);
        assert_eq!(f16::nearest(1.0 + 2f64.powi(-11)).to_bits(), 0x3c00);
        assert_eq!(f16::nearest(-1e-300).to_bits(), 0x8000);
        assert_eq!(truncate_to_half(1e9), f16::MAX);
        assert_eq!(truncate_to_half(f32::INFINITY), f16::INFINITY);
    }

    #[test]
    fn the_quick_fma_is_right_unless_it_says_otherwise() {
        let a = 1.0 + 2f32.powi(-12);
        let (sum, is_doubtful) = quick_fma(a, a, 2f32.powi(-80));
        assert!(is_doubtful && sum != a.mul_add(a, 2f32.powi(-80)));
        let mut noise = Noise::new(1);
        for _ in 0..100_000 {
            let a = f32::from_bits(noise.word());
            let b = f32::from_bits(noise.word());
            let c = f32::from_bits(noise.word());
            let (quick, is_doubtful) = quick_fma(a, b, c);
            let exact = a.mul_add(b, c);
            assert!(is_doubtful || quick.to_bits() == exact.to_bits() || exact.is_nan(), "{a} {b} {c}");
        }
    }

    #[test]
    fn minimum_and_maximum_order_zeros_and_skip_quiet_nans() {
        assert!(min(0.0f32, -0.0, Nans::SignallingWins).is_sign_negative());
        assert!(max(-0.0f32, 0.0, Nans::SignallingWins).is_sign_positive());
        assert_eq!(min(f32::NAN, 2.0, Nans::SignallingWins), 2.0);
        assert_eq!(max(SIGNALLING, 2.0, Nans::SignallingWins).to_bits(), 0x7fc0_0001);
        assert_eq!(max(SIGNALLING, 2.0, Nans::LoseUnchanged), 2.0);
        assert_eq!(median(3.0f32, 1.0, 2.0, Nans::SignallingWins), 2.0);
        assert_eq!(median(3.0, f32::NAN, 2.0, Nans::SignallingWins), 2.0);
    }

    #[test]
    fn classes_follow_the_mask_order() {
        let values = [SIGNALLING, f32::NAN, f32::NEG_INFINITY, -1.0, -1e-40, -0.0, 0.0, 1e-40, 1.0, f32::INFINITY];
        assert_eq!(values.map(class_bit), std::array::from_fn(|bit| 1 << bit));
    }

    #[test]
    fn edge_cases_of_decomposition() {
        assert_eq!(fract(-1e-20f32).to_bits(), 0x3f7f_ffff);
        assert_eq!((frexp_mantissa(-12.0f32), frexp_exponent(-12.0f32)), (-0.75, 4));
        assert_eq!((frexp_mantissa(f32::INFINITY), frexp_exponent(f32::INFINITY)), (f32::INFINITY, 0));
        assert_eq!(ldexp(1.5f32, -149).to_bits(), 2);
        assert_eq!(ldexp(1.0f64, i32::MAX), f64::INFINITY);
    }
}
