//! Logarithms, exponentials, powers, sine and cosine.
//!
//! But for `powi`, they are computed in `f32`, for that format and the narrower ones. The hardware's logarithm and
//! exponential are good to one ulp and flush denormals in every mode, so those are scaled on the way in and out.

use std::f64::consts;

use wavelift_ir::FloatPredicate::{Oeq, Ogt, Olt, Une};
use wavelift_isa::Opcode::{self, *};

use super::float::class;
use super::{Accuracy, Float, FloatOp, Floats, Words};
use wavelift_lir::{Relation, Sign, Value};

/// The exponent of the least normal `f32`.
const MIN_EXPONENT: i32 = -126;
/// The power of two that makes every denormal `f32` normal.
const DENORMAL_LIFT: u32 = 32;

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

impl Floats<'_, '_> {
    pub fn log(&mut self, base: Base, x: &[Value], accuracy: Accuracy) -> Words {
        let format = self.format;
        let log2 = self.log2_as_single(x, accuracy);
        let mut single = self.in_format(Float::Single);
        let log = single.change_base(&log2, base, accuracy);
        single.convert(&log, format)
    }

    /// Whether an operand or a result can be a denormal `f32` that must not be lost.
    fn needs_scaling(&self, accuracy: Accuracy) -> bool {
        self.format != Float::Half && self.keeps_denormals() && !accuracy.is_approximate
    }

    /// `x` as an `f32`, lifted into the normal range if it is below it. Also tells whether it was.
    fn lift_to_single(&mut self, x: &[Value]) -> (Words, Value) {
        let format = self.working_format();
        let wide = self.convert(x, format);
        self.in_format(format).lifted(&wide, (MIN_EXPONENT, DENORMAL_LIFT), |wide, x| wide.convert(x, Float::Single))
    }

    fn log2_as_single(&mut self, x: &[Value], accuracy: Accuracy) -> Words {
        if !self.needs_scaling(accuracy) {
            let x = self.convert(x, Float::Single);
            return self.in_format(Float::Single).machine(v_log_f32, &[&x]);
        }
        let (lifted, was_small) = self.lift_to_single(x);
        let mut single = self.in_format(Float::Single);
        let log2 = single.machine(v_log_f32, &[&lifted]);
        let excess = single.select_constant(was_small, DENORMAL_LIFT.into(), 0.0);
        single.sub(&log2, &excess)
    }

    fn change_base(&mut self, log2: &[Value], base: Base, accuracy: Accuracy) -> Words {
        if base == Base::Two {
            return Words::from_slice(log2);
        } else if accuracy.is_approximate {
            return self.scale(log2, 1.0 / base.log2());
        }
        let (product, error) = self.exact_product(log2, 1.0 / base.log2());
        let sum = self.add(&product, &error);
        let is_finite = self.is_of_class(log2, class::FINITE);
        self.select(is_finite, &sum, log2)
    }

    /// `x * factor` as a sum of two `f32`s, the second of which is the first one's error.
    fn exact_product(&mut self, x: &[Value], factor: f64) -> (Words, Words) {
        let head = self.constant(factor);
        let tail = self.constant(factor - f64::from(factor as f32));
        let product = self.mul(x, &head);
        let negated = self.negate(&product);
        let error = self.fma(x, &head, &negated);
        (product, self.fma(x, &tail, &error))
    }

    pub fn exp(&mut self, base: Base, x: &[Value], accuracy: Accuracy) -> Words {
        let x = self.convert(x, Float::Single);
        let mut single = self.in_format(Float::Single);
        if base == Base::Two || accuracy.is_approximate {
            let power = if base == Base::Two { x } else { single.scale(&x, base.log2()) };
            return self.exp2_of_single(&power, accuracy);
        }
        // Beyond these bounds the result is zero or infinite anyway, and the split below would not be exact.
        let low = single.constant(-128.0);
        let high = single.constant(128.0);
        let is_low = single.compare(Olt, &x, &low);
        let is_high = single.compare(Ogt, &x, &high);
        let x = single.select(is_low, &low, &x);
        let x = single.select(is_high, &high, &x);
        let (power, error) = single.exact_product(&x, base.log2());
        let whole = single.apply(FloatOp::RoundEven, &[&power]);
        let fraction = single.sub(&power, &whole);
        let fraction = single.add(&fraction, &error);
        let result = single.machine(v_exp_f32, &[&fraction]);
        let exponent = self.builder.machine(v_cvt_i32_f32, &whole);
        self.ldexp_of_single(&result, exponent)
    }

