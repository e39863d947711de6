//! Float division, remainder and square root.
//!
//! The hardware's `f32` reciprocal and root are good to one ulp and flush denormals in every mode. Its `f64`
//! reciprocal and inverse root are good to about half the bits.

use wavelift_abi::Denormals;
use wavelift_ir::FloatPredicate::{Oge, Ogt, Ole, Olt};
use wavelift_isa::Feature;
use wavelift_isa::Opcode::*;

use super::float::class;
use super::{Accuracy, Float, FloatOp, Floats, Words};
use wavelift_lir::{Op, Value};

impl Floats<'_, '_> {
    pub fn divide(&mut self, a: &[Value], b: &[Value], accuracy: Accuracy) -> Words {
        let is_reciprocal = *self.constant(1.0) == *a;
        match self.format {
            Float::Half | Float::Brain => {
                self.widened(self.working_format(), &[a, b], |wide, args| wide.divide(args[0], args[1], accuracy))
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
            return self.widened(self.working_format(), &[a, b], |wide, args| wide.remainder(args[0], args[1]));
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
    pub(super) fn lifted(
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
                return self.widened(self.working_format(), &[x], |wide, x| wide.sqrt(x[0], accuracy));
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
}
