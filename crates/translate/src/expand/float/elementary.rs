//! Logarithms, exponentials, powers, sine and cosine.
//!
//! But for `powi`, and base two in `f16`, all are computed in `f32`, for that format and the narrower ones. The
//! hardware's logarithm and exponential are good to one ulp and flush denormals in every mode, so those are scaled on
//! the way in and out.

use std::f64::consts;

use wavelift_ir::FloatPredicate::{Oeq, Ogt, Olt, Une};
use wavelift_isa::Opcode::{self, *};
use wavelift_lir::{Relation, Sign, Value, Words};

use super::builder::{FloatBuilder, FloatOp};
use super::divide::divide;
use super::format::FloatFormat::{Half, Single};
use super::format::{Accuracy, class};

/// The exponent of the least normal `f32`.
const MIN_EXPONENT: i32 = -126;
/// The power of two that makes every denormal `f32` normal.
const DENORMAL_SCALE: u32 = 32;

/// The base of a logarithm or an exponential.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Base {
    Two,
    E,
    Ten,
}

impl Base {
    fn log2(self) -> f64 {
        match self {
            Self::Two => 1.0,
            Self::E => consts::LOG2_E,
            Self::Ten => consts::LOG2_10,
        }
    }
}

pub fn log(floats: &mut FloatBuilder, base: Base, x: &[Value], accuracy: Accuracy) -> Words {
    if base == Base::Two && floats.has_native_half(v_log_f16) {
        return floats.machine(v_log_f16, &[x]);
    }
    let format = floats.format;
    let log2 = log2_as_single(floats, x, accuracy);
    let mut single = floats.in_format(Single);
    let log = change_base(&mut single, &log2, base, accuracy);
    single.convert(&log, format)
}

/// Whether an operand or a result can be a denormal `f32` that must not be lost.
fn needs_scaling(floats: &FloatBuilder, accuracy: Accuracy) -> bool {
    floats.format != Half && floats.keeps_denormals() && !accuracy.is_approximate
}

/// `x` as an `f32`, scaled up into the normal range if it is below it. Also tells whether it was.
fn normal_single(floats: &mut FloatBuilder, x: &[Value]) -> (Words, Value) {
    let format = floats.working_format();
    let x = floats.convert(x, format);
    let mut wide = floats.in_format(format);
    let (scaled, was_small) = wide.scale_up_if_small(&x, MIN_EXPONENT, DENORMAL_SCALE);
    (wide.convert(&scaled, Single), was_small)
}

fn log2_as_single(floats: &mut FloatBuilder, x: &[Value], accuracy: Accuracy) -> Words {
    if !needs_scaling(floats, accuracy) {
        let x = floats.convert(x, Single);
        return floats.in_format(Single).machine(v_log_f32, &[&x]);
    }
    let (scaled, was_small) = normal_single(floats, x);
    let mut single = floats.in_format(Single);
    let log2 = single.machine(v_log_f32, &[&scaled]);
    let excess = single.select_constant(was_small, DENORMAL_SCALE.into(), 0.0);
    single.sub(&log2, &excess)
}

fn change_base(floats: &mut FloatBuilder, log2: &[Value], base: Base, accuracy: Accuracy) -> Words {
    if base == Base::Two {
        return Words::from_slice(log2);
    }
    if accuracy.is_approximate {
        return floats.scale(log2, 1.0 / base.log2());
    }
    let (product, error) = exact_product(floats, log2, 1.0 / base.log2());
    let sum = floats.add(&product, &error);
    let is_finite = floats.is_of_class(log2, class::FINITE);
    floats.select(is_finite, &sum, log2)
}

/// `x * factor` as a sum of two `f32`s, the second of which is the first one's error.
fn exact_product(floats: &mut FloatBuilder, x: &[Value], factor: f64) -> (Words, Words) {
    let head = floats.constant(factor);
    let tail = floats.constant(factor - f64::from(factor as f32));
    let product = floats.mul(x, &head);
    let negated = floats.negate(&product);
    let error = floats.fma(x, &head, &negated);
    (product, floats.fma(x, &tail, &error))
}

pub fn exp(floats: &mut FloatBuilder, base: Base, x: &[Value], accuracy: Accuracy) -> Words {
    if base == Base::Two && floats.has_native_half(v_exp_f16) {
        return floats.machine(v_exp_f16, &[x]);
    }
    let x = floats.convert(x, Single);
    let mut single = floats.in_format(Single);
    if base == Base::Two || accuracy.is_approximate {
        let power = if base == Base::Two { x } else { single.scale(&x, base.log2()) };
        return exp2_of_single(floats, &power, accuracy);
    }
    // Beyond these bounds the result is zero or infinite anyway, and the split below would not be exact.
    let low = single.constant(-128.0);
    let high = single.constant(128.0);
    let is_low = single.compare(Olt, &x, &low);
    let is_high = single.compare(Ogt, &x, &high);
    let x = single.select(is_low, &low, &x);
    let x = single.select(is_high, &high, &x);
    let (power, error) = exact_product(&mut single, &x, base.log2());
    let whole = single.apply(FloatOp::RoundEven, &[&power]);
    let fraction = single.sub(&power, &whole);
    let fraction = single.add(&fraction, &error);
    let result = single.machine(v_exp_f32, &[&fraction]);
    let exponent = floats.builder.machine(v_cvt_i32_f32, &whole);
    ldexp_of_single(floats, &result, exponent)
}

