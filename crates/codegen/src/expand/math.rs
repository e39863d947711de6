//! Float division, remainder, square root, and the elementary functions.
//!
//! The hardware's `f32` reciprocal, root, logarithm and exponential are good to one ulp and flush denormals in every
//! mode. Its `f64` reciprocal and inverse root are good to about half the bits.

use std::f64::consts;

use wavelift_abi::Denormals;
use wavelift_ir::FloatPredicate::{Oge, Ogt, Ole, Olt};
use wavelift_isa::Feature;
use wavelift_isa::Opcode::{self, *};

use super::float::class;
use super::{Accuracy, Float, FloatOp, Floats, Words};
use crate::lir::{Op, Relation, Sign, Value};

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
    pub fn divide(&mut self, a: &[Value], b: &[Value], accuracy: Accuracy) -> Words {
        let is_reciprocal = *self.constant(1.0) == *a;
        match self.format {
            Float::Half | Float::Brain => {
                self.widened(Float::Single, &[a, b], |wide, args| wide.divide(args[0], args[1], accuracy))
            }
            Float::Single
                if accuracy.is_approximate || is_reciprocal && accuracy.ulps >= 1.0 && !self.keeps_denormals() =>
            {
                let reciprocal = self.apply(FloatOp::Rcp, &[b]);
                if is_reciprocal { reciprocal } else { self.mul(a, &reciprocal) }
            }
            Float::Single if accuracy.ulps >= 2.5 => self.divide_mantissas(a, b, |floats, a, b| {
                let reciprocal = floats.apply(FloatOp::Rcp, &[b]);
                floats.mul(a, &reciprocal)
            }),
            // The scaled sequence below has denormal residuals, which this mode would lose; that of mantissas has none.
            Float::Single if self.mode.denormals_32 != Denormals::KEEP => {
                let quotient = self.divide_mantissas(a, b, |floats, a, b| {
                    let [error, reciprocal, quotient] = floats.refine_quotient(a, b);
                    floats.fma(&error, &reciprocal, &quotient)
                });
                self.apply(FloatOp::DivFixup, &[&quotient, b, a])
            }
            Float::Single | Float::Double => {
                let ((divisor, _), (numerator, mut is_scaled)) = (self.div_scale(b, b, a), self.div_scale(a, b, a));
                if self.format == Float::Double && self.builder.processor.has(Feature::DivScaleMaskIsWrong) {
                    let kept = [(a, &numerator), (b, &divisor)].map(|(old, new)| self.builder.equal(old[1], new[1]));
                    is_scaled = self.builder.xor(kept[0], kept[1]);
                }
                let [error, reciprocal, quotient] = self.refine_quotient(&numerator, &divisor);
                let quotient = self.div_fmas(&[&error, &reciprocal, &quotient, &[is_scaled]]);
                self.apply(FloatOp::DivFixup, &[&quotient, b, a])
            }
        }
    }

    /// `x`, which is the divisor or the numerator, scaled to keep the division's steps in range.
    pub fn div_scale(&mut self, x: &[Value], divisor: &[Value], numerator: &[Value]) -> (Words, Value) {
        let opcode = if self.format == Float::Double { v_div_scale_f64 } else { v_div_scale_f32 };
        let inst = self.builder.push(Op::Machine(opcode), &[x, divisor, numerator].concat());
        let data = self.builder.function.insts[inst];
        (data.results().take(x.len()).collect(), data.result(x.len() as u32))
    }

    pub fn div_fmas(&mut self, args: &[&[Value]]) -> Words {
        self.machine(if self.format == Float::Double { v_div_fmas_f64 } else { v_div_fmas_f32 }, args)
    }

    fn divide_mantissas(
        &mut self,
        a: &[Value],
        b: &[Value],
        divide: impl FnOnce(&mut Self, &[Value], &[Value]) -> Words,
    ) -> Words {
        let (numerator, divisor) = (self.mantissa(a), self.mantissa(b));
        let quotient = divide(self, &numerator, &divisor);
        let exponents = [self.exponent(a), self.exponent(b)];
        let exponent = self.builder.sub(exponents[0], exponents[1]);
        self.ldexp(&quotient, exponent)
    }

    /// Newton's method up to its last step: `error * reciprocal + quotient` is the correctly rounded quotient.
    fn refine_quotient(&mut self, a: &[Value], b: &[Value]) -> [Words; 3] {
        let is_double = self.format == Float::Double;
        let one = self.constant(1.0);
        let mut reciprocal = self.apply(FloatOp::Rcp, &[b]);
        for _ in 0..1 + usize::from(is_double) {
            let error = self.residual(b, &reciprocal, &one);
            reciprocal = self.fma(&error, &reciprocal, &reciprocal);
        }
        let mut quotient = self.mul(a, &reciprocal);
        if !is_double {
            let error = self.residual(b, &quotient, a);
            quotient = self.fma(&error, &reciprocal, &quotient);
        }
        [self.residual(b, &quotient, a), reciprocal, quotient]
    }

    /// The exact remainder, with the sign of `a`. Each round subtracts the largest `|b| * 2^k` that fits.
    pub fn remainder(&mut self, a: &[Value], b: &[Value]) -> Words {
        if matches!(self.format, Float::Half | Float::Brain) {
            return self.widened(Float::Single, &[a, b], |wide, args| wide.remainder(args[0], args[1]));
        }
        // A divisor that arithmetic flushes must compare as zero too, or the loop would make no progress.
        let divisor = self.canonicalize(b);
        let (start, divisor, nan) = (self.abs(a), self.abs(&divisor), self.constant(f64::NAN));
        let (is_finite, divides) = (self.is_of_class(a, class::FINITE), self.compare_with(Ogt, &divisor, 0.0));
        let is_defined = self.builder.and(is_finite, divides);
        let start = self.select(is_defined, &start, &nan);
        let (format, mode, divisor_exponent) = (self.format, self.mode, self.exponent(&divisor));
        let rest = self.builder.repeat(&start, |builder, rest| {
            let mut floats = Floats { builder, format, mode };
            let exponent = floats.exponent(rest);
            let gap = floats.builder.sub(exponent, divisor_exponent);
            let aligned = floats.ldexp(&divisor, gap);
            let overshoots = floats.compare(Ogt, &aligned, rest);
            let step_back = floats.builder.select(overshoots, 1, 0);
            let gap = floats.builder.sub(gap, step_back);
            let multiple = floats.ldexp(&divisor, gap);
            let (less, fits) = (floats.sub(rest, &multiple), floats.compare(Oge, rest, &divisor));
            rest.copy_from_slice(&floats.select(fits, &less, rest));
            floats.compare(Oge, rest, &divisor)
        });
        self.copy_sign(&rest, a)
    }

    /// Applies `function` to `x`, multiplied first by `2^up` if it is below `2^threshold`. Also tells whether it was.
    fn lifted(
        &mut self,
        x: &[Value],
        (threshold, up): (i32, u32),
        function: impl FnOnce(&mut Self, &[Value]) -> Words,
    ) -> (Words, Value) {
        let is_small = self.compare_with(Olt, x, 2f64.powi(threshold));
        let exponent = self.builder.select(is_small, up, 0);
        let scaled = self.ldexp(x, exponent);
        (function(self, &scaled), is_small)
    }

    pub fn sqrt(&mut self, x: &[Value], accuracy: Accuracy) -> Words {
        let native = |floats: &mut Self, x: &[Value]| floats.apply(FloatOp::Sqrt, &[x]);
        let is_loose = accuracy.ulps >= 1.0;
        let (scaling, root): (_, fn(&mut Self, &[Value]) -> Words) = match self.format {
            Float::Half | Float::Brain => {
                return self.widened(Float::Single, &[x], |wide, x| wide.sqrt(x[0], accuracy));
            }
            Float::Single if accuracy.is_approximate || is_loose && !self.keeps_denormals() => return native(self, x),
            Float::Single if is_loose => ((-126, 32), native),
            // From here up the residuals are normal numbers, so they count in every mode.
            Float::Single => ((-64, 96), Self::rounded_root),
            Float::Double => ((-767, 256), Self::double_root),
        };
        let (root, was_small) = self.lifted(x, scaling, root);
        let exponent = self.builder.select(was_small, (scaling.1 / 2).wrapping_neg(), 0);
        self.ldexp(&root, exponent)
    }

    /// The hardware's root or one of its neighbours, whichever the residuals show to be nearest.
    fn rounded_root(&mut self, x: &[Value]) -> Words {
        let root = self.apply(FloatOp::Sqrt, &[x]);
        let (below, above) = ([self.builder.sub(root[0], 1)], [self.builder.add(root[0], 1)]);
        let (under, over) = (self.residual(&below, &root, x), self.residual(&above, &root, x));
        let (is_high, is_low) = (self.compare_with(Ole, &under, 0.0), self.compare_with(Ogt, &over, 0.0));
        let root = self.select(is_high, &below, &root);
        let root = self.select(is_low, &above, &root);
        self.keep_own_root(x, &root)
    }

    /// Goldschmidt's iteration on the root and half its reciprocal, then two corrections by the residual.
    fn double_root(&mut self, x: &[Value]) -> Words {
        let (inverse, half) = (self.apply(FloatOp::Rsq, &[x]), self.constant(0.5));
        let (root, half_inverse) = (self.mul(x, &inverse), self.mul(&inverse, &half));
        let error = self.residual(&half_inverse, &root, &half);
        let (mut root, half_inverse) = (self.fma(&root, &error, &root), self.fma(&half_inverse, &error, &half_inverse));
        for _ in 0..2 {
            let error = self.residual(&root, &root, x);
            root = self.fma(&error, &half_inverse, &root);
        }
        self.keep_own_root(x, &root)
    }

    fn keep_own_root(&mut self, x: &[Value], root: &[Value]) -> Words {
        let is_own_root = self.is_of_class(x, class::ZERO | class::POSITIVE_INFINITY);
        self.select(is_own_root, x, root)
    }

    /// `x * factor` as a sum of two floats, the second of which is the first one's error.
    fn exact_product(&mut self, x: &[Value], factor: f64) -> (Words, Words) {
        let (head, tail) = (self.constant(factor), self.constant(factor - f64::from(factor as f32)));
        let product = self.mul(x, &head);
        let negated = self.negate(&product);
        let error = self.fma(x, &head, &negated);
        (product, self.fma(x, &tail, &error))
    }

    /// For `f32` only, like the functions below.
    pub fn log(&mut self, base: Base, x: &[Value], accuracy: Accuracy) -> Words {
        let log = |floats: &mut Self, x: &[Value]| floats.machine(v_log_f32, &[x]);
        let log2 = if self.keeps_denormals() && !accuracy.is_approximate {
            let (log2, was_small) = self.lifted(x, (-126, 32), log);
            let excess = self.select_constant(was_small, 32.0, 0.0);
            self.sub(&log2, &excess)
        } else {
            log(self, x)
        };
        if base == Base::Two {
            return log2;
        } else if accuracy.is_approximate {
            return self.scale(&log2, 1.0 / base.log2());
        }
        let (product, error) = self.exact_product(&log2, 1.0 / base.log2());
        let (sum, is_finite) = (self.add(&product, &error), self.is_of_class(&log2, class::FINITE));
        self.select(is_finite, &sum, &log2)
    }

    pub fn exp(&mut self, base: Base, x: &[Value], accuracy: Accuracy) -> Words {
        if base == Base::Two || accuracy.is_approximate {
            let power = if base == Base::Two { Words::from_slice(x) } else { self.scale(x, base.log2()) };
            if !self.keeps_denormals() || accuracy.is_approximate {
                return self.machine(v_exp_f32, &[&power]);
            }
            let is_small = self.compare_with(Olt, &power, -126.0);
            let lift = self.select_constant(is_small, 64.0, 0.0);
            let power = self.add(&power, &lift);
            let (result, exponent) =
                (self.machine(v_exp_f32, &[&power]), self.builder.select(is_small, -64i32 as u32, 0));
            return self.ldexp(&result, exponent);
        }
        // Beyond these bounds the result is zero or infinite anyway, and the split below would not be exact.
        let (low, high) = (self.constant(-128.0), self.constant(128.0));
        let (is_low, is_high) = (self.compare(Olt, x, &low), self.compare(Ogt, x, &high));
        let x = self.select(is_low, &low, x);
        let x = self.select(is_high, &high, &x);
        let (power, error) = self.exact_product(&x, base.log2());
        let whole = self.apply(FloatOp::RoundEven, &[&power]);
        let fraction = self.sub(&power, &whole);
        let fraction = self.add(&fraction, &error);
        let (result, exponent) = (self.machine(v_exp_f32, &[&fraction]), self.builder.machine(v_cvt_i32_f32, &whole));
        self.ldexp(&result, exponent)
    }

    /// `opcode` is `v_sin_f32` or `v_cos_f32`, which take whole turns.
    pub fn circular(&mut self, opcode: Opcode, x: &[Value]) -> Words {
        let turns = self.scale(x, 1.0 / consts::TAU);
        let whole = self.apply(FloatOp::RoundEven, &[&turns]);
        let turn = self.sub(&turns, &whole);
        self.machine(opcode, &[&turn])
    }

    pub fn pow(&mut self, x: &[Value], y: &[Value], accuracy: Accuracy) -> Words {
        let magnitude = self.abs(x);
        let log = self.log(Base::Two, &magnitude, accuracy);
        // This product is zero if either factor is, which makes 1 of `1^y` and of `x^0`.
        let power = self.machine(v_mul_legacy_f32, &[y, &log]);
        let result = self.exp(Base::Two, &power, accuracy);
        let (whole, halved) = (self.apply(FloatOp::Trunc, &[y]), self.scale(y, 0.5));
        let parity = self.apply(FloatOp::Fract, &[&halved]);
        let is_odd = self.compare_with(wavelift_ir::FloatPredicate::Oeq, &parity, 0.5);
        let signed = self.copy_sign(&result, x);
        let result = self.select(is_odd, &signed, &result);
        let has_fraction = self.compare(wavelift_ir::FloatPredicate::One, &whole, y);
        let (is_negative, is_infinite) = (self.compare_with(Olt, x, 0.0), self.is_of_class(x, class::INFINITE));
        let is_finite = self.builder.not(is_infinite);
        let is_complex = self.builder.and(has_fraction, is_negative);
        let is_complex = self.builder.and(is_complex, is_finite);
        let nan = self.constant(f64::NAN);
        self.select(is_complex, &nan, &result)
    }

    /// `x^n` by repeated squaring, in any format.
    pub fn powi(&mut self, x: &[Value], n: Value) -> Words {
        let (format, mode, one) = (self.format, self.mode, self.constant(1.0));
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
