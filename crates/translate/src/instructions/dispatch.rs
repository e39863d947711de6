//! Fetches an instruction's operands, and sends it to the code for its kind.

use wavelift_ir::{self as ir, AddressSpace, BinaryOp, Flags, Intrinsic, Operand, Type};
use wavelift_lir::{NoWrap, Op, Sign, Value, Words};

use super::atomic::{self, AtomicAccess};
use super::contract::try_contraction;
use super::index_constant::InFrame;
use super::packed::try_packed;
use super::reassociate::try_reassociation;
use crate::assembly::translate_assembly;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::expand::float::Accuracy;
use crate::expand::memory;
use crate::frame::Frame;
use crate::intrinsics::{Call, translate_intrinsic};
use crate::operations::address_space::mark_as_global;
use crate::operations::cast::cast;
use crate::operations::element_pointer::element_pointer;
use crate::operations::{arithmetic, load_store, vector};
use crate::pointer_operand::{destination_pointer, source_pointer, with_scopes};

/// Gives the words of the result, whose type is `ty`.
#[inline]
pub fn translate_instruction(out: &mut Emitter, frame: &Frame, inst: ir::Inst, ty: Type) -> Result<Words, Error> {
    let function = frame.function;
    let instruction = &function[inst];
    if matches!(instruction.op, ir::Op::Binary { .. } | ir::Op::Intrinsic { .. }) {
        if let Some(words) = try_contraction(out, frame, instruction, ty)? {
            return Ok(words);
        }
        if let Some(words) = try_reassociation(out, frame, instruction, ty)? {
            return Ok(words);
        }
        if let Some(words) = try_packed(out, frame, &instruction.op, ty)? {
            return Ok(words);
        }
    }
    match instruction.op {
        ir::Op::Binary { op, lhs, rhs } => {
            let a = frame.get(out, lhs)?;
            let b = frame.get(out, rhs)?;
            let accuracy = if op == BinaryOp::FDiv { frame.accuracy(inst) } else { Accuracy::default() };
            arithmetic::binary(out, op, ty, &a, &b, accuracy)
        }
        ir::Op::FNeg(value) => {
            let words = frame.get(out, value)?;
            arithmetic::negate(out, ty, &words)
        }
        ir::Op::ICmp { predicate, lhs, rhs } => {
            let a = frame.get(out, lhs)?;
            let b = frame.get(out, rhs)?;
            arithmetic::compare_integers(out, predicate, frame.type_of(lhs), &a, &b)
        }
        ir::Op::FCmp { predicate, lhs, rhs } => {
            let a = frame.get(out, lhs)?;
            let b = frame.get(out, rhs)?;
            arithmetic::compare_floats(out, predicate, frame.type_of(lhs), &a, &b)
        }
        ir::Op::Cast { op, value } => {
            let words = frame.get(out, value)?;
            cast(out, op, words, frame.type_of(value), ty)
        }
        ir::Op::Select { condition, if_true, if_false } => {
            let condition = frame.get(out, condition)?;
            let if_true = frame.get(out, if_true)?;
            let if_false = frame.get(out, if_false)?;
            arithmetic::select(out, &condition, &if_true, &if_false)
        }
        ir::Op::Freeze(value) => frame.get(out, value),

        ir::Op::GetElementPtr { element, base, indices } => {
            element_pointer(out, &InFrame(frame), ty, element, base, &function[indices])
        }
        ir::Op::Load { pointer, align, atomic: None } => {
            let is_constant = out.types.address_space(frame.type_of(pointer)) == Some(AddressSpace::CONSTANT);
            let pointer = source_pointer(out, frame, pointer, align, instruction.flags)?;
            let mut words = load_store::load(out, with_scopes(out, frame, inst, pointer), ty)?;
            if is_constant {
                mark_as_global(out, &mut words, ty);
            }
            Ok(words)
        }
        ir::Op::Store { pointer, value, align, atomic: None } => {
            let pointer = destination_pointer(out, frame, pointer, align, instruction.flags)?;
            let words = frame.get(out, value)?;
            load_store::store(out, with_scopes(out, frame, inst, pointer), &words, frame.type_of(value))?;
            Ok(Words::new())
        }

        ir::Op::Load { pointer, align, atomic: Some(sync) } => {
            let access = AtomicAccess::new(out, frame, pointer, align, ty, sync)?;
            atomic::load(out, access)
        }
        ir::Op::Store { pointer, value, align, atomic: Some(sync) } => {
            let access = AtomicAccess::new(out, frame, pointer, align, frame.type_of(value), sync)?;
            atomic::store(out, frame, access, value)
        }
        ir::Op::AtomicRmw { op, pointer, value, align, atomic: sync } => {
            let access = AtomicAccess::new(out, frame, pointer, align, ty, sync)?;
            atomic::read_modify_write(out, frame, inst, access, op, value)
        }
        ir::Op::CmpXchg { pointer, expected, new, align, atomic: sync, failure } => {
            let access = AtomicAccess::new(out, frame, pointer, align, frame.type_of(new), sync)?;
            atomic::compare_exchange(out, frame, access, expected, new, failure)
        }
        ir::Op::Fence(sync) => {
            memory::fence(&mut out.memory(), sync);
            Ok(Words::new())
        }

        ir::Op::ExtractElement { vector, index } => {
            let words = frame.get(out, vector)?;
            let index = element_index(out, frame, index)?;
            Ok(vector::extract_element(out, frame.type_of(vector), &words, index))
        }
        ir::Op::InsertElement { vector, element, index } => {
            let words = frame.get(out, vector)?;
            let element = frame.get(out, element)?;
            let index = element_index(out, frame, index)?;
            Ok(vector::insert_element(out, ty, words, &element, index))
        }
        ir::Op::ShuffleVector { first, second, mask } => {
            let mut joined = frame.get(out, first)?;
            joined.extend(frame.get(out, second)?);
            Ok(vector::shuffle(out, frame.type_of(first), &joined, &function[mask]))
        }
        ir::Op::ExtractValue { aggregate, indices } => {
            let range = out.layout.member_words(frame.type_of(aggregate), &function[indices]);
            Ok(Words::from_slice(&frame.get(out, aggregate)?[range]))
        }
        ir::Op::InsertValue { aggregate, value, indices } => {
            let range = out.layout.member_words(ty, &function[indices]);
            let mut words = frame.get(out, aggregate)?;
            words[range].copy_from_slice(&frame.get(out, value)?);
            Ok(words)
        }

        ir::Op::Intrinsic { intrinsic, args, aligns } => {
            translate_intrinsic(out, &Call { frame, inst, intrinsic, operands: &function[args], aligns, result: ty })
        }
        ir::Op::Assembly { statement, args } => {
            translate_assembly(out, frame, &frame.module.inline_assembly[statement], &function[args], ty)
        }
        ir::Op::Call { .. } | ir::Op::IndirectCall { .. } | ir::Op::Alloca { .. } => {
            unreachable!("the code that walks the body takes these")
        }
        ir::Op::Unsupported(ref what) => Err(out.unsupported(what)),
    }
}

