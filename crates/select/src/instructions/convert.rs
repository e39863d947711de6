//! Conversions of packed floats. Assumes that the processor has them.

use wavelift_isa::Opcode::{self, *};
use wavelift_isa::{Modifiers, Type};
use wavelift_lir::{InstData, Op, Value};
use wavelift_mir::{self as mir, Arg, File};

use crate::emitter::Emitter;
use crate::valu;

/// AMD's manual allows only VGPRs as sources, and an inline constant as the scale. Assemblers take more.
pub fn select(out: &mut Emitter, data: InstData, opcode: Opcode, op_sel: u8, args: &[Value]) {
    let row = opcode.row();
    let result = out.define(data.results());
    let mut inst = mir::Inst::new(opcode, &[result]).with(Modifiers { op_sel, ..Modifiers::default() });
    let is_scaled = row.conversion.is_some_and(|conversion| conversion.is_scaled);
    let mut rest = args;
    for (index, info) in row.operands().iter().enumerate().skip(1) {
        let words;
        (words, rest) = rest.split_at(info.dwords.into());
        let is_scale = is_scaled && index + 1 == row.operands().len();
        inst.args[index] = if is_scale { out.inline_or_vgpr(words[0]) } else { out.tuple_in(File::Vector, words) };
    }
    if let [old] = *rest {
        let old = unshared_copy(out, old, &inst);
        inst = inst.tied_to(old);
    }
    out.push(inst);
}

/// The old result in a VGPR that holds no source, as a conversion may write one element before it reads the next.
fn unshared_copy(out: &mut Emitter, old: Value, inst: &mir::Inst) -> Arg {
    if !out.context.is_scalar(old) {
        let var = out.in_file(File::Vector, old);
        if !inst.sources().iter().any(|source| out.function.vars(source).contains(&var)) {
            return var.into();
        }
    }
    let copy = out.new_var_for(File::Vector, old).into();
    let original = out.operand(old);
    out.emit(v_mov_b32, &[copy, original]);
    copy
}

/// Makes one instruction of two conversions from f32 whose results are the halves of a dword, if there is one.
pub fn try_pair(out: &mut Emitter, result: Value, low: Value, high: Value) -> bool {
    if !out.context.processor.supports(v_cvt_pk_f16_f32) || out.context.source.changes_float_mode {
        return false;
    }
    let converted = |half: Value| match out.absorbable(half)? {
        (Op::Machine(v_cvt_f16_f32), &[single]) => Some((Type::F16, single)),
        (Op::Machine(v_cvt_pk_bf16_f32), &[single, _]) => Some((Type::Bf16, single)),
        _ => None,
    };
    let (opcode, singles) = match (converted(low), converted(high)) {
        (Some((Type::F16, a)), Some((Type::F16, b))) => (v_cvt_pk_f16_f32, [a, b]),
        (Some((Type::Bf16, a)), Some((Type::Bf16, b))) => (v_cvt_pk_bf16_f32, [a, b]),
        _ => return false,
    };
    let result = out.register(result);
    valu::emit(out, opcode, &[result], &singles);
    true
}
