//! Instructions that become fewer than one operation for each of their lanes: a product that is contracted into a sum,
//! and arithmetic on several lanes at once.

use smallvec::{SmallVec, smallvec};
use wavelift_ir::{self as ir, BinaryOp, Flags, Intrinsic, Operand, Type, ValueDef};
use wavelift_isa::Feature;
use wavelift_isa::Opcode::{self, *};

use super::Translator;
use crate::Error;
use crate::expand::Words;
use wavelift_lir::{Op, Value};

type Operands = SmallVec<[Words; 3]>;

/// Which products may be fused into a sum, besides those where both instructions have the flag `contract`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FpContract {
    /// None.
    Off,
    /// Those of `llvm.fmuladd`.
    #[default]
    On,
    /// All.
    Fast,
}

/// The instruction for two lanes of this type.
fn packed_opcode(op: &ir::Op, element: Type) -> Option<Opcode> {
    match *op {
        ir::Op::Binary { op, .. } => packed_binary(op, element),
        ir::Op::Intrinsic { intrinsic, .. } => packed_intrinsic(intrinsic, element),
        _ => None,
    }
}

/// A shift takes the amount first.
fn packed_binary(op: BinaryOp, element: Type) -> Option<Opcode> {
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

fn packed_intrinsic(intrinsic: Intrinsic, element: Type) -> Option<Opcode> {
    use Intrinsic::*;
    Some(match (intrinsic, element) {
        (Fma | FMulAdd, _) => return packed_multiply_add(element),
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

fn packed_multiply_add(element: Type) -> Option<Opcode> {
    [(Type::HALF, v_pk_fma_f16), (Type::FLOAT, v_pk_fma_f32)].into_iter().find(|row| row.0 == element).map(|row| row.1)
}

impl Translator<'_> {
    /// The result of an instruction, if it is of either kind.
    #[inline]
    pub(super) fn fused(&mut self, instruction: &ir::Instruction, ty: Type) -> Result<Option<Words>, Error> {
        if self.may_contract(instruction)
            && let Some(operands) = self.contracted(&instruction.op, ty)?
        {
            return self.multiply_add(ty, &operands).map(Some);
        } else if let ir::Op::Intrinsic { intrinsic: Intrinsic::FMulAdd, args, .. } = instruction.op
            && self.context.fp_contract == FpContract::Off
            && !self.may_contract(instruction)
        {
            let operands = self.get_all(&self.frame.function[args])?;
            return self.multiply_then_add(ty, &operands).map(Some);
        } else if self.lane_count(ty) == 1 {
            return Ok(None);
        } else if let ir::Op::Binary { op: op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor), lhs, rhs } =
            instruction.op
        {
            return self.on_whole_dwords(op, ty, [lhs, rhs]);
        }
        let Some(opcode) = packed_opcode(&instruction.op, self.module.types.scalar(ty)) else { return Ok(None) };
        let operands: Operands = match instruction.op {
            ir::Op::Binary { op: BinaryOp::FSub, lhs, rhs } => smallvec![self.get(lhs)?, self.negate(rhs)?],
            ir::Op::Binary { op: BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, lhs, rhs } => {
                smallvec![self.get(rhs)?, self.get(lhs)?]
            }
            ir::Op::Binary { lhs, rhs, .. } => smallvec![self.get(lhs)?, self.get(rhs)?],
            ir::Op::Intrinsic { args, .. } => self.get_all(&self.frame.function[args])?,
            _ => return Ok(None),
        };
        let saturates =
            matches!(instruction.op, ir::Op::Intrinsic { intrinsic, .. } if intrinsic.name().ends_with(".sat"));
        Ok(self.in_pairs(opcode, saturates, ty, &operands))
    }

    fn get_all(&mut self, operands: &[Operand]) -> Result<Operands, Error> {
        operands.iter().map(|&operand| self.get(operand)).collect()
    }

    fn may_contract(&self, instruction: &ir::Instruction) -> bool {
        self.context.fp_contract == FpContract::Fast || instruction.flags.contains(Flags::CONTRACT)
    }

    /// `a * b + c`, fused where that is faster.
    fn multiply_add(&mut self, ty: Type, operands: &[Words]) -> Result<Words, Error> {
        let opcode = packed_multiply_add(self.module.types.scalar(ty));
        let format = self.format(ty);
        self.in_pairs_or_lanes(opcode, ty, operands, |this, args| {
            this.floats(format).mul_add(args[0], args[1], args[2])
        })
    }

    /// `a * b + c`, with the product rounded.
    fn multiply_then_add(&mut self, ty: Type, operands: &[Words]) -> Result<Words, Error> {
        let element = self.module.types.scalar(ty);
        let format = self.format(ty);
        let product =
            self.in_pairs_or_lanes(packed_binary(BinaryOp::FMul, element), ty, &operands[..2], |this, args| {
                this.floats(format).mul(args[0], args[1])
            })?;
        let terms = [product, operands[2].clone()];
        self.in_pairs_or_lanes(packed_binary(BinaryOp::FAdd, element), ty, &terms, |this, args| {
            this.floats(format).add(args[0], args[1])
        })
    }

    /// Applies the packed instruction where there is one and it pays, and otherwise `scalar` to each lane.
    fn in_pairs_or_lanes(
        &mut self,
        packed: Option<Opcode>,
        ty: Type,
        operands: &[Words],
        scalar: impl Fn(&mut Self, &[&[Value]]) -> Words,
    ) -> Result<Words, Error> {
        if let Some(words) = packed.and_then(|opcode| self.in_pairs(opcode, false, ty, operands)) {
            return Ok(words);
        }
        let args: SmallVec<[&[Value]; 3]> = operands.iter().map(Words::as_slice).collect();
        self.each_lane(self.lane_count(ty), &args, |this, args| Ok(scalar(this, args)))
    }

    /// A bitwise operation on narrow lanes that still lie together.
    fn on_whole_dwords(&mut self, op: BinaryOp, ty: Type, operands: [Operand; 2]) -> Result<Option<Words>, Error> {
        let (width, a, b) = (self.width(ty), self.get(operands[0])?, self.get(operands[1])?);
        if !matches!(width, 8 | 16) {
            return Ok(None);
        }
        let scattered = [&a, &b].into_iter().filter(|words| !self.builder.lie_together(words, width)).count();
        if scattered > usize::from(width == 16 && self.builder.processor.has(Feature::PackedMath)) {
            return Ok(None);
        }
        let (a, b) = (self.pack(&a, ty), self.pack(&b, ty));
        let packed = self.integer_binary(op, &a, &b, 32);
        Ok(Some(self.unpack(&packed, ty)))
    }

    /// The factors of a product that may be contracted, and that has no other use.
    fn factors(&self, operand: Operand) -> Option<[Operand; 2]> {
        let (function, Operand::Value(value)) = (self.frame.function, operand) else { return None };
        let ValueDef::Result(inst) = function.value_def(value) else { return None };
        let ir::Op::Binary { op: BinaryOp::FMul, lhs, rhs } = function[inst].op else { return None };
        (self.may_contract(&function[inst]) && self.frame.plan.use_count(value) == 1).then_some([lhs, rhs])
    }

    /// A sum or difference as `a * b + c`.
    fn contracted(&mut self, op: &ir::Op, ty: Type) -> Result<Option<Operands>, Error> {
        let &ir::Op::Binary { op: op @ (BinaryOp::FAdd | BinaryOp::FSub), lhs, rhs } = op else { return Ok(None) };
        let signed =
            |this: &mut Self, operand| if op == BinaryOp::FSub { this.negate(operand) } else { this.get(operand) };
        Ok(match (self.factors(lhs), self.factors(rhs)) {
            _ if self.module.types.scalar(ty) == Type::BFLOAT => None,
            (Some([a, b]), _) => Some(smallvec![self.get(a)?, self.get(b)?, signed(self, rhs)?]),
            (_, Some([a, b])) => Some(smallvec![signed(self, a)?, self.get(b)?, self.get(lhs)?]),
            (None, None) => None,
        })
    }

    /// Applies a packed instruction to the lanes in pairs, unless packing its operands would cost what it saves.
    fn in_pairs(&mut self, opcode: Opcode, saturates: bool, ty: Type, operands: &[Words]) -> Option<Words> {
        let lanes = self.lane_count(ty);
        if lanes == 1 || !self.builder.processor.supports(opcode) {
            return None;
        }
        let is_narrow = self.width(ty) == 16;
        let scattered = operands.iter().filter(|words| is_narrow && !self.builder.share_a_dword(words[0], words[1]));
        if scattered.count() > 1 && !saturates {
            return None;
        }
        let mut words = Words::with_capacity(lanes + 1);
        for first in (0..lanes).step_by(2) {
            let pairs = operands.iter().map(|words| [words[first], words[(first + 1).min(lanes - 1)]]);
            if is_narrow {
                let args: Words = pairs.map(|pair| self.builder.op(Op::Halves, &pair)).collect();
                let both = self.builder.op(if saturates { Op::Saturating(opcode) } else { Op::Machine(opcode) }, &args);
                words.extend([both, self.builder.lshr(both, 16)]);
            } else {
                let args: SmallVec<[Value; 6]> = pairs.flatten().collect();
                words.extend(self.builder.op64(Op::Machine(opcode), &args));
            }
        }
        words.truncate(lanes);
        Some(words)
    }
}
