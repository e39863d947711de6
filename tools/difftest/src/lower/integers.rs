//! Operations on integers and vectors of them, with operands kept where the result is defined.

use wavelift_ir::{BinaryOp, CastOp, Flags, IntPredicate, Intrinsic, Operand, Type};

use super::Lowerer;

use crate::Feature;

impl Lowerer<'_, '_> {
    pub(super) fn int_operation(&mut self, ty: Type, depth: u32) -> Operand {
        use BinaryOp::*;
        let bits = self.width(ty);
        match self.rng.u8(..100) {
            0..75 if bits == 1 && self.chance(85) => self.comparison(ty, depth),
            0..14 => {
                let op = self.pick(&[Shl, LShr, AShr]);
                let value = self.expression(ty, depth);
                let amount = self.shift_amount(ty, depth);
                self.builder.binary(op, value, amount)
            }
            14..23 if self.plan.has(Feature::Division) => self.division(ty, depth),
            23..30 if bits >= 4 => self.narrow_arithmetic(ty, depth),
            30..48 => self.int_intrinsic(ty, depth),
            48..51 => self.with_overflow(ty, depth, 0),
            _ => {
                let op = self.pick(&[Add, Add, Sub, Mul, And, Or, Xor, Xor]);
                let [a, b] = self.expressions(ty, depth);
                self.builder.binary(op, a, b)
            }
        }
    }

    /// An `i1`, or a vector of them.
    pub(super) fn comparison(&mut self, result: Type, depth: u32) -> Operand {
        let ty = self.random_type(|palette, rng, types| palette.shaped_like(rng, types, result));
        if self.is_floats(ty) {
            return self.float_test(ty, depth);
        }
        if self.chance(8) {
            return self.with_overflow(ty, depth, 1);
        }
        let predicate = self.pick(IntPredicate::ALL);
        let [mut a, mut b] = self.expressions(ty, depth);
        // Whole values are hardly ever equal.
        if self.chance(50) {
            a = self.with_number(BinaryOp::And, a, 3);
            b = self.with_number(BinaryOp::And, b, 3);
        }
        self.builder.icmp(predicate, a, b)
    }

    fn shift_amount(&mut self, ty: Type, depth: u32) -> Operand {
        let bits = self.width(ty).into();
        if bits == 1 || self.chance(50) {
            let amount = self.rng.u128(..bits);
            return self.number(ty, amount);
        }
        let amount = self.expression(ty, depth);
        self.reduce_below(amount, bits)
    }

    fn division(&mut self, ty: Type, depth: u32) -> Operand {
        use BinaryOp::*;
        let bits = self.width(ty);
        let op = if bits == 1 { self.pick(&[UDiv, URem]) } else { self.pick(&[UDiv, URem, SDiv, SRem]) };
        let dividend = self.expression(ty, depth);
        if bits > 8 && self.chance(35) {
            let magnitude = self.rng.i128(2..3 + (1 << self.rng.clone().u32(1..bits - 2)));
            let divisor = if self.chance(25) { -magnitude } else { magnitude };
            return self.with_number(op, dividend, divisor as u128);
        }
        let divisor = self.expression(ty, depth);
        let shift = self.rng.u128(0..bits.into());
        let divisor = self.with_number(if matches!(op, UDiv | URem) { LShr } else { AShr }, divisor, shift);
        let mut is_bad = self.compare_with(IntPredicate::Eq, divisor, 0);
        if matches!(op, SDiv | SRem) {
            let is_least = self.compare_with(IntPredicate::Eq, dividend, 1 << (bits - 1));
            let is_minus_one = self.compare_with(IntPredicate::Eq, divisor, u128::MAX);
            let overflows = self.builder.binary(And, is_least, is_minus_one);
            is_bad = self.builder.binary(Or, is_bad, overflows);
        }
        let one = self.number(ty, 1);
        let divisor = self.builder.select(is_bad, one, divisor);
        self.builder.binary(op, dividend, divisor)
    }