fn exp2_of_single(floats: &mut FloatBuilder, power: &[Value], accuracy: Accuracy) -> Words {
    const SCALE: i32 = 64;
    let format = floats.format;
    let needs_scaling = needs_scaling(floats, accuracy);
    let mut single = floats.in_format(Single);
    if !needs_scaling {
        let result = single.machine(v_exp_f32, &[power]);
        return single.convert(&result, format);
    }
    let is_small = single.compare_with(Olt, power, MIN_EXPONENT.into());
    let offset = single.select_constant(is_small, SCALE.into(), 0.0);
    let power = single.add(power, &offset);
    let result = single.machine(v_exp_f32, &[&power]);
    let exponent = floats.builder.select(is_small, -SCALE as u32, 0);
    ldexp_of_single(floats, &result, exponent)
}

/// The `f32` `x` times `2^exponent`, in this format.
fn ldexp_of_single(floats: &mut FloatBuilder, x: &[Value], exponent: Value) -> Words {
    let format = floats.format;
    let working = floats.working_format();
    let x = floats.in_format(Single).convert(x, working);
    let mut wide = floats.in_format(working);
    let scaled = wide.ldexp(&x, exponent);
    wide.convert(&scaled, format)
}

/// `opcode` is `v_sin_f32` or `v_cos_f32`, which take whole turns.
pub fn sin_or_cos(floats: &mut FloatBuilder, opcode: Opcode, x: &[Value]) -> Words {
    floats.widened(Single, &[x], |single, x| {
        let turns = single.scale(x[0], 1.0 / consts::TAU);
        let whole = single.apply(FloatOp::RoundEven, &[&turns]);
        let turn = single.sub(&turns, &whole);
        single.machine(opcode, &[&turn])
    })
}

/// `exp2(y * log2 |x|)`, with C's signs and special cases.
pub fn pow(floats: &mut FloatBuilder, x: &[Value], y: &[Value], accuracy: Accuracy) -> Words {
    let magnitude = floats.abs(x);
    let log = log2_as_single(floats, &magnitude, accuracy);
    let y = exponent_as_single(floats, y);
    let mut single = floats.in_format(Single);
    // This product is zero if either factor is, which makes 1 of `1^y` and of `x^0`.
    let power = single.machine(v_mul_legacy_f32, &[&y, &log]);
    let is_odd = is_odd_integer(&mut single, &y);
    let whole = single.apply(FloatOp::Trunc, &[&y]);
    // True of NaN too, which the product has hidden if `x` is -1.
    let is_no_integer = single.compare(Une, &whole, &y);

    let result = exp2_of_single(floats, &power, accuracy);
    let signed = floats.copy_sign(&result, x);
    let result = floats.select(is_odd, &signed, &result);
    let is_negative = floats.compare_with(Olt, x, 0.0);
    let is_finite = floats.is_of_class(x, class::FINITE);
    let is_undefined = floats.builder.and(is_no_integer, is_negative);
    let is_undefined = floats.builder.and(is_undefined, is_finite);
    let nan = floats.constant(f64::NAN);
    floats.select(is_undefined, &nan, &result)
}

/// The exponent of `pow` as an `f32`. A denormal `bfloat` that `f32` would take for zero is scaled up, which does no
/// harm: all tiny exponents of one sign give the same result.
fn exponent_as_single(floats: &mut FloatBuilder, y: &[Value]) -> Words {
    if floats.working_format() == Single {
        return floats.convert(y, Single);
    }
    let magnitude = floats.abs(y);
    let (scaled, _) = normal_single(floats, &magnitude);
    let sign = floats.builder.shl(y[0], 16);
    floats.in_format(Single).copy_sign(&scaled, &[sign])
}

fn is_odd_integer(floats: &mut FloatBuilder, x: &[Value]) -> Value {
    // The fraction of a negative number is a difference, which could round to a half.
    let magnitude = floats.abs(x);
    let halved = floats.scale(&magnitude, 0.5);
    let fraction = floats.apply(FloatOp::Fract, &[&halved]);
    floats.compare_with(Oeq, &fraction, 0.5)
}

/// `x^n` by repeated squaring, in any format. `n` is sign-extended to whole words. A 16-bit result is rounded only at
/// the end.
pub fn powi(floats: &mut FloatBuilder, x: &[Value], n: &[Value]) -> Words {
    if floats.format.is_16_bit() {
        return floats.widened(floats.working_format(), &[x], |wide, x| powi(wide, x[0], n));
    }
    let format = floats.format;
    let mode = floats.mode;
    let one = floats.constant(1.0);
    let (count, _) = floats.builder.magnitude(n);
    let zero = floats.builder.constant_words(0, n.len());
    let end = floats.builder.repeat(&[&count, x, &one].concat(), |builder, state| {
        let (count, rest) = state.split_at_mut(n.len());
        let (square, product) = rest.split_at_mut(format.dwords());
        let bit = builder.and(count[0], 1);
        let is_set = builder.unequal(bit, 0);
        count.copy_from_slice(&builder.shift_down_by(Sign::Unsigned, count, 1));
        let mut floats = FloatBuilder { builder, format, mode };
        let multiplied = floats.mul(product, square);
        product.copy_from_slice(&floats.select(is_set, &multiplied, product));
        square.copy_from_slice(&floats.mul(square, square));
        builder.compare_words(Relation::Unequal, count, &zero)
    });
    let product = &end[n.len() + format.dwords()..];
    let inverse = divide(floats, &one, product, Accuracy::default());
    let is_negative = floats.builder.compare(Relation::Less(Sign::Signed), n[n.len() - 1], 0);
    floats.select(is_negative, &inverse, product)
}
