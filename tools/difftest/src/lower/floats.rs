//! Operations on floats and vectors of them. Only those whose results IEEE 754 fixes are used.
//!
//! A float may be any NaN, so it passes through `without_nans` before its bits can be seen.

use wavelift_ir::{BinaryOp, CastOp, FloatPredicate, Intrinsic, Operand, Type};

use super::Lowerer;
use super::types::float_bits;

/// The bits of `llvm.is.fpclass` for signalling and quiet NaNs.
const NAN_CLASSES: u128 = 3;

impl Lowerer<'_, '_> {
    fn float(&mut self, ty: Type, value: f64) -> Operand {
        self.number(ty, float_bits(value, self.width(ty)))
    }

    fn replace_nans(&mut self, value: Operand, replacement: f64) -> Operand {
        let replacement = self.float(self.builder.type_of(value), replacement);
        let is_nan = self.builder.fcmp(FloatPredicate::Uno, value, value);
        self.builder.select(is_nan, replacement, value)
    }

    /// Integers pass unchanged.
    pub(super) fn without_nans(&mut self, value: Operand) -> Operand {
        if self.is_floats(self.builder.type_of(value)) { self.replace_nans(value, -77.0) } else { value }
    }

    /// Replaces a value that is not strictly between the bounds, or a NaN, by zero.
    fn between(&mut self, value: Operand, low: f64, high: f64) -> Operand {
        let ty = self.builder.type_of(value);
        let low = self.float(ty, low);
        let high = self.float(ty, high);
        let zero = self.float(ty, 0.0);
        let above = self.builder.fcmp(FloatPredicate::Ogt, value, low);
        let below = self.builder.fcmp(FloatPredicate::Olt, value, high);
        let inside = self.builder.binary(BinaryOp::And, above, below);
        self.builder.select(inside, value, zero)
    }

    /// Adding zero turns both zeros into the positive one.
    fn without_zero_sign(&mut self, value: Operand) -> Operand {
        let zero = self.float(self.builder.type_of(value), 0.0);
        self.builder.binary(BinaryOp::FAdd, value, zero)
    }

    pub(super) fn float_operation(&mut self, ty: Type, depth: u32) -> Operand {
        use BinaryOp::*;
        use Intrinsic::*;
        let a = self.expression(ty, depth);
        let (intrinsic, args) = match self.rng.u8(..100) {
            0..7 => return self.builder.fneg(a),
            7..14 => (Fabs, vec![a]),
            14..26 => {
                (self.pick(&[Sqrt, Floor, Ceil, Trunc, Rint, NearbyInt, Round, RoundEven, Canonicalize]), vec![a])
            }
            26..34 => (Fma, vec![a, self.expression(ty, depth), self.expression(ty, depth)]),
            34..38 => {
                let sign = self.expression(ty, depth);
                (CopySign, vec![a, self.without_nans(sign)])
            }
            38..41 => (self.pick(&[Minimum, Maximum]), vec![a, self.expression(ty, depth)]),
            41..48 => {
                // What a signalling NaN gives here is left open.
                let args = [a, self.expression(ty, depth)].map(|value| self.replace_nans(value, f64::NAN));
                let intrinsic = self.pick(&[MinNum, MaxNum]);
                let result = self.builder.intrinsic(intrinsic, &args, ty);
                return self.without_zero_sign(result);
            }
            48..51 => {
                let exponents = self.ints_like(ty, 32);
                let exponent = self.expression(exponents, depth);
                let shift = self.pick(&[0, 20, 24, 28]);
                (Ldexp, vec![a, self.with_number(AShr, exponent, shift)])
            }
            51..53 => return self.split_exponent(a, 0),
            _ => {
                let op = self.pick(&[FAdd, FAdd, FSub, FMul, FMul, FDiv]);
                let b = self.expression(ty, depth);
                return self.builder.binary(op, a, b);
            }
        };
        self.builder.intrinsic(intrinsic, &args, ty)
    }