    /// Arithmetic on operands with known high bits, which invites narrower instructions and permits flags.
    fn narrow_arithmetic(&mut self, ty: Type, depth: u32) -> Operand {
        use BinaryOp::*;
        let bits = self.width(ty);
        let kept = self.pick(&[8, 16, 22, 23, 24, 25, 31, 32, bits / 2]).min(bits - 2);
        let [a, b] = self.expressions(ty, depth).map(|value| self.with_number(And, value, (1 << kept) - 1));
        let (op, flags, b) = match self.rng.u8(..6) {
            0 => (Add, Flags::NUW | Flags::NSW, b),
            1 => (Sub, Flags::NSW, b),
            2 => (Or, Flags::DISJOINT, self.with_number(Shl, b, kept.into())),
            3 if self.plan.has(Feature::Division) => {
                (self.pick(&[UDiv, URem, SDiv, SRem]), Flags::empty(), self.with_number(Or, b, 1))
            }
            4 => {
                let [a, b] = [a, b].map(|value| {
                    let raised = self.with_number(Shl, value, (bits - kept).into());
                    self.with_number(AShr, raised, (bits - kept).into())
                });
                return self.builder.binary(Mul, a, b);
            }
            _ => (Mul, if 2 * kept <= bits { Flags::NUW } else { Flags::empty() }, b),
        };
        self.builder.with_flags(flags).binary(op, a, b)
    }

    fn int_intrinsic(&mut self, ty: Type, depth: u32) -> Operand {
        use Intrinsic::*;
        let bits = self.width(ty);
        let a = self.expression(ty, depth);
        let (intrinsic, args) = match self.rng.u8(..16) {
            0..3 => (self.pick(&[Ctlz, Cttz, Abs]), vec![a, self.number(Type::I1, 0)]),
            3..5 => (self.pick(&[Ctpop, BitReverse]), vec![a]),
            5 if bits.is_multiple_of(16) => (Bswap, vec![a]),
            6 | 7 => {
                // LLVM 22 cannot reduce an amount modulo a width of 65 to 127 at run time.
                let amount = if self.chance(50) || (65..128).contains(&bits) {
                    self.random_constant(ty).into()
                } else {
                    self.expression(ty, depth)
                };
                let intrinsic = self.pick(&[Fshl, Fshr]);
                // With one value twice it is a rotation.
                let b = if self.chance(30) { a } else { self.expression(ty, depth) };
                (intrinsic, vec![a, b, amount])
            }
            8 if bits > 1 => (self.pick(&[SCmp, UCmp]), vec![a, self.expression(ty, depth)]),
            9 if bits > 1 && self.chance(50) => (self.pick(&[SShlSat, UShlSat]), vec![a, self.shift_amount(ty, depth)]),
            10 if ty == Type::I32 => {
                let offset = self.index_below(16, depth);
                (self.pick(&[Ubfe, Sbfe]), vec![a, offset, self.index_below(16, depth)])
            }
            11..13 => (self.pick(&[SAddSat, UAddSat, SSubSat, USubSat]), vec![a, self.expression(ty, depth)]),
            _ => (self.pick(&[SMin, SMax, UMin, UMax]), vec![a, self.expression(ty, depth)]),
        };
        self.builder.intrinsic(intrinsic, &args, ty)
    }

    /// The result (field 0) or the overflow bit (field 1) of checked arithmetic.
    fn with_overflow(&mut self, ty: Type, depth: u32, field: u32) -> Operand {
        use Intrinsic::*;
        let sums = [SAddWithOverflow, UAddWithOverflow, SSubWithOverflow, USubWithOverflow];
        let intrinsic =
            if self.chance(30) { self.pick(&[SMulWithOverflow, UMulWithOverflow]) } else { self.pick(&sums) };
        let args = self.expressions::<2>(ty, depth);
        let flags = self.ints_like(ty, 1);
        let result = self.types().structure(&[ty, flags], false);
        let pair = self.builder.intrinsic(intrinsic, &args, result);
        self.builder.extract_value(pair, &[field])
    }

    pub(super) fn int_reduction(&mut self, vector: Operand) -> Operand {
        use Intrinsic::*;
        let all =
            [ReduceAdd, ReduceMul, ReduceAnd, ReduceOr, ReduceXor, ReduceSMin, ReduceSMax, ReduceUMin, ReduceUMax];
        let intrinsic = self.pick(&all);
        let element = self.builder.module.types.scalar(self.builder.type_of(vector));
        self.builder.intrinsic(intrinsic, &[vector], element)
    }

    /// Widens integers to a width that is stored without padding.
    pub(super) fn whole_bytes(&mut self, value: Operand) -> Operand {
        let ty = self.builder.type_of(value);
        let bits = self.width(ty).next_power_of_two().max(8);
        if bits == self.width(ty) {
            return value;
        }
        let op = self.pick(&[CastOp::ZExt, CastOp::SExt]);
        let wide = self.ints_like(ty, bits);
        self.builder.cast(op, value, wide)
    }
}
