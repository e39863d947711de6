//! Binary operations, comparisons and casts.

use cranelift_entity::EntityRef;
use smallvec::smallvec;
use wavelift_ir::{self as ir, BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Intrinsic, Operand, Type};

use super::Translator;
use crate::Error;
use crate::expand::{Accuracy, Float, Words};
use wavelift_lir::Sign::{Signed, Unsigned};
use wavelift_lir::{Op, Relation, Sign, Value};

fn relation(predicate: IntPredicate) -> Relation {
    match predicate {
        IntPredicate::Eq => Relation::Equal,
        IntPredicate::Ne => Relation::Unequal,
        IntPredicate::Ugt => Relation::Greater(Unsigned),
        IntPredicate::Uge => Relation::AtLeast(Unsigned),
        IntPredicate::Ult => Relation::Less(Unsigned),
        IntPredicate::Ule => Relation::AtMost(Unsigned),
        IntPredicate::Sgt => Relation::Greater(Signed),
        IntPredicate::Sge => Relation::AtLeast(Signed),
        IntPredicate::Slt => Relation::Less(Signed),
        IntPredicate::Sle => Relation::AtMost(Signed),
    }
}

impl Translator<'_> {
    /// The format of a float or a vector of them.
    pub(super) fn format(&self, ty: Type) -> Float {
        match self.module.types.scalar(ty) {
            Type::HALF => Float::Half,
            Type::BFLOAT => Float::Brain,
            Type::DOUBLE => Float::Double,
            _ => Float::Single,
        }
    }

    #[inline]
    pub(super) fn accuracy(&self, inst: ir::Inst) -> Accuracy {
        let function = self.frame.function;
        Accuracy {
            ulps: function.max_ulps(inst).unwrap_or(0.0),
            is_approximate: function[inst].flags.contains(Flags::AFN),
        }
    }

    /// The commonest instructions that give an `i32`, by a shorter way than the general one.
    #[inline]
    pub(super) fn plain_dword(&mut self, op: &ir::Op) -> Option<Value> {
        let (op, lhs, rhs) = match *op {
            ir::Op::Binary { op, lhs, rhs } => (op, lhs, rhs),
            ir::Op::Intrinsic { intrinsic: Intrinsic::Fshl, args, .. } => {
                let &[high, low, amount] = &self.frame.function[args] else { return None };
                let by = self.module.as_int(amount).filter(|by| (1..32).contains(by))?;
                let args = [self.dword(high)?, self.dword(low)?, self.builder.constant(32 - by as u32)];
                return Some(self.builder.op(Op::FunnelRight, &args));
            }
            _ => return None,
        };
        let op = match op {
            BinaryOp::Add => Op::Add,
            BinaryOp::Sub => Op::Sub,
            BinaryOp::Mul => Op::Mul,
            BinaryOp::And => Op::And,
            BinaryOp::Or => Op::Or,
            BinaryOp::Xor => Op::Xor,
            BinaryOp::Shl => Op::Shl,
            BinaryOp::LShr => Op::Shr(Unsigned),
            BinaryOp::AShr => Op::Shr(Signed),
            _ => return None,
        };
        let args = [self.dword(lhs)?, self.dword(rhs)?];
        Some(self.builder.op(op, &args))
    }

    #[inline]
    fn dword(&mut self, operand: Operand) -> Option<Value> {
        match operand {
            Operand::Value(value) => Some(self.words[self.frame.values[value.index()].start as usize]),
            Operand::Const(_) => self.module.as_int(operand).map(|bits| self.builder.constant(bits as u32)),
        }
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        ty: Type,
        args: [&[Value]; 2],
        accuracy: Accuracy,
    ) -> Result<Words, Error> {
        let (width, format) = (self.width(ty), self.format(ty));
        self.each_lane(self.lane_count(ty), &args, |this, args| {
            let (a, b) = (args[0], args[1]);
            Ok(match op {
                BinaryOp::FAdd => this.floats(format).add(a, b),
                BinaryOp::FSub => this.floats(format).sub(a, b),
                BinaryOp::FMul => this.floats(format).mul(a, b),
                BinaryOp::FDiv => this.floats(format).divide(a, b, accuracy),
                BinaryOp::FRem => this.floats(format).remainder(a, b),
                _ => this.integer_binary(op, a, b, width),
            })
        })
    }

    #[inline]
    pub(super) fn integer_binary(&mut self, op: BinaryOp, a: &[Value], b: &[Value], width: u32) -> Words {
        let builder = &mut self.builder;
        match (op, width) {
            (BinaryOp::And, _) | (BinaryOp::Mul, 1) => builder.bitwise(Op::And, a, b),
            (BinaryOp::Or, _) => builder.bitwise(Op::Or, a, b),
            (BinaryOp::Xor, _) | (BinaryOp::Add | BinaryOp::Sub, 1) => builder.bitwise(Op::Xor, a, b),
            // With one bit, the only defined shift is by 0 and the only defined division by 1.
            (BinaryOp::URem | BinaryOp::SRem, 1) => smallvec![Value::FALSE],
            (_, 1) => Words::from_slice(a),
            (BinaryOp::Add, _) => builder.add_words(a, b),
            (BinaryOp::Sub, _) => builder.sub_words(a, b),
            (BinaryOp::Mul, ..=24) => smallvec![builder.op(Op::ShortMul, &[a[0], b[0]])],
            (BinaryOp::Mul, _) => builder.mul_words(a, b),
            (BinaryOp::UDiv, _) => builder.divide(Unsigned, a, b, width).quotient,
            (BinaryOp::SDiv, _) => builder.divide(Signed, a, b, width).quotient,
            (BinaryOp::URem, _) => builder.divide(Unsigned, a, b, width).remainder,
            (BinaryOp::SRem, _) => builder.divide(Signed, a, b, width).remainder,
            _ => {
                let amount = builder.extend(Unsigned, b[0], width);
                if op == BinaryOp::Shl {
                    return builder.shift_left(a, amount);
                }
                let sign = if op == BinaryOp::AShr { Signed } else { Unsigned };
                let extended = builder.normalise(sign, a, width);
                builder.shift_down(sign, &extended, amount)
            }
        }
    }

    pub(super) fn negate(&mut self, value: Operand) -> Result<Words, Error> {
        let (ty, words) = (self.type_of(value), self.get(value)?);
        let format = self.format(ty);
        self.each_lane(self.lane_count(ty), &[&words], |this, args| Ok(this.floats(format).negate(args[0])))
    }

    pub(super) fn compare_integers(
        &mut self,
        predicate: IntPredicate,
        lhs: Operand,
        rhs: Operand,
    ) -> Result<Words, Error> {
        let (ty, a, b) = (self.type_of(lhs), self.get(lhs)?, self.get(rhs)?);
        let (a, b, width) = (self.as_integers(&a), self.as_integers(&b), self.width(ty));
        self.each_lane(self.lane_count(ty), &[&a, &b], |this, args| {
            Ok(smallvec![this.builder.compare_integers(relation(predicate), args[0], args[1], width)])
        })
    }

    pub(super) fn compare_floats(
        &mut self,
        predicate: FloatPredicate,
        lhs: Operand,
        rhs: Operand,
    ) -> Result<Words, Error> {
        let (ty, a, b) = (self.type_of(lhs), self.get(lhs)?, self.get(rhs)?);
        let format = self.format(ty);
        self.each_lane(self.lane_count(ty), &[&a, &b], |this, args| {
            Ok(smallvec![this.floats(format).compare(predicate, args[0], args[1])])
        })
    }

    /// Extends or truncates an integer, either width of which may be 1.
    pub(super) fn resize(&mut self, sign: Sign, words: &[Value], from: u32, to: u32) -> Words {
        let count = to.div_ceil(32) as usize;
        let resized = match from {
            1 => {
                let word = self.builder.select(words[0], if sign == Signed { u32::MAX } else { 1 }, 0);
                self.builder.resize(sign, &[word], 32, count)
            }
            _ if to <= from => Words::from_slice(&words[..count]),
            _ => self.builder.resize(sign, words, from, count),
        };
        self.of_integers(resized, to)
    }

    pub(super) fn cast(&mut self, op: CastOp, value: Operand, to: Type) -> Result<Words, Error> {
        let (from, words) = (self.type_of(value), self.get(value)?);
        let (from_width, to_width) = (self.width(from), self.width(to));
        if op == CastOp::Bitcast {
            if from_width == to_width {
                return Ok(words);
            }
            let packed = self.pack(&words, from);
            return Ok(self.unpack(&packed, to));
        }
        let (from_format, to_format) = (self.format(from), self.format(to));
        let sign = if matches!(op, CastOp::SExt | CastOp::FpToSi | CastOp::SiToFp) { Signed } else { Unsigned };
        self.each_lane(self.lane_count(to), &[&words], |this, args| {
            Ok(match op {
                CastOp::AddrSpaceCast => this.cast_pointer(args[0], from, to)?,
                CastOp::FpTrunc | CastOp::FpExt => this.floats(from_format).convert(args[0], to_format),
                CastOp::FpToUi | CastOp::FpToSi => {
                    let integer = this.floats(from_format).truncate_to_integer(sign, args[0], to_width);
                    this.of_integers(integer, to_width)
                }
                CastOp::UiToFp | CastOp::SiToFp if from_width == 1 => {
                    this.floats(to_format).select_constant(args[0][0], if sign == Signed { -1.0 } else { 1.0 }, 0.0)
                }
                CastOp::UiToFp | CastOp::SiToFp => this.floats(to_format).of_integer(sign, args[0], from_width),
                _ => this.resize(sign, args[0], from_width, to_width),
            })
        })
    }
}
