//! Inline assembly: one instruction, with copies round it for the operands that are in another file than their values.

use smallvec::SmallVec;
use wavelift_isa::Opcode::{v_accvgpr_read_b32, v_accvgpr_write_b32, v_mov_b32};
use wavelift_isa::RegRange;
use wavelift_lir::{Assembly, InstData, Value};
use wavelift_mir::{self as mir, Arg, File, FixedRegisters, Var};

use super::call::scalar_var;
use crate::emitter::Emitter;

pub fn select(out: &mut Emitter, data: InstData, assembly: Assembly, args: &[Value]) {
    let statement = &out.context.source.statements[assembly.statement];
    let results: Vec<Value> = data.results().collect();
    let mut operands = Vec::new();
    let mut copies_out = Vec::new();
    for (range, values) in split(&statement.results, &results) {
        operands.push(result(out, file_of(range), values, &mut copies_out));
    }
    for (range, values) in split(&statement.sources, args) {
        operands.push(source(out, file_of(range), values));
    }

    let mut fixed = FixedRegisters { clobbers: statement.clobbers.clone(), ..FixedRegisters::default() };
    let text = out.function.texts.push(statement.text.clone());
    let mut op = mir::Assembly { text, dwords: <_>::default(), is_blank: statement.is_blank };
    let mut args = [Arg::Off; wavelift_isa::MAX_OPERANDS];
    for (index, (range, operand)) in statement.results.iter().chain(&statement.sources).zip(&operands).enumerate() {
        let is_tied_source = statement.is_tied && index + 1 == operands.len();
        let index = if is_tied_source { mir::Inst::TIED } else { index };
        args[index] = *operand;
        op.dwords[index] = range.dwords;
        fixed.operands[index] = statement.is_fixed.then_some(range.first);
    }
    let inst = mir::Inst {
        is_tied: statement.is_tied,
        clobbers_early: statement.clobbers_early,
        is_ordered: statement.has_effect,
        ..mir::Inst::pseudo(mir::Op::Assembly(op), statement.results.len() as u8, &args)
    };
    let inst = out.function.with_fixed_registers(inst, fixed);
    out.push(inst);
    for copy in copies_out {
        out.push(copy);
    }
}

/// Each operand with its dwords.
fn split<'a>(operands: &'a [RegRange], mut values: &'a [Value]) -> impl Iterator<Item = (RegRange, &'a [Value])> {
    operands.iter().map(move |&range| (range, values.split_off(..usize::from(range.dwords)).unwrap_or_default()))
}

fn file_of(range: RegRange) -> File {
    match range.first {
        first if first.is_vgpr() => File::Vector,
        first if first.is_agpr() => File::Accumulator,
        _ => File::Scalar,
    }
}

fn result(out: &mut Emitter, file: File, values: &[Value], copies_out: &mut Vec<mir::Inst>) -> Arg {
    let opcode = match file {
        File::Accumulator => v_accvgpr_read_b32,
        File::Scalar if !out.context.is_scalar(values[0]) => v_mov_b32,
        _ => return out.define(values.iter().copied()),
    };
    let register = out.function.new_vreg(file.usual_class(), values.len() as u8);
    for (&value, var) in values.iter().zip(register.vars()) {
        copies_out.push(mir::Inst::new(opcode, &[out.register(value), var.into()]));
    }
    out.function.whole(register)
}

fn source(out: &mut Emitter, file: File, values: &[Value]) -> Arg {
    let vars: SmallVec<[Var; 4]> = match file {
        File::Accumulator => values.iter().map(|&value| in_agpr(out, value)).collect(),
        File::Scalar => values.iter().map(|&value| scalar_var(out, value, &[])).collect(),
        _ => return out.tuple_in(file, values),
    };
    out.function.tuple(&vars)
}

fn in_agpr(out: &mut Emitter, value: Value) -> Var {
    let from = out.inline_or_vgpr(value);
    let agpr = out.function.new_var(File::Accumulator);
    out.emit(v_accvgpr_write_b32, &[agpr.into(), from]);
    agpr
}
