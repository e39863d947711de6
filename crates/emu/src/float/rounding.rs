//! Sums and products that are rounded once, in any direction.
//!
//! The host rounds only to nearest, so the arithmetic is done on integers. Denormals are kept.

use super::Float;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Nearest,
    Up,
    Down,
    TowardZero,
}

impl Direction {
    /// From the low two bits of a field of MODE.
    pub(crate) fn from_bits(bits: u32) -> Self {
        [Self::Nearest, Self::Up, Self::Down, Self::TowardZero][bits as usize & 3]
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Rounding {
    pub direction: Direction,
    /// Whether an overflow gives the greatest finite number in every direction.
    pub clamps_overflow: bool,
}

/// `significand * 2^exponent`. Bit 0 of the significand may stand for lost bits below it.
#[derive(Clone, Copy)]
struct Exact {
    significand: i128,
    exponent: i32,
}

impl Exact {
    /// Leaves room for a carry above, and for many bits below the product of two f64.
    const TOP_BIT: u32 = 124;

    fn of(finite: f64) -> Self {
        let (fraction, exponent) = libm::frexp(finite);
        let digits = f64::MANTISSA_DIGITS as i32;
        Self { significand: libm::scalbn(fraction, digits) as i128, exponent: exponent - digits }
    }

    fn times(self, other: Self) -> Self {
        Self { significand: self.significand * other.significand, exponent: self.exponent + other.exponent }
    }

    fn normalized(self) -> Self {
        let shift = Self::TOP_BIT - self.significand.unsigned_abs().ilog2();
        Self { significand: self.significand << shift, exponent: self.exponent - shift as i32 }
    }

    fn plus(self, other: Self) -> Self {
        if self.significand == 0 {
            return other;
        }
        if other.significand == 0 {
            return self;
        }
        let mut terms = [self.normalized(), other.normalized()];
        terms.sort_by_key(|term| term.exponent);
        let [small, large] = terms;
        let shift = (large.exponent - small.exponent).min(127);
        let aligned = small.significand >> shift;
        let sticky = i128::from(aligned << shift != small.significand);
        Self { significand: large.significand + (aligned | sticky), exponent: large.exponent }
    }
}

impl Rounding {
    /// `a * b + c`.
    pub(crate) fn fma<F: Float>(self, a: f64, b: f64, c: f64) -> F {
        if !(a.is_finite() && b.is_finite() && c.is_finite()) {
            return F::nearest(a.mul_add(b, c));
        }
        let sum = Exact::of(a).times(Exact::of(b)).plus(Exact::of(c));
        if sum.significand != 0 {
            return self.round(sum);
        }
        // Terms of opposite signs cancel to -0 only when rounding down.
        let negative_product = a.negative() != b.negative();
        let negative =
            if negative_product == c.negative() { negative_product } else { self.direction == Direction::Down };
        F::with_bits(if negative { F::SIGN } else { 0 })
    }

    pub(crate) fn add<F: Float>(self, a: F, b: F) -> F {
        self.fma(a.widen(), 1.0, b.widen())
    }

    pub(crate) fn subtract<F: Float>(self, a: F, b: F) -> F {
        self.fma(b.widen(), -1.0, a.widen())
    }

    pub(crate) fn multiply<F: Float>(self, a: F, b: F) -> F {
        let zero = if a.negative() == b.negative() { 0.0 } else { -0.0 };
        self.fma(a.widen(), b.widen(), zero)
    }

    /// `value * 2^exponent`.
    pub(crate) fn scale<F: Float>(self, value: f64, exponent: i32) -> F {
        /// Takes any number out of any format's range.
        const FAR: i32 = 4096;
        if value == 0.0 || !value.is_finite() {
            return F::nearest(value);
        }
        self.round(Exact::of(value).times(Exact { significand: 1, exponent: exponent.clamp(-FAR, FAR) }))
    }

    pub(crate) fn convert<F: Float>(self, value: impl Into<f64>) -> F {
        self.scale(value.into(), 0)
    }

    /// `value` is not zero.
    fn round<F: Float>(self, value: Exact) -> F {
        let negative = value.significand < 0;
        let spare = value.significand.unsigned_abs().leading_zeros() - 2;
        let magnitude = value.significand.unsigned_abs() << spare;
        let exponent = value.exponent - spare as i32;

        // Denormals have the last place of the least normal number.
        let binade = (exponent + magnitude.ilog2() as i32).max(1 - F::BIAS);
        let dropped = (binade - F::FRACTION_BITS as i32 - exponent).min(127);
        let kept = magnitude >> dropped;
        let rest = magnitude - (kept << dropped);
        let half = 1 << (dropped - 1);
        let is_away_from_zero = self.direction == if negative { Direction::Down } else { Direction::Up };
        let increments = match self.direction {
            Direction::Nearest => rest > half || rest == half && kept % 2 == 1,
            _ => is_away_from_zero && rest != 0,
        };

        // The leading one, and any carry out of the fraction, go into the exponent field.
        let bits = (((binade + F::BIAS - 1) as u128) << F::FRACTION_BITS) + kept + u128::from(increments);
        let infinity = F::nearest(f64::INFINITY).bits();
        let reaches_infinity = !self.clamps_overflow && (is_away_from_zero || self.direction == Direction::Nearest);
        let limit = if reaches_infinity { infinity } else { infinity - 1 };
        F::with_bits(bits.min(limit.into()) as u64 | if negative { F::SIGN } else { 0 })
    }
}

#[cfg(test)]
mod tests {
    use super::Direction::*;
    use super::*;
    use crate::noise::Noise;

    fn to(direction: Direction) -> Rounding {
        Rounding { direction, clamps_overflow: false }
    }

    #[test]
    fn rounding_to_nearest_agrees_with_the_host() {
        let mut noise = Noise::new(3);
        for round in 0..50_000 {
            let mut random = || f64::from_bits(u64::from(noise.word()) << 32 | u64::from(noise.word()));
            let a = random();
            let b = random();
            let c = if round % 2 == 0 { random() } else { -a * b };
            let host = a.mul_add(b, c);
            assert!(to(Nearest).fma::<f64>(a, b, c).to_bits() == host.to_bits() || host.is_nan(), "{a} {b} {c}");
        }
    }

    #[test]
    fn directed_products_enclose_the_true_one() {
        let mut noise = Noise::new(4);
        for _ in 0..50_000 {
            let a = f32::from_bits(noise.word());
            let b = f32::from_bits(noise.word());
            let exact = a.widen() * b.widen();
            let up = to(Up).multiply(a, b);
            let down = to(Down).multiply(a, b);
            let inward = to(TowardZero).multiply(a, b);
            if exact.is_nan() {
                assert!(up.is_nan() && down.is_nan() && inward.is_nan());
                continue;
            }
            assert!(down.widen() <= exact && exact <= up.widen(), "{a} {b}");
            assert_eq!(up, if down.widen() == exact { down } else { down.next_up() });
            assert_eq!(inward, if exact < 0.0 { up } else { down });
        }
    }

    #[test]
    fn a_far_smaller_term_still_counts() {
        assert_eq!(to(Up).add(1.0, 5e-324), 1f64.next_up());
        assert_eq!(to(Down).add(1.0, 5e-324), 1.0);
        assert_eq!(to(TowardZero).subtract(1.0, 5e-324), 1f64.next_down());
        assert!(to(Down).subtract(1f32, 1.0).is_sign_negative());
        assert!(to(Up).subtract(1f32, 1.0).is_sign_positive());
        assert!(to(Down).multiply(0f32, 1.0).is_sign_positive());
    }
}