    /// The fraction (field 0) or the exponent (field 1), which is defined only for finite values.
    fn split_exponent(&mut self, value: Operand, field: u32) -> Operand {
        let ty = self.builder.type_of(value);
        let finite = self.between(value, f64::NEG_INFINITY, f64::INFINITY);
        let exponents = self.ints_like(ty, 32);
        let result = self.types().structure(&[ty, exponents], false);
        let pair = self.builder.intrinsic(Intrinsic::Frexp, &[finite], result);
        self.builder.extract_value(pair, &[field])
    }

    pub(super) fn float_test(&mut self, ty: Type, depth: u32) -> Operand {
        let a = self.expression(ty, depth);
        if self.chance(15) {
            let classes = self.rng.u128(..1024) & !NAN_CLASSES | self.pick(&[0, NAN_CLASSES]);
            let classes = self.number(Type::I32, classes);
            let result = self.ints_like(ty, 1);
            return self.builder.intrinsic(Intrinsic::IsFpClass, &[a, classes], result);
        }
        let predicate = self.pick(FloatPredicate::ALL);
        let b = self.expression(ty, depth);
        self.builder.fcmp(predicate, a, b)
    }

    pub(super) fn float_reduction(&mut self, vector: Operand, depth: u32) -> Operand {
        let element = self.builder.module.types.scalar(self.builder.type_of(vector));
        if self.chance(60) {
            let intrinsic = self.pick(&[Intrinsic::ReduceFAdd, Intrinsic::ReduceFMul]);
            let start = self.expression(element, depth);
            return self.builder.intrinsic(intrinsic, &[start, vector], element);
        }
        let intrinsic = self.pick(&[Intrinsic::ReduceFMin, Intrinsic::ReduceFMax]);
        let vector = self.without_nans(vector);
        let result = self.builder.intrinsic(intrinsic, &[vector], element);
        self.without_zero_sign(result)
    }

    /// Converts between two different types of one shape, at least one of them floats.
    pub(super) fn convert_float(&mut self, value: Operand, to: Type) -> Operand {
        let from = self.builder.type_of(value);
        let signed = self.rng.bool();
        match (self.is_floats(from), self.is_floats(to)) {
            (true, true) => {
                let op = if self.width(from) < self.width(to) { CastOp::FpExt } else { CastOp::FpTrunc };
                self.builder.cast(op, value, to)
            }
            (true, false) => {
                // LLVM 22 converts to `i1` by testing for equality, so it gets 1.5 wrong.
                let bits = if self.width(to) == 1 { 8 } else { self.width(to).min(64) };
                let ints = self.float_to_int(value, bits, signed);
                self.resize(ints, to, signed)
            }
            (false, _) => {
                let narrow = self.ints_like(from, self.width(from).min(64));
                let value = self.resize(value, narrow, signed);
                self.builder.cast(if signed { CastOp::SiToFp } else { CastOp::UiToFp }, value, to)
            }
        }
    }

    fn float_to_int(&mut self, value: Operand, bits: u32, signed: bool) -> Operand {
        let from = self.builder.type_of(value);
        let to = self.ints_like(from, bits);
        match self.rng.u8(..10) {
            0 => self.split_exponent(value, 1),
            1..3 => {
                self.builder.intrinsic(if signed { Intrinsic::FpToSiSat } else { Intrinsic::FpToUiSat }, &[value], to)
            }
            3..6 => {
                let high = f64::from(bits - u32::from(signed)).exp2();
                let value = self.between(value, if signed { -high } else { -1.0 }, high);
                self.builder.cast(if signed { CastOp::FpToSi } else { CastOp::FpToUi }, value, to)
            }
            _ => {
                let value = self.without_nans(value);
                let same_size = self.ints_like(from, self.width(from));
                self.builder.cast(CastOp::Bitcast, value, same_size)
            }
        }
    }
}
