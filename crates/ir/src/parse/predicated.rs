//! The `llvm.vp.*` and `llvm.experimental.constrained.*` intrinsics, which are other operations with more arguments.
//!
//! A predicated operation gives poison in the elements that are off, and no arithmetic traps here. So only memory
//! accesses, reductions and `vp.merge` need the mask.

use super::Parser;
use super::calls::Arguments;
use crate::{BinaryOp, CastOp, ConstKind, Family, FloatPredicate, IntPredicate, Intrinsic, List, Op, Operand, Type};

/// An operation that works element by element.
#[derive(Clone, Copy)]
pub(super) enum Plain {
    Binary(BinaryOp),
    Cast(CastOp),
    Negate,
    CompareIntegers,
    CompareFloats,
    Intrinsic(Intrinsic),
}

impl Plain {
    pub(super) fn of(name: &str) -> Option<Self> {
        let is_elementwise = |intrinsic: &Intrinsic| matches!(intrinsic.family(), Family::Float | Family::Integer);
        Some(match name {
            "fneg" => Self::Negate,
            "icmp" => Self::CompareIntegers,
            "fcmp" | "fcmps" => Self::CompareFloats,
            _ if let Some(op) = BinaryOp::from_keyword(name) => Self::Binary(op),
            _ if let Some(op) = CastOp::from_keyword(name) => Self::Cast(op),
            _ => Self::Intrinsic(Intrinsic::from_stem(name).filter(is_elementwise)?),
        })
    }
}

/// An operation whose last two arguments are a mask and the number of elements that take part.
#[derive(Clone, Copy)]
pub(super) enum Predicated {
    Plain(Plain),
    Access(Intrinsic),
    Reduction(Intrinsic),
    /// These two have their condition first, and no other mask.
    Select,
    Merge,
}

impl Predicated {
    /// `name` is what follows `llvm.vp.`.
    pub(super) fn of(name: &str) -> Option<Self> {
        Some(match name {
            "select" => Self::Select,
            "merge" => Self::Merge,
            "load" | "store" | "gather" | "scatter" => Self::Access(Intrinsic::from_stem(&format!("masked.{name}"))?),
            _ if name.starts_with("reduce.") => Self::Reduction(Intrinsic::from_stem(&format!("vector.{name}"))?),
            _ => Self::Plain(Plain::of(name)?),
        })
    }
}

