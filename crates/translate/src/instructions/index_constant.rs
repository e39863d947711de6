//! Finds the constant part of a `getelementptr`'s index, in the instructions that compute it.
//!
//! It looks at the input rather than the low IR, because only the input has flags such as `nsw`.

use wavelift_ir::{self as ir, BinaryOp, CastOp, Flags, Operand, Type, ValueDef};
use wavelift_lir::Sign::{self, Signed, Unsigned};
use wavelift_lir::Words;

use crate::emitter::Emitter;
use crate::error::Error;
use crate::frame::Frame;
use crate::operations::arithmetic::integer_binary;
use crate::operations::element_pointer::{Operands, Split};

/// How many instructions deep an index is searched for a constant.
const SEARCH_DEPTH: u32 = 4;

/// The operands of a `getelementptr` instruction.
pub struct InFrame<'f, 'a>(pub &'f Frame<'a>);

impl Operands for InFrame<'_, '_> {
    fn type_of(&self, operand: Operand) -> Type {
        self.0.type_of(operand)
    }

    #[inline]
    fn get(&self, out: &mut Emitter, operand: Operand) -> Result<Words, Error> {
        self.0.get(out, operand)
    }

    fn split(&self, out: &mut Emitter, operand: Operand, sign: Option<Sign>) -> Option<Split> {
        split(out, self.0, operand, sign, SEARCH_DEPTH)
    }
}

/// [`Operands::split`], through at most `depth` instructions.
fn split(out: &mut Emitter, frame: &Frame, operand: Operand, sign: Option<Sign>, depth: u32) -> Option<Split> {
    let depth = depth.checked_sub(1)?;
    let Operand::Value(value) = operand else { return None };
    let ValueDef::Result(inst) = frame.function.value_def(value) else { return None };
    let instruction = &frame.function[inst];
    let width = out.layout.width(frame.function.value_type(value));
    if let ir::Op::Cast { op, value } = instruction.op
        && sign.is_none()
        && frame.type_of(value) == Type::I32
    {
        let signs: &[Sign] = match op {
            CastOp::ZExt if instruction.flags.contains(Flags::NNEG) => &[Unsigned, Signed],
            CastOp::ZExt => &[Unsigned],
            CastOp::SExt => &[Signed],
            _ => &[],
        };
        return signs.iter().find_map(|&sign| {
            let Split { rest, constant } = split(out, frame, value, Some(sign), depth)?;
            Some(Split { rest: out.resize(sign, &rest, 32, width), constant })
        });
    }

    let ir::Op::Binary { op, lhs, rhs } = instruction.op else { return None };
    if !is_exact(op, instruction.flags, sign) {
        return None;
    }
    let extend = |bits: u128| if sign == Some(Signed) && width == 32 { bits as i32 as u64 } else { bits as u64 };
    match (op, frame.module.as_int(rhs).map(extend)) {
        (BinaryOp::Add | BinaryOp::Or, Some(addend)) => {
            let Split { rest, constant } = split_or_whole(out, frame, lhs, sign, depth)?;
            Some(Split { rest, constant: constant.wrapping_add(addend) })
        }
        // What is left of a signed operand can overflow where the whole did not.
        _ if sign == Some(Signed) => None,
        (BinaryOp::Add | BinaryOp::Or, None) => {
            let a = split_or_whole(out, frame, lhs, sign, depth)?;
            let b = split_or_whole(out, frame, rhs, sign, depth)?;
            if a.constant == 0 && b.constant == 0 {
                return None;
            }
            Some(Split { rest: out.builder.add_words(&a.rest, &b.rest), constant: a.constant.wrapping_add(b.constant) })
        }
        (BinaryOp::Shl, Some(amount)) if amount >= width.into() => None,
        (BinaryOp::Shl | BinaryOp::Mul, Some(number)) => {
            let factor = if op == BinaryOp::Mul { number } else { 1 << number };
            let Split { rest, constant } = split(out, frame, lhs, sign, depth)?;
            let rhs = frame.get(out, rhs).ok()?;
            let rest = integer_binary(&mut out.builder, op, &rest, &rhs, width);
            Some(Split { rest, constant: constant.wrapping_mul(factor) })
        }
        _ => None,
    }
}

/// Whether the flags make an `or` a sum, and promise that other arithmetic does not wrap for this sign.
fn is_exact(op: BinaryOp, flags: Flags, sign: Option<Sign>) -> bool {
    match (op, sign) {
        (BinaryOp::Or, _) => flags.contains(Flags::DISJOINT),
        (_, Some(Signed)) => flags.contains(Flags::NSW),
        (_, Some(Unsigned)) => flags.contains(Flags::NUW),
        (_, None) => true,
    }
}

/// Like [`split`], with a constant of zero where none is found.
fn split_or_whole(out: &mut Emitter, frame: &Frame, operand: Operand, sign: Option<Sign>, depth: u32) -> Option<Split> {
    split(out, frame, operand, sign, depth).or_else(|| Some(Split { rest: frame.get(out, operand).ok()?, constant: 0 }))
}
