//! Contraction: which products are fused into a sum, and which `llvm.fmuladd`s are kept apart.

use smallvec::{SmallVec, smallvec};
use wavelift_ir::{self as ir, BinaryOp, Flags, Intrinsic, Operand, Type, ValueDef};
use wavelift_isa::Opcode;
use wavelift_lir::{Value, Words};

use super::packed::{Args, apply_in_pairs, binary_opcode, get_all, get_negated, intrinsic_opcode};
use crate::context::FpContract;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::expand::float::FloatBuilder;
use crate::frame::Frame;

/// The result of an instruction of type `ty`, if the rules for contraction change how it is computed.
#[inline]
pub fn try_contraction(
    out: &mut Emitter,
    frame: &Frame,
    instruction: &ir::Instruction,
    ty: Type,
) -> Result<Option<Words>, Error> {
    match instruction.op {
        ir::Op::Binary { op: op @ (BinaryOp::FAdd | BinaryOp::FSub), lhs, rhs }
            if may_contract(out, instruction) && out.types.scalar(ty) != Type::BFLOAT =>
        {
            let Some(args) = as_multiply_add(out, frame, op, lhs, rhs)? else { return Ok(None) };
            multiply_add(out, ty, &args).map(Some)
        }
        ir::Op::Intrinsic { intrinsic: Intrinsic::FMulAdd, args, .. }
            if out.context.fp_contract == FpContract::Off && !may_contract(out, instruction) =>
        {
            let args = get_all(out, frame, &frame.function[args])?;
            multiply_then_add(out, ty, &args).map(Some)
        }
        _ => Ok(None),
    }
}

fn may_contract(out: &Emitter, instruction: &ir::Instruction) -> bool {
    out.context.fp_contract == FpContract::Fast || instruction.flags.contains(Flags::CONTRACT)
}

/// The factors of a product that may be contracted, and that has no other use.
fn factors(out: &Emitter, frame: &Frame, operand: Operand) -> Option<[Operand; 2]> {
    let Operand::Value(value) = operand else { return None };
    let ValueDef::Result(inst) = frame.function.value_def(value) else { return None };
    let product = &frame.function[inst];
    let ir::Op::Binary { op: BinaryOp::FMul, lhs, rhs } = product.op else { return None };
    (may_contract(out, product) && frame.plan.use_count(value) == 1).then_some([lhs, rhs])
}

/// A sum or difference as the operands of `a * b + c`.
fn as_multiply_add(
    out: &mut Emitter,
    frame: &Frame,
    op: BinaryOp,
    lhs: Operand,
    rhs: Operand,
) -> Result<Option<Args>, Error> {
    let get_signed = |out: &mut Emitter, operand| match op {
        BinaryOp::FSub => get_negated(out, frame, operand),
        _ => frame.get(out, operand),
    };
    Ok(if let Some([a, b]) = factors(out, frame, lhs) {
        Some(smallvec![frame.get(out, a)?, frame.get(out, b)?, get_signed(out, rhs)?])
    } else if let Some([a, b]) = factors(out, frame, rhs) {
        Some(smallvec![get_signed(out, a)?, frame.get(out, b)?, frame.get(out, lhs)?])
    } else {
        None
    })
}

/// `a * b + c`, fused where that is faster.
fn multiply_add(out: &mut Emitter, ty: Type, args: &[Words]) -> Result<Words, Error> {
    let packed = intrinsic_opcode(Intrinsic::FMulAdd, out.types.scalar(ty));
    packed_or_scalar(out, packed, ty, args, |floats, args| floats.mul_add(args[0], args[1], args[2]))
}

/// `a * b + c`, with the product rounded.
fn multiply_then_add(out: &mut Emitter, ty: Type, args: &[Words]) -> Result<Words, Error> {
    let element = out.types.scalar(ty);
    let packed_mul = binary_opcode(BinaryOp::FMul, element);
    let product = packed_or_scalar(out, packed_mul, ty, &args[..2], |floats, args| floats.mul(args[0], args[1]))?;
    let packed_add = binary_opcode(BinaryOp::FAdd, element);
    packed_or_scalar(out, packed_add, ty, &[product, args[2].clone()], |floats, args| floats.add(args[0], args[1]))
}

/// Applies the packed instruction where there is one and it pays, and otherwise `scalar` to each element.
fn packed_or_scalar(
    out: &mut Emitter,
    packed: Option<Opcode>,
    ty: Type,
    args: &[Words],
    scalar: impl Fn(&mut FloatBuilder, &[&[Value]]) -> Words,
) -> Result<Words, Error> {
    if let Some(words) = packed.and_then(|opcode| apply_in_pairs(out, opcode, false, ty, args)) {
        return Ok(words);
    }
    let format = out.layout.float_format(ty);
    let args: SmallVec<[&[Value]; 3]> = args.iter().map(Words::as_slice).collect();
    out.each_element(out.layout.element_count(ty), &args, |out, args| Ok(scalar(&mut out.floats(format), args)))
}
