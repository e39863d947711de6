//! What fast-math flags allow across instructions: a quotient by a constant or a root becomes a product, and two
//! constants in a chain become one.

use wavelift_ir::{self as ir, BinaryOp, ConstKind, Flags, Intrinsic, Operand, Type, ValueDef};
use wavelift_lir::Words;

use crate::context::OptLevel;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::expand::float::{FloatFormat, inverse_sqrt};
use crate::frame::Frame;

/// How many instructions of a chain are looked through.
const SEARCH_DEPTH: usize = 8;

/// `operand + constant` or `operand * constant`.
#[derive(Clone, Copy)]
struct Step {
    is_product: bool,
    operand: Operand,
    constant: f64,
    may_reassociate: bool,
}

/// The result of an instruction of type `ty`, if it takes fewer or cheaper instructions this way.
#[inline]
pub fn try_reassociation(
    out: &mut Emitter,
    frame: &Frame,
    instruction: &ir::Instruction,
    ty: Type,
) -> Result<Option<Words>, Error> {
    if !instruction.flags.intersects(Flags::REASSOC | Flags::ARCP | Flags::AFN) || out.context.level == OptLevel::O0 {
        return Ok(None);
    }
    if let Some(words) = try_inverse_root(out, frame, instruction, ty)? {
        return Ok(Some(words));
    }
    let Some(first) = as_step(frame, instruction, ty) else { return Ok(None) };
    let combined = std::iter::successors(Some(first), |&step| absorb(frame, step, ty)).take(SEARCH_DEPTH).last();
    let is_quotient = matches!(instruction.op, ir::Op::Binary { op: BinaryOp::FDiv, .. });
    let Some(step) = combined.filter(|step| is_quotient || step.operand != first.operand) else { return Ok(None) };
    let operand = frame.get(out, step.operand)?;
    let mut floats = out.floats(out.layout.float_format(ty));
    let constant = floats.constant(step.constant);
    Ok(Some(if step.is_product { floats.mul(&operand, &constant) } else { floats.add(&operand, &constant) }))
}

/// An approximate `a / sqrt(b)`.
fn try_inverse_root(
    out: &mut Emitter,
    frame: &Frame,
    instruction: &ir::Instruction,
    ty: Type,
) -> Result<Option<Words>, Error> {
    let ir::Op::Binary { op: BinaryOp::FDiv, lhs, rhs: Operand::Value(root) } = instruction.op else { return Ok(None) };
    let ValueDef::Result(inst) = frame.function.value_def(root) else { return Ok(None) };
    let ir::Op::Intrinsic { intrinsic: Intrinsic::Sqrt, args, .. } = frame.function[inst].op else { return Ok(None) };
    if ty != Type::FLOAT || !instruction.flags.contains(Flags::AFN) {
        return Ok(None);
    }
    let numerator = frame.get(out, lhs)?;
    let radicand = frame.get(out, frame.function[args][0])?;
    let mut floats = out.floats(FloatFormat::Single);
    let inverse = inverse_sqrt(&mut floats, &radicand, frame.accuracy(inst));
    Ok(Some(if floats.constant(1.0) == numerator { inverse } else { floats.mul(&numerator, &inverse) }))
}

/// The step with the one before it, if that is of the same kind.
fn absorb(frame: &Frame, outer: Step, ty: Type) -> Option<Step> {
    let Operand::Value(value) = outer.operand else { return None };
    let ValueDef::Result(inst) = frame.function.value_def(value) else { return None };
    let inner = as_step(frame, &frame.function[inst], ty)?;
    let constant = if outer.is_product { inner.constant * outer.constant } else { inner.constant + outer.constant };
    let is_allowed = outer.may_reassociate && inner.may_reassociate && inner.is_product == outer.is_product;
    (is_allowed && is_normal(constant, ty)).then_some(Step { constant, ..inner })
}

fn as_step(frame: &Frame, instruction: &ir::Instruction, ty: Type) -> Option<Step> {
    let ir::Op::Binary { op, lhs, rhs } = instruction.op else { return None };
    let (is_product, operand, constant) = match (op, number(frame, lhs, ty), number(frame, rhs, ty)) {
        (BinaryOp::FAdd | BinaryOp::FMul, _, Some(constant)) => (op == BinaryOp::FMul, lhs, constant),
        (BinaryOp::FAdd | BinaryOp::FMul, Some(constant), _) => (op == BinaryOp::FMul, rhs, constant),
        (BinaryOp::FSub, _, Some(constant)) => (false, lhs, -constant),
        (BinaryOp::FDiv, _, Some(constant)) if instruction.flags.contains(Flags::ARCP) => (true, lhs, 1.0 / constant),
        _ => return None,
    };
    let may_reassociate = instruction.flags.contains(Flags::REASSOC | Flags::NSZ);
    is_normal(constant, ty).then_some(Step { is_product, operand, constant, may_reassociate })
}

fn number(frame: &Frame, operand: Operand, ty: Type) -> Option<f64> {
    let Operand::Const(constant) = operand else { return None };
    let &ConstKind::Float(bits) = frame.module.constants.kind(constant) else { return None };
    match ty {
        Type::FLOAT => Some(f32::from_bits(bits as u32).into()),
        Type::DOUBLE => Some(f64::from_bits(bits)),
        _ => None,
    }
}

fn is_normal(number: f64, ty: Type) -> bool {
    if ty == Type::FLOAT { (number as f32).is_normal() } else { number.is_normal() }
}
