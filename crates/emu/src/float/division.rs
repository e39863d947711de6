//! The three instructions around the Newton iteration of a correctly rounded division.
//!
//! `scale` moves the operands to where the iteration can neither overflow nor lose bits, `scaled_fma` makes the last
//! step and undoes the scaling before it rounds, and `fixup` handles the special operands.

use super::{Float, ldexp};

/// The power of two by which operands are scaled.
fn step<F: Float>() -> i32 {
    if F::FRACTION_BITS == f64::FRACTION_BITS { 128 } else { 64 }
}

/// `v_div_scale`: the scaled `value`, which is one of the other two, and whether the quotient ends up scaled.
pub(crate) fn scale<F: Float>(value: F, denominator: F, numerator: F) -> (F, bool) {
    let d = denominator.widen();
    let n = numerator.widen();
    if d == 0.0 || n == 0.0 {
        return (F::invalid(), false);
    }
    let least_normal = F::with_bits(1 << F::FRACTION_BITS).widen();
    let tiny_reciprocal = d.abs() > 1.0 / least_normal;
    let tiny_quotient = (n / d).abs() < least_normal;
    let huge_quotient = numerator.biased_exponent() - denominator.biased_exponent() >= (F::BIAS + 1) / 4 * 3;
    let scale_only = |operand: F, exponent| (if value == operand { ldexp(value, exponent) } else { value }, true);
    let scale_both = |exponent| (ldexp(value, exponent), false);
    let up = step::<F>();
    if huge_quotient {
        scale_only(denominator, up)
    } else if denominator.biased_exponent() == 0 {
        scale_both(up)
    } else if tiny_reciprocal && tiny_quotient {
        scale_only(denominator, -up)
    } else if tiny_reciprocal {
        scale_both(-up)
    } else if tiny_quotient {
        scale_only(numerator, up)
    } else if numerator.biased_exponent() <= F::FRACTION_BITS as i32 + 1 {
        scale_both(up)
    } else {
        (value, false)
    }
}

/// `v_div_fmas`: `a * b + c`, scaled back if `scaled`, with one rounding. The size of `c` tells which way to scale.
pub(crate) fn scaled_fma<F: Float>(a: F, b: F, c: F, scaled: bool) -> F {
    let sum = a.fused(b, c);
    if !scaled {
        return sum;
    }
    let exponent = if c.biased_exponent() > F::BIAS { step::<F>() } else { -step::<F>() };
    let result = ldexp(sum, exponent);
    // Scaling to a denormal rounds a second time. That is wrong only at a tie, which the error of the first rounding
    // must break.
    let half_unit = ldexp(F::with_bits(1), step::<F>() - 1).widen();
    let second_error = sum.widen() - ldexp(result, -exponent).widen();
    let first_error = a.widen().mul_add(b.widen(), c.widen() - sum.widen());
    if second_error.abs() == half_unit && first_error != 0.0 {
        return ldexp(F::nearest(sum.widen() + half_unit.copysign(first_error)), exponent);
    }
    result
}

/// `v_div_fixup`: the quotient with its sign, or what IEEE 754 prescribes for special operands.
pub(crate) fn fixup<F: Float>(quotient: F, denominator: F, numerator: F) -> F {
    let d = denominator.widen();
    let n = numerator.widen();
    let underflows = numerator.biased_exponent() - denominator.biased_exponent() < -(F::BIAS + F::FRACTION_BITS as i32);
    let magnitude = if n.is_nan() {
        return numerator.quieted();
    } else if d.is_nan() {
        return denominator.quieted();
    } else if (d == 0.0 && n == 0.0) || (d.is_infinite() && n.is_infinite()) {
        return F::invalid();
    } else if d == 0.0 || n.is_infinite() {
        f64::INFINITY
    } else if d.is_infinite() || n == 0.0 || underflows {
        0.0
    } else if quotient.unordered() {
        // With finite operands, only an overflow in the iteration makes a NaN.
        f64::INFINITY
    } else {
        quotient.widen().abs()
    };
    F::nearest(if denominator.negative() == numerator.negative() { magnitude } else { -magnitude })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::noise::Noise;

    /// The sequence that compilers emit.
    fn divide<F: Float>(numerator: F, denominator: F) -> F {
        let (d, _) = scale(denominator, denominator, numerator);
        let (n, scaled) = scale(numerator, denominator, numerator);
        let minus_d = F::nearest(-d.widen());
        let one = F::nearest(1.0);
        let mut reciprocal = F::nearest(1.0 / d.widen()).flushed();
        reciprocal = minus_d.fused(reciprocal, one).fused(reciprocal, reciprocal);
        let mut quotient = F::nearest(n.widen() * reciprocal.widen());
        quotient = minus_d.fused(quotient, n).fused(reciprocal, quotient);
        fixup(scaled_fma(minus_d.fused(quotient, n), reciprocal, quotient, scaled), denominator, numerator)
    }

    fn agrees_with_the_host<F: Float + std::ops::Div<Output = F> + std::fmt::Debug>() {
        let mut noise = Noise::new(2);
        let special = [0.0, -0.0, 1.0, -3.0, f64::INFINITY, f64::NAN].map(F::nearest);
        let extreme = [1, 3, 1 << F::FRACTION_BITS, F::nearest(f64::INFINITY).bits() - 1].map(F::with_bits);
        let random = (0..500).map(|_| F::with_bits(u64::from(noise.word()) << 32 | u64::from(noise.word())));
        let values: Vec<F> = special.into_iter().chain(extreme).chain(random).collect();
        for &n in &values {
            for &d in &values {
                let ours = divide(n, d);
                let host = n / d;
                assert!(
                    ours.bits() == host.bits() || (ours.unordered() && host.unordered()),
                    "{n:?} / {d:?}: {ours:?}"
                );
            }
        }
    }

    #[test]
    fn single_division_is_correctly_rounded() {
        agrees_with_the_host::<f32>();
    }

    #[test]
    fn double_division_is_correctly_rounded() {
        agrees_with_the_host::<f64>();
    }
}
