//! Float division and remainder.
//!
//! The hardware's `f32` reciprocal is good to one ulp and flushes denormals in every mode. Its `f64` reciprocal is good
//! to about half the bits.

use wavelift_abi::Denormals;
use wavelift_ir::FloatPredicate::{Oge, Ogt};
use wavelift_isa::Feature;
use wavelift_isa::Opcode::*;
use wavelift_lir::{Op, Value, Words};

use super::builder::{FloatBuilder, FloatOp};
use super::format::FloatFormat::{BFloat, Double, Half, Single};
use super::format::{Accuracy, class};

/// Newton's method up to its last step: `error * reciprocal + quotient` is the correctly rounded quotient.
struct Estimate {
    error: Words,
    reciprocal: Words,
    quotient: Words,
}

/// `a / b`
pub fn divide(floats: &mut FloatBuilder, a: &[Value], b: &[Value], accuracy: Accuracy) -> Words {
    if let Some(reciprocal) = exact_reciprocal(floats, b) {
        return floats.scale(a, reciprocal);
    }
    let is_reciprocal = *floats.constant(1.0) == *a;
    let is_one_instruction = is_reciprocal && accuracy.ulps >= 1.0 && !floats.keeps_denormals();
    match floats.format {
        Half if accuracy.is_approximate && floats.has_native_half(v_rcp_f16) => multiply_by_reciprocal(floats, a, b),
        Half | BFloat => {
            floats.widened(floats.working_format(), &[a, b], |wide, args| divide(wide, args[0], args[1], accuracy))
        }
        Single if accuracy.is_approximate || is_one_instruction => multiply_by_reciprocal(floats, a, b),
        Single if accuracy.ulps >= 2.5 => divide_mantissas(floats, a, b, multiply_by_reciprocal),
        // `divide_scaled` has denormal residuals, which this mode would lose. A quotient of mantissas has none.
        Single if floats.mode.denormals_32 != Denormals::KEEP => {
            let quotient = divide_mantissas(floats, a, b, |floats, a, b| {
                let Estimate { error, reciprocal, quotient } = estimate_quotient(floats, a, b);
                floats.fma(&error, &reciprocal, &quotient)
            });
            floats.apply(FloatOp::DivFixup, &[&quotient, b, a])
        }
        Single | Double => divide_scaled(floats, a, b),
    }
}

/// The reciprocal of a constant power of two, if both are normal.
fn exact_reciprocal(floats: &FloatBuilder, x: &[Value]) -> Option<f64> {
    let bits = floats.builder.as_u128(x)? as u64;
    let (number, least_normal) = match floats.format {
        Single => (f32::from_bits(bits as u32).into(), f32::MIN_POSITIVE.into()),
        Double => (f64::from_bits(bits), f64::MIN_POSITIVE),
        Half | BFloat => return None,
    };
    let is_power_of_two = number.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1;
    (is_power_of_two && (least_normal..=1.0 / least_normal).contains(&number.abs())).then(|| 1.0 / number)
}

fn multiply_by_reciprocal(floats: &mut FloatBuilder, a: &[Value], b: &[Value]) -> Words {
    let reciprocal = floats.apply(FloatOp::Rcp, &[b]);
    if *floats.constant(1.0) == *a { reciprocal } else { floats.mul(a, &reciprocal) }
}

/// The sequence that `v_div_scale`, `v_div_fmas` and `v_div_fixup` are made for.
fn divide_scaled(floats: &mut FloatBuilder, a: &[Value], b: &[Value]) -> Words {
    let (divisor, _) = div_scale(floats, b, b, a);
    let (numerator, mut is_scaled) = div_scale(floats, a, b, a);
    if floats.format == Double && floats.builder.processor.has(Feature::DivScaleMaskIsWrong) {
        let kept_numerator = floats.builder.equal(a[1], numerator[1]);
        let kept_divisor = floats.builder.equal(b[1], divisor[1]);
        is_scaled = floats.builder.xor(kept_numerator, kept_divisor);
    }
    let Estimate { error, reciprocal, quotient } = estimate_quotient(floats, &numerator, &divisor);
    let quotient = div_fmas(floats, &[&error, &reciprocal, &quotient, &[is_scaled]]);
    floats.apply(FloatOp::DivFixup, &[&quotient, b, a])
}

