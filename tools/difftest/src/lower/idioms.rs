//! Expressions that chance would seldom make, and that have instructions of their own: parts of registers, dot products
//! and multiply-adds.

use wavelift_ir::{BinaryOp, CastOp, Flags, Intrinsic, Operand, Type};
use wavelift_isa::Opcode;

use super::Lowerer;

/// Some bits of a 32-bit word.
struct BitField {
    width: u128,
    position: u128,
}

impl Lowerer<'_, '_> {
    /// An `i32` that is worked out from bytes and halves, or put together from them.
    pub(super) fn of_parts(&mut self, depth: u32) -> Operand {
        use BinaryOp::*;
        let words = self.expressions::<2>(Type::I32, depth);
        if self.chance(30) {
            return self.permutation(words);
        }
        let [a, b] = words.map(|word| if self.chance(75) { self.part(word) } else { word });
        let result = match self.rng.u8(..10) {
            0 => a,
            1 => {
                let intrinsic = self.pick(&[Intrinsic::SMin, Intrinsic::SMax, Intrinsic::UMin, Intrinsic::UMax]);
                self.builder.intrinsic(intrinsic, &[a, b], Type::I32)
            }
            2 => {
                let predicate = self.pick(wavelift_ir::IntPredicate::ALL);
                let holds = self.builder.icmp(predicate, a, b);
                self.builder.select(holds, a, words[1])
            }
            3 => {
                let op = self.pick(&[CastOp::UiToFp, CastOp::SiToFp]);
                let float = self.builder.cast(op, a, Type::FLOAT);
                self.builder.cast(CastOp::Bitcast, float, Type::I32)
            }
            4 => {
                let op = self.pick(&[Shl, LShr, AShr]);
                let amount = self.with_number(And, b, 31);
                self.builder.binary(op, a, amount)
            }
            _ => {
                let op = self.pick(&[Add, Sub, Mul, And, Or, Xor]);
                self.builder.binary(op, a, b)
            }
        };
        if self.chance(50) { result } else { self.insertion(result, words[0]) }
    }

    /// A byte or a half, which now and then is not aligned.
    fn field(&mut self) -> BitField {
        let width = self.pick(&[8, 8, 16]);
        let position =
            if self.chance(90) { width * self.rng.u128(..32 / width) } else { 4 * self.rng.u128(..=(32 - width) / 4) };
        BitField { width, position }
    }

    /// A byte or a half of a word, extended.
    fn part(&mut self, word: Operand) -> Operand {
        use BinaryOp::*;
        let BitField { width, position } = self.field();
        let signed = self.rng.bool();
        let narrow = self.types().int(width as u32);
        let shift = self.pick(&[LShr, AShr]);
        let part = match self.rng.u8(..4) {
            0 => {
                let at_top = self.with_number(Shl, word, 32 - width - position);
                return self.with_number(shift, at_top, 32 - width);
            }
            1 => {
                let at_bottom = self.with_number(shift, word, position);
                return self.with_number(And, at_bottom, (1 << width) - 1);
            }
            2 => {
                let vector_type = self.types().vector(narrow, 32 / width as u32);
                let vector = self.builder.cast(CastOp::Bitcast, word, vector_type);
                let index = self.number(Type::I32, position / width);
                self.builder.extract_element(vector, index)
            }
            _ => {
                let at_bottom = self.with_number(shift, word, position);
                self.resize(at_bottom, narrow, false)
            }
        };
        self.resize(part, Type::I32, signed)
    }

    /// The low bits of `value` in a field, with zeros or with `around` in the rest.
    fn insertion(&mut self, value: Operand, around: Operand) -> Operand {
        use BinaryOp::*;
        let BitField { width, position } = self.field();
        let mask = (1 << width) - 1;
        let placed = if self.rng.bool() {
            let low = self.with_number(And, value, mask);
            self.with_number(Shl, low, position)
        } else {
            let raised = self.with_number(Shl, value, position);
            self.with_number(And, raised, mask << position)
        };
        if self.chance(25) {
            return placed;
        }
        let kept = self.with_number(And, around, !(mask << position));
        let op = self.pick(&[Or, Or, Add, Xor]);
        self.builder.binary(op, kept, placed)
    }

    /// Parts of two words in any order, some of them overlapping or missing.
    fn permutation(&mut self, words: [Operand; 2]) -> Operand {
        let mut whole = self.pick(&words);
        for _ in 0..self.rng.u8(1..=4) {
            let word = self.pick(&words);
            let part = self.part(word);
            whole = self.insertion(part, whole);
        }
        whole
    }

    pub(super) fn integer_dot(&mut self, depth: u32) -> Operand {
        use Intrinsic::*;
        let has_halves = self.plan.hardware.processor.supports(Opcode::v_dot2_i32_i16);
        let intrinsic = self.pick(&[SDot2, UDot2, SDot4, UDot4, SDot8, UDot8][if has_halves { 0 } else { 2 }..]);
        let ty = if matches!(intrinsic, SDot2 | UDot2) { self.types().vector(Type::I16, 2) } else { Type::I32 };
        let [a, b] = self.expressions(ty, depth);
        let sum = self.expression(Type::I32, depth);
        let clamps = self.chance(25);
        let clamps = self.number(Type::I1, clamps.into());
        self.builder.intrinsic(intrinsic, &[a, b, sum, clamps], Type::I32)
    }

    /// `fdot2` leaves the order and rounding of its sums open. So the operands are small whole numbers, for which every
    /// sum is exact and none is a negative zero.
    pub(super) fn float_dot(&mut self, depth: u32) -> Operand {
        let pair = self.types().vector(Type::HALF, 2);
        let a = self.whole_number(pair, 10, depth);
        let b = self.whole_number(pair, 10, depth);
        let sum = self.whole_number(Type::FLOAT, 10, depth);
        let clamps = self.number(Type::I1, 0);
        self.builder.intrinsic(Intrinsic::FDot2, &[a, b, sum, clamps], Type::FLOAT)
    }

    /// Floats that hold signed integers of `bits` bits.
    pub(super) fn whole_number(&mut self, ty: Type, bits: u32, depth: u32) -> Operand {
        let ints = self.ints_like(ty, 32);
        let value = self.expression(ints, depth);
        let raised = self.with_number(BinaryOp::Shl, value, (32 - bits).into());
        let small = self.with_number(BinaryOp::AShr, raised, (32 - bits).into());
        self.builder.cast(CastOp::SiToFp, small, ty)
    }

    /// A product and a sum. Either the product is exact, so that fusing them changes nothing, or they must not be fused.
    pub(super) fn multiply_add(&mut self, ty: Type, depth: u32) -> Operand {
        let may_fuse = self.chance(75);
        let bits = if self.width(ty) == 16 { 6 } else { 12 };
        let mut factor = || if may_fuse { self.whole_number(ty, bits, depth) } else { self.expression(ty, depth) };
        let a = factor();
        let b = factor();
        let addend = self.expression(ty, depth);
        if may_fuse && self.chance(25) {
            return self.builder.intrinsic(Intrinsic::FMulAdd, &[a, b, addend], ty);
        }
        let product_flags = if may_fuse { Flags::CONTRACT } else { Flags::empty() };
        let product = self.builder.with_flags(product_flags).binary(BinaryOp::FMul, a, b);
        let product = if self.chance(20) { self.builder.fneg(product) } else { product };
        let op = self.pick(&[BinaryOp::FAdd, BinaryOp::FSub]);
        let [lhs, rhs] = self.pick(&[[product, addend], [addend, product]]);
        self.builder.with_flags(Flags::CONTRACT).binary(op, lhs, rhs)
    }
}
