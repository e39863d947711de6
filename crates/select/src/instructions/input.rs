//! Values that the wave starts with, and addresses that the loader decides. Assumes that the interface has them.

use std::ops::Range;

use smallvec::smallvec;
use wavelift_abi::{Input, RegisterFile, WAVE_ID};
use wavelift_isa::{Opcode, Reg, Relocation, SymbolRef};
use wavelift_lir::{InstData, Value};
use wavelift_mir::{self as mir, Arg, File, Preload};

use crate::emitter::Emitter;

pub fn preloaded(out: &mut Emitter, data: InstData, input: Input) {
    if let Some(register) = out.context.target.architected_register(input) {
        out.function.enabled_inputs.insert(input);
        return architected(out, data.result(0), register, out.context.target.packed_bits(input));
    }
    let vars = out.function.input(input);
    for (result, var) in data.results().zip(vars) {
        out.function.set_line_of(var, data.line);
        out.assign(result, var.into());
    }
}

/// Copies some bits, or all, of a register outside the SGPR file.
fn architected(out: &mut Emitter, result: Value, register: Reg, bits: Option<Range<u32>>) {
    let result = out.register(result);
    match bits {
        Some(bits) => {
            let field = Arg::dword((bits.len() as u32) << 16 | bits.start);
            out.emit(Opcode::s_bfe_u32, &[result, Arg::Reg(register), field]);
        }
        None => out.emit(Opcode::s_mov_b32, &[result, Arg::Reg(register)]),
    }
}

pub fn wave_id(out: &mut Emitter, result: Value) {
    let (register, bits) = WAVE_ID;
    architected(out, result, register, Some(bits));
}

pub fn work_item_id(out: &mut Emitter, data: InstData, dimension: u8) {
    let input = Input::WORK_ITEM_IDS[usize::from(dimension)];
    let context = out.context;
    // Where a kernel enables only the id of x, that has the packed register to itself.
    let may_have_others = || context.interface.is_callable() || context.reads_y_or_z_id();
    let Some(bits) = context.interface.packed_bits(context.target, input).filter(|_| may_have_others()) else {
        return preloaded(out, data, input);
    };
    out.function.enabled_inputs.insert(input);
    let packed = out.function.input(Input::WorkItemIdX)[0];
    out.function.set_line_of(packed, data.line);
    let result = out.register(data.result(0));
    out.emit(Opcode::v_bfe_u32, &[result, packed.into(), Arg::dword(bits.start), Arg::dword(bits.len() as u32)]);
}

pub fn argument(out: &mut Emitter, result: Value, file: RegisterFile, index: u16) {
    let register = out.register(result);
    let var = out.function.vars(&register)[0];
    out.function.preloads.push((Preload::Argument { file, index }, smallvec![var]));
}

/// The register must be read as 64 bits, of which the high word is the aperture.
pub fn aperture(out: &mut Emitter, result: Value, register: Reg) {
    let [low, high] = out.function.new_pair(File::Scalar);
    out.emit(Opcode::s_mov_b64, &[Arg::Pair([low, high]), Arg::Reg(register)]);
    out.assign(result, high.into());
}

pub fn symbol(out: &mut Emitter, data: InstData, symbol: u32, kind: Relocation) {
    let result = out.define(data.results());
    out.push(symbol_address(result, symbol, kind));
}

pub fn symbol_address(result: Arg, symbol: u32, kind: Relocation) -> mir::Inst {
    mir::Inst::pseudo(mir::Op::Address, 1, &[result, Arg::Symbol(SymbolRef { symbol, kind, addend: 0 })])
}