/// Scales `x`, which is the divisor or the numerator, to keep the division's steps in range. Also tells whether the
/// quotient must be scaled back.
pub fn div_scale(floats: &mut FloatBuilder, x: &[Value], divisor: &[Value], numerator: &[Value]) -> (Words, Value) {
    let opcode = if floats.format == Double { v_div_scale_f64 } else { v_div_scale_f32 };
    let results = floats.builder.push_for_results(Op::Machine(opcode), &[x, divisor, numerator].concat());
    (Words::from_slice(&results[..x.len()]), results[x.len()])
}

pub fn div_fmas(floats: &mut FloatBuilder, args: &[&[Value]]) -> Words {
    floats.machine(if floats.format == Double { v_div_fmas_f64 } else { v_div_fmas_f32 }, args)
}

/// Applies `divide` to the mantissas, which can neither overflow nor underflow, and subtracts the exponents.
fn divide_mantissas(
    floats: &mut FloatBuilder,
    a: &[Value],
    b: &[Value],
    divide: impl FnOnce(&mut FloatBuilder, &[Value], &[Value]) -> Words,
) -> Words {
    let numerator = floats.mantissa(a);
    let divisor = floats.mantissa(b);
    let quotient = divide(floats, &numerator, &divisor);
    let numerator_exponent = floats.exponent(a);
    let divisor_exponent = floats.exponent(b);
    let exponent = floats.builder.sub(numerator_exponent, divisor_exponent);
    floats.ldexp(&quotient, exponent)
}

fn estimate_quotient(floats: &mut FloatBuilder, a: &[Value], b: &[Value]) -> Estimate {
    let is_double = floats.format == Double;
    let one = floats.constant(1.0);
    let mut reciprocal = floats.apply(FloatOp::Rcp, &[b]);
    let rounds = if is_double { 2 } else { 1 };
    for _ in 0..rounds {
        let error = floats.residual(b, &reciprocal, &one);
        reciprocal = floats.fma(&error, &reciprocal, &reciprocal);
    }
    let mut quotient = floats.mul(a, &reciprocal);
    if !is_double {
        let error = floats.residual(b, &quotient, a);
        quotient = floats.fma(&error, &reciprocal, &quotient);
    }
    Estimate { error: floats.residual(b, &quotient, a), reciprocal, quotient }
}

/// The exact remainder, with the sign of `a`. Each iteration subtracts the largest `|b| * 2^k` that fits.
pub fn remainder(floats: &mut FloatBuilder, a: &[Value], b: &[Value]) -> Words {
    if floats.format.is_16_bit() {
        return floats.widened(floats.working_format(), &[a, b], |wide, args| remainder(wide, args[0], args[1]));
    }
    // A divisor that arithmetic flushes must compare as zero too, or the loop would make no progress.
    let divisor = floats.canonicalize(b);
    let start = floats.abs(a);
    let divisor = floats.abs(&divisor);
    let nan = floats.constant(f64::NAN);
    let is_finite = floats.is_of_class(a, class::FINITE);
    let has_divisor = floats.compare_with(Ogt, &divisor, 0.0);
    let is_defined = floats.builder.and(is_finite, has_divisor);
    let start = floats.select(is_defined, &start, &nan);
    let divisor_exponent = floats.exponent(&divisor);

    let FloatBuilder { format, mode, .. } = *floats;
    let rest = floats.builder.repeat(&start, |builder, rest| {
        let mut floats = FloatBuilder { builder, format, mode };
        let exponent = floats.exponent(rest);
        let gap = floats.builder.sub(exponent, divisor_exponent);
        let aligned = floats.ldexp(&divisor, gap);
        let overshoots = floats.compare(Ogt, &aligned, rest);
        let step_back = floats.builder.select(overshoots, 1, 0);
        let gap = floats.builder.sub(gap, step_back);
        let multiple = floats.ldexp(&divisor, gap);
        let reduced = floats.sub(rest, &multiple);
        let fits = floats.compare(Oge, rest, &divisor);
        rest.copy_from_slice(&floats.select(fits, &reduced, rest));
        floats.compare(Oge, rest, &divisor)
    });
    floats.copy_sign(&rest, a)
}