impl Parser<'_> {
    /// A comparison's predicate is the first of the `strings`.
    pub(super) fn plain(&mut self, plain: Plain, values: &[Operand], strings: &[&str]) -> Option<Op> {
        Some(match (plain, values) {
            (Plain::Binary(op), &[lhs, rhs]) => Op::Binary { op, lhs, rhs },
            (Plain::Cast(op), &[value]) => Op::Cast { op, value },
            (Plain::Negate, &[value]) => Op::FNeg(value),
            (Plain::CompareIntegers, &[lhs, rhs]) => {
                Op::ICmp { predicate: IntPredicate::from_keyword(strings.first()?)?, lhs, rhs }
            }
            (Plain::CompareFloats, &[lhs, rhs]) => {
                Op::FCmp { predicate: FloatPredicate::from_keyword(strings.first()?)?, lhs, rhs }
            }
            (Plain::Intrinsic(intrinsic), _) => self.intrinsic_op(intrinsic, values),
            _ => return None,
        })
    }

    /// `ty` is the result's type. Gives nothing if the arguments are not the operation's.
    pub(super) fn predicated(&mut self, predicated: Predicated, args: &Arguments, ty: Type) -> Option<Op> {
        Some(match (predicated, &args.values[..]) {
            (Predicated::Plain(plain), [values @ .., _, _]) => self.plain(plain, values, &args.strings)?,
            (Predicated::Select, &[condition, if_true, if_false, _]) => Op::Select { condition, if_true, if_false },
            (Predicated::Merge, &[condition, if_true, if_false, length]) => {
                Op::Select { condition: self.limit_mask(condition, length), if_true, if_false }
            }
            (Predicated::Access(intrinsic), &[ref values @ .., mask, length]) => {
                let mut values = values.to_vec();
                values.push(self.limit_mask(mask, length));
                if self.module.types.is_sized(ty) {
                    values.push(self.module.constants.zero(&self.module.types, ty).into());
                }
                Op::Intrinsic { intrinsic, args: List::append(&mut self.body.operands, &values), aligns: args.aligns }
            }
            (Predicated::Reduction(reduction), &[start, vector, mask, length]) => {
                let mask = self.limit_mask(mask, length);
                self.masked_reduction(reduction, start, vector, mask)?
            }
            _ => return None,
        })
    }

    /// The mask with only its first `length` elements.
    fn limit_mask(&mut self, mask: Operand, length: Operand) -> Operand {
        let ty = self.type_of(mask);
        let zero = self.integer_constant(Type::I32, 0);
        let below_length = self.intrinsic_op(Intrinsic::ActiveLaneMask, &[zero, length]);
        let below_length = self.add_step(below_length, ty);
        self.add_step(Op::Binary { op: BinaryOp::And, lhs: mask, rhs: below_length }, ty)
    }

    /// Replaces the elements that are off by a neutral value, and reduces the whole vector.
    fn masked_reduction(&mut self, reduction: Intrinsic, start: Operand, vector: Operand, mask: Operand) -> Option<Op> {
        use Intrinsic::*;
        let ty = self.type_of(vector);
        let element = self.type_of(start);
        let length = self.module.types.vector_length(ty)?;
        let (combine, neutral) = match reduction {
            ReduceAdd => (Some(Plain::Binary(BinaryOp::Add)), self.converted(0, element)?),
            ReduceXor => (Some(Plain::Binary(BinaryOp::Xor)), self.converted(0, element)?),
            ReduceMul => (Some(Plain::Binary(BinaryOp::Mul)), self.converted(1, element)?),
            // These two take the start value themselves.
            ReduceFMul => (None, self.converted(1, element)?),
            ReduceFAdd => {
                let zero = self.converted(0, element)?;
                (None, self.add_step(Op::FNeg(zero), element))
            }
            // For the rest it makes no difference how often the start value comes in.
            ReduceAnd => (Some(Plain::Binary(BinaryOp::And)), start),
            ReduceOr => (Some(Plain::Binary(BinaryOp::Or)), start),
            ReduceSMin => (Some(Plain::Intrinsic(SMin)), start),
            ReduceSMax => (Some(Plain::Intrinsic(SMax)), start),
            ReduceUMin => (Some(Plain::Intrinsic(UMin)), start),
            ReduceUMax => (Some(Plain::Intrinsic(UMax)), start),
            ReduceFMin => (Some(Plain::Intrinsic(MinNum)), start),
            ReduceFMax => (Some(Plain::Intrinsic(MaxNum)), start),
            ReduceFMinimum => (Some(Plain::Intrinsic(Minimum)), start),
            ReduceFMaximum => (Some(Plain::Intrinsic(Maximum)), start),
            _ => return None,
        };
        let index = self.integer_constant(Type::I32, 0);
        let blank = self.module.constants.intern(ty, ConstKind::Poison).into();
        let first = self.add_step(Op::InsertElement { vector: blank, element: neutral, index }, ty);
        let everywhere = List::append(&mut self.body.indices, &vec![0; length as usize]);
        let neutrals = self.add_step(Op::ShuffleVector { first, second: blank, mask: everywhere }, ty);
        let chosen = self.add_step(Op::Select { condition: mask, if_true: vector, if_false: neutrals }, ty);
        let Some(combine) = combine else { return Some(self.intrinsic_op(reduction, &[start, chosen])) };
        let total = self.intrinsic_op(reduction, &[chosen]);
        let total = self.add_step(total, element);
        self.plain(combine, &[start, total], &[])
    }

    /// 0 or 1 as an integer or a float.
    fn converted(&mut self, number: u128, ty: Type) -> Option<Operand> {
        if self.module.types.is_int(ty) {
            return Some(self.integer_constant(ty, number));
        }
        let value = self.integer_constant(Type::I1, number);
        self.module.types.is_float(ty).then(|| self.add_step(Op::Cast { op: CastOp::UiToFp, value }, ty))
    }
}
