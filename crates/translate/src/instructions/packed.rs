//! Arithmetic on several elements of a vector at once: with packed instructions, or bitwise on whole dwords.

use smallvec::{SmallVec, smallvec};
use wavelift_ir::{self as ir, BinaryOp, Intrinsic, Operand, Type};
use wavelift_isa::Feature;
use wavelift_isa::Opcode::{self, *};
use wavelift_lir::{Op, Value, Words};

use crate::emitter::Emitter;
use crate::error::Error;
use crate::frame::Frame;
use crate::operations::arithmetic::{integer_binary, negate};

/// The words of each operand.
pub type Args = SmallVec<[Words; 3]>;

/// The result of an instruction of type `ty`, if it is best computed on packed elements.
#[inline]
pub fn try_packed(out: &mut Emitter, frame: &Frame, op: &ir::Op, ty: Type) -> Result<Option<Words>, Error> {
    if out.layout.element_count(ty) == 1 {
        return Ok(None);
    }
    let element = out.types.scalar(ty);
    match *op {
        ir::Op::Binary { op: op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor), lhs, rhs } => {
            let a = frame.get(out, lhs)?;
            let b = frame.get(out, rhs)?;
            Ok(bitwise_on_dwords(out, op, ty, &a, &b))
        }
        ir::Op::Binary { op, lhs, rhs } if let Some(opcode) = binary_opcode(op, element) => {
            let args: Args = match op {
                BinaryOp::FSub => smallvec![frame.get(out, lhs)?, get_negated(out, frame, rhs)?],
                // A packed shift takes the amount first.
                BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => get_all(out, frame, &[rhs, lhs])?,
                _ => get_all(out, frame, &[lhs, rhs])?,
            };
            Ok(apply_in_pairs(out, opcode, false, ty, &args))
        }
        ir::Op::Intrinsic { intrinsic, args, .. } if let Some(opcode) = intrinsic_opcode(intrinsic, element) => {
            use Intrinsic::{SAddSat, SSubSat, UAddSat, USubSat};
            let args = get_all(out, frame, &frame.function[args])?;
            let saturates = matches!(intrinsic, SAddSat | SSubSat | UAddSat | USubSat);
            Ok(apply_in_pairs(out, opcode, saturates, ty, &args))
        }
        _ => Ok(None),
    }
}

pub fn get_all(out: &mut Emitter, frame: &Frame, operands: &[Operand]) -> Result<Args, Error> {
    operands.iter().map(|&operand| frame.get(out, operand)).collect()
}

pub fn get_negated(out: &mut Emitter, frame: &Frame, operand: Operand) -> Result<Words, Error> {
    let words = frame.get(out, operand)?;
    negate(out, frame.type_of(operand), &words)
}

/// The instruction for two elements of this type.
pub fn binary_opcode(op: BinaryOp, element: Type) -> Option<Opcode> {
    use BinaryOp::*;
    Some(match (op, element) {
        (FAdd | FSub, Type::HALF) => v_pk_add_f16,
        (FAdd | FSub, Type::FLOAT) => v_pk_add_f32,
        (FMul, Type::HALF) => v_pk_mul_f16,
        (FMul, Type::FLOAT) => v_pk_mul_f32,
        (Add, Type::I16) => v_pk_add_u16,
        (Sub, Type::I16) => v_pk_sub_u16,
        (Mul, Type::I16) => v_pk_mul_lo_u16,
        (Shl, Type::I16) => v_pk_lshlrev_b16,
        (LShr, Type::I16) => v_pk_lshrrev_b16,
        (AShr, Type::I16) => v_pk_ashrrev_i16,
        _ => return None,
    })
}

/// The instruction for two elements of this type.
pub fn intrinsic_opcode(intrinsic: Intrinsic, element: Type) -> Option<Opcode> {
    use Intrinsic::*;
    Some(match (intrinsic, element) {
        (Fma | FMulAdd, Type::HALF) => v_pk_fma_f16,
        (Fma | FMulAdd, Type::FLOAT) => v_pk_fma_f32,
        (MinNum, Type::HALF) => v_pk_min_f16,
        (MaxNum, Type::HALF) => v_pk_max_f16,
        (SAddSat, Type::I16) => v_pk_add_i16,
        (SSubSat, Type::I16) => v_pk_sub_i16,
        (UAddSat, Type::I16) => v_pk_add_u16,
        (USubSat, Type::I16) => v_pk_sub_u16,
        (SMin, Type::I16) => v_pk_min_i16,
        (SMax, Type::I16) => v_pk_max_i16,
        (UMin, Type::I16) => v_pk_min_u16,
        (UMax, Type::I16) => v_pk_max_u16,
        _ => return None,
    })
}

/// A bitwise operation on narrow elements, if they still lie together in dwords or can cheaply be put there.
fn bitwise_on_dwords(out: &mut Emitter, op: BinaryOp, ty: Type, a: &[Value], b: &[Value]) -> Option<Words> {
    let width = out.layout.width(ty);
    if !matches!(width, 8 | 16) {
        return None;
    }
    let scattered = [a, b].into_iter().filter(|words| !out.builder.lie_together(words, width)).count();
    let packs_cheaply = width == 16 && out.builder.processor.has(Feature::PackedMath);
    if scattered > usize::from(packs_cheaply) {
        return None;
    }
    let a = out.pack(a, ty);
    let b = out.pack(b, ty);
    let packed = integer_binary(&mut out.builder, op, &a, &b, 32);
    Some(out.unpack(&packed, ty))
}

/// Applies a packed instruction to the elements in pairs, unless packing its operands would cost what it saves.
pub fn apply_in_pairs(out: &mut Emitter, opcode: Opcode, saturates: bool, ty: Type, args: &[Words]) -> Option<Words> {
    let count = out.layout.element_count(ty);
    let builder = &mut out.builder;
    if count == 1 || !builder.processor.supports(opcode) {
        return None;
    }
    let is_narrow = out.layout.width(ty) == 16;
    let scattered = args.iter().filter(|words| is_narrow && !builder.share_a_dword(words[0], words[1])).count();
    if scattered > 1 && !saturates {
        return None;
    }
    let op = if saturates { Op::Saturating(opcode) } else { Op::Machine(opcode) };
    let mut words = Words::with_capacity(count + 1);
    for first in (0..count).step_by(2) {
        // An odd element at the end is paired with itself.
        let second = (first + 1).min(count - 1);
        let pairs = args.iter().map(|words| [words[first], words[second]]);
        if is_narrow {
            let dwords: Words = pairs.map(|pair| builder.op(Op::Halves, &pair)).collect();
            let both = builder.op(op, &dwords);
            words.extend([both, builder.lshr(both, 16)]);
        } else {
            let dwords: SmallVec<[Value; 6]> = pairs.flatten().collect();
            words.extend(builder.op64(op, &dwords));
        }
    }
    words.truncate(count);
    Some(words)
}
