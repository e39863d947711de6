//! Binary operations, comparisons and `select`, on scalars and vectors.

use smallvec::smallvec;
use wavelift_ir::{BinaryOp, FloatPredicate, IntPredicate, Type};
use wavelift_lir::Sign::{Signed, Unsigned};
use wavelift_lir::{Builder, Op, Relation, Value, Words};

use super::launch_facts::is_whole_group_test;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::expand::float::{self, Accuracy};

/// `accuracy` matters only to `fdiv`.
pub fn binary(
    out: &mut Emitter,
    op: BinaryOp,
    ty: Type,
    a: &[Value],
    b: &[Value],
    accuracy: Accuracy,
) -> Result<Words, Error> {
    let width = out.layout.width(ty);
    let format = out.layout.float_format(ty);
    out.each_element(out.layout.element_count(ty), &[a, b], |out, args| {
        let a = args[0];
        let b = args[1];
        Ok(match op {
            BinaryOp::FAdd => out.floats(format).add(a, b),
            BinaryOp::FSub => out.floats(format).sub(a, b),
            BinaryOp::FMul => out.floats(format).mul(a, b),
            BinaryOp::FDiv => float::divide(&mut out.floats(format), a, b, accuracy),
            BinaryOp::FRem => float::remainder(&mut out.floats(format), a, b),
            _ => integer_binary(&mut out.builder, op, a, b, width),
        })
    })
}

/// An operation on two scalar integers of `width` bits.
#[inline]
pub fn integer_binary(builder: &mut Builder, op: BinaryOp, a: &[Value], b: &[Value], width: u32) -> Words {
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
        _ => shift(builder, op, a, b[0], width),
    }
}

fn shift(builder: &mut Builder, op: BinaryOp, words: &[Value], amount: Value, width: u32) -> Words {
    let amount = builder.extend(Unsigned, amount, width);
    if op == BinaryOp::Shl {
        return builder.shift_left(words, amount);
    }
    let sign = if op == BinaryOp::AShr { Signed } else { Unsigned };
    let extended = builder.normalise(sign, words, width);
    builder.shift_down(sign, &extended, amount)
}

pub fn negate(out: &mut Emitter, ty: Type, words: &[Value]) -> Result<Words, Error> {
    let format = out.layout.float_format(ty);
    out.each_element(out.layout.element_count(ty), &[words], |out, args| Ok(out.floats(format).negate(args[0])))
}

/// `ty` is the operands' type.
pub fn compare_integers(
    out: &mut Emitter,
    predicate: IntPredicate,
    ty: Type,
    a: &[Value],
    b: &[Value],
) -> Result<Words, Error> {
    if (predicate, ty) == (IntPredicate::Ult, Type::I32) && is_whole_group_test(out, a[0], b[0]) {
        return Ok(smallvec![Value::TRUE]);
    }
    let a = out.booleans_to_integers(a);
    let b = out.booleans_to_integers(b);
    let width = out.layout.width(ty);
    out.each_element(out.layout.element_count(ty), &[&a, &b], |out, args| {
        Ok(smallvec![out.builder.compare_integers(relation(predicate), args[0], args[1], width)])
    })
}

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

/// `ty` is the operands' type.
pub fn compare_floats(
    out: &mut Emitter,
    predicate: FloatPredicate,
    ty: Type,
    a: &[Value],
    b: &[Value],
) -> Result<Words, Error> {
    let format = out.layout.float_format(ty);
    out.each_element(out.layout.element_count(ty), &[a, b], |out, args| {
        Ok(smallvec![out.floats(format).compare(predicate, args[0], args[1])])
    })
}

/// There is one condition for the whole value, or one for each element.
pub fn select(out: &mut Emitter, conditions: &[Value], if_true: &[Value], if_false: &[Value]) -> Result<Words, Error> {
    out.each_element(conditions.len(), &[conditions, if_true, if_false], |out, args| {
        Ok(out.builder.select_words(args[0][0], args[1], args[2]))
    })
}