fn element_index(out: &mut Emitter, frame: &Frame, index: Operand) -> Result<Value, Error> {
    let words = frame.get(out, index)?;
    Ok(vector::element_index(out, &words, frame.type_of(index)))
}

/// A fast path for the commonest instructions that give an `i32`. The others need [`translate_instruction`].
#[inline]
pub fn translate_dword_instruction(out: &mut Emitter, frame: &Frame, instruction: &ir::Instruction) -> Option<Value> {
    match instruction.op {
        ir::Op::Binary { op, lhs, rhs } => {
            let op = match op {
                BinaryOp::Add => Op::Add,
                BinaryOp::Sub => Op::Sub,
                BinaryOp::Mul => Op::Mul,
                BinaryOp::And => Op::And,
                BinaryOp::Or => Op::Or,
                BinaryOp::Xor => Op::Xor,
                BinaryOp::Shl => Op::Shl,
                BinaryOp::LShr => Op::Shr(Sign::Unsigned),
                BinaryOp::AShr => Op::Shr(Sign::Signed),
                _ => return None,
            };
            let args = [dword(out, frame, lhs)?, dword(out, frame, rhs)?];
            let no_wrap = no_wrap(out, instruction.flags);
            Some(out.builder.exact_op(op, args, no_wrap))
        }
        ir::Op::Intrinsic { intrinsic: Intrinsic::Fshl, args, .. } => {
            let &[high, low, amount] = &frame.function[args] else { return None };
            let amount = frame.module.as_int(amount).filter(|amount| (1..32).contains(amount))?;
            let args = [dword(out, frame, high)?, dword(out, frame, low)?, out.builder.constant(32 - amount as u32)];
            Some(out.builder.op(Op::FunnelRight, &args))
        }
        _ => None,
    }
}

#[inline]
fn no_wrap(out: &Emitter, flags: Flags) -> NoWrap {
    let unsigned = flags.intersects(Flags::NUW | Flags::DISJOINT);
    let signed = flags.intersects(Flags::NSW | Flags::DISJOINT);
    if (unsigned || signed) && out.trusts_promises() { NoWrap { unsigned, signed } } else { NoWrap::NONE }
}

/// An `i32` operand, unless it is a constant other than a number.
#[inline]
fn dword(out: &mut Emitter, frame: &Frame, operand: Operand) -> Option<Value> {
    match operand {
        Operand::Value(value) => Some(frame.first_word_of(value)),
        Operand::Const(_) => frame.module.as_int(operand).map(|bits| out.builder.constant(bits as u32)),
    }
}