    fn exp2_of_single(&mut self, power: &[Value], accuracy: Accuracy) -> Words {
        const LIFT: i32 = 64;
        let format = self.format;
        let needs_scaling = self.needs_scaling(accuracy);
        let mut single = self.in_format(Float::Single);
        if !needs_scaling {
            let result = single.machine(v_exp_f32, &[power]);
            return single.convert(&result, format);
        }
        let is_small = single.compare_with(Olt, power, MIN_EXPONENT.into());
        let lift = single.select_constant(is_small, LIFT.into(), 0.0);
        let power = single.add(power, &lift);
        let result = single.machine(v_exp_f32, &[&power]);
        let exponent = self.builder.select(is_small, -LIFT as u32, 0);
        self.ldexp_of_single(&result, exponent)
    }

    /// The `f32` `x` times `2^exponent`, in this format.
    fn ldexp_of_single(&mut self, x: &[Value], exponent: Value) -> Words {
        let format = self.format;
        let working = self.working_format();
        let x = self.in_format(Float::Single).convert(x, working);
        let mut wide = self.in_format(working);
        let scaled = wide.ldexp(&x, exponent);
        wide.convert(&scaled, format)
    }

    /// `opcode` is `v_sin_f32` or `v_cos_f32`, which take whole turns.
    pub fn circular(&mut self, opcode: Opcode, x: &[Value]) -> Words {
        self.widened(Float::Single, &[x], |single, x| {
            let turns = single.scale(x[0], 1.0 / consts::TAU);
            let whole = single.apply(FloatOp::RoundEven, &[&turns]);
            let turn = single.sub(&turns, &whole);
            single.machine(opcode, &[&turn])
        })
    }

    /// `exp2(y * log2 |x|)`, with C's signs and special cases.
    pub fn pow(&mut self, x: &[Value], y: &[Value], accuracy: Accuracy) -> Words {
        let magnitude = self.abs(x);
        let log = self.log2_as_single(&magnitude, accuracy);
        let y = self.exponent_as_single(y);
        let mut single = self.in_format(Float::Single);
        // This product is zero if either factor is, which makes 1 of `1^y` and of `x^0`.
        let power = single.machine(v_mul_legacy_f32, &[&y, &log]);
        let is_odd = single.is_odd_integer(&y);
        let whole = single.apply(FloatOp::Trunc, &[&y]);
        // True of NaN too, which the product has hidden if `x` is -1.
        let is_no_integer = single.compare(Une, &whole, &y);

        let result = self.exp2_of_single(&power, accuracy);
        let signed = self.copy_sign(&result, x);
        let result = self.select(is_odd, &signed, &result);
        let is_negative = self.compare_with(Olt, x, 0.0);
        let is_finite = self.is_of_class(x, class::FINITE);
        let is_undefined = self.builder.and(is_no_integer, is_negative);
        let is_undefined = self.builder.and(is_undefined, is_finite);
        let nan = self.constant(f64::NAN);
        self.select(is_undefined, &nan, &result)
    }

    /// The exponent of `pow` as an `f32`. All tiny ones of a sign give one result, so a denormal can be lifted, and must
    /// be where `f32` would take it for zero.
    fn exponent_as_single(&mut self, y: &[Value]) -> Words {
        if self.working_format() == Float::Single {
            return self.convert(y, Float::Single);
        }
        let magnitude = self.abs(y);
        let (lifted, _) = self.lift_to_single(&magnitude);
        let sign = self.builder.shl(y[0], 16);
        self.in_format(Float::Single).copy_sign(&lifted, &[sign])
    }

    fn is_odd_integer(&mut self, x: &[Value]) -> Value {
        // The fraction of a negative number is a difference, which could round to a half.
        let magnitude = self.abs(x);
        let halved = self.scale(&magnitude, 0.5);
        let fraction = self.apply(FloatOp::Fract, &[&halved]);
        self.compare_with(Oeq, &fraction, 0.5)
    }

    /// `x^n` by repeated squaring, in any format. A 16-bit result is rounded only at the end.
    pub fn powi(&mut self, x: &[Value], n: Value) -> Words {
        if matches!(self.format, Float::Half | Float::Brain) {
            return self.widened(self.working_format(), &[x], |wide, x| wide.powi(x[0], n));
        }
        let format = self.format;
        let mode = self.mode;
        let one = self.constant(1.0);
        let (count, _) = self.builder.magnitude(&[n]);
        let end = self.builder.repeat(&[&count, x, &one].concat(), |builder, state| {
            let (count, floats) = state.split_at_mut(1);
            let (square, product) = floats.split_at_mut(format.dwords());
            let bit = builder.and(count[0], 1);
            let takes = builder.unequal(bit, 0);
            count[0] = builder.lshr(count[0], 1);
            let mut floats = Floats { builder, format, mode };
            let more = floats.mul(product, square);
            product.copy_from_slice(&floats.select(takes, &more, product));
            square.copy_from_slice(&floats.mul(square, square));
            builder.unequal(count[0], 0)
        });
        let product = &end[1 + format.dwords()..];
        let inverse = self.divide(&one, product, Accuracy::default());
        let is_negative = self.builder.compare(Relation::Less(Sign::Signed), n, 0);
        self.select(is_negative, &inverse, product)
    }
}
