//! Turns machine IR with all its registers allocated into plain instructions in blocks.

use cranelift_entity::EntityRef;
use wavelift_isa::Opcode::*;
use wavelift_isa::{
    Feature, Form, Inst, Label, MAX_OPERANDS, Modifiers, Operand, Processor, Reg, Relocation, SymbolRef, Type,
};
use wavelift_mir::{self as mir, Arg, Block, Condition, Function, Op, Terminator};

use crate::code::Code;

/// What M0 holds between its other uses, on processors where it bounds every LDS access.
const NO_LDS_LIMIT: Operand = Operand::Const(u32::MAX as u64);

const UNALLOCATED: &str = "an operand has no register";

fn set_m0(to: Operand) -> Inst {
    Inst::new(s_mov_b32, &[Reg::M0.into(), to])
}

fn operand(arg: Arg) -> Result<Operand, &'static str> {
    arg.to_operand().ok_or(UNALLOCATED)
}

/// Each instruction gets its shortest encoding. With `ends_program` false, every exit runs on into whatever follows the function.
pub fn emit(function: Function, processor: &Processor, ends_program: bool) -> Result<Code, &'static str> {
    let label = |block: Block| Operand::Label(Label(block.index() as u32));
    let after_last = label(function.blocks.next_key());
    let mut blocks = Vec::with_capacity(function.blocks.len() + 1);
    for (_, data) in function.blocks {
        let mut insts = Vec::with_capacity(data.insts.len() + 2);
        data.insts.iter().try_for_each(|inst| emit_inst(inst, processor, &mut insts))?;
        match data.terminator {
            Terminator::Jump(to) => insts.push(Inst::new(s_branch, &[label(to)])),
            Terminator::Exit if ends_program => insts.push(Inst::new(s_endpgm, &[])),
            Terminator::Exit => insts.push(Inst::new(s_branch, &[after_last])),
            Terminator::Branch { condition, taken, otherwise } => {
                let opcode = if condition == Condition::Scc { s_cbranch_scc1 } else { s_cbranch_execz };
                insts.extend([Inst::new(opcode, &[label(taken)]), Inst::new(s_branch, &[label(otherwise)])]);
            }
        }
        for inst in &mut insts {
            inst.shorten(processor);
        }
        blocks.push(insts);
    }
    blocks.push(Vec::new());
    Ok(Code { blocks })
}

/// Appends what one instruction becomes. A move may join the one before it instead.
pub fn emit_inst(source: &mir::Inst, processor: &Processor, insts: &mut Vec<Inst>) -> Result<(), &'static str> {
    match (source.op, source.args) {
        (Op::Machine(s_mov_b64), [to, from, ..]) if to == from => {}
        (Op::Machine(opcode), _) => {
            let inst = source.to_machine(opcode, Arg::to_operand).ok_or(UNALLOCATED)?;
            match insts.last_mut() {
                Some(last) if let Some(both) = paired_move(last, &inst, processor) => *last = both,
                _ => insts.push(inst),
            }
        }
        (Op::Address, [Arg::Reg(low), Arg::Symbol(symbol), ..]) => {
            // Each literal counts from its own place, which is this far past the address that was read.
            let part = |kind, addend| Operand::Symbol(SymbolRef { kind, addend, ..symbol });
            insts.extend([
                Inst::new(s_getpc_b64, &[low.into()]),
                Inst::new(s_add_u32, &[low.into(), low.into(), part(Relocation::Rel32Lo, 4)]),
                Inst::new(s_addc_u32, &[low.plus(1).into(), low.plus(1).into(), part(Relocation::Rel32Hi, 12)]),
            ]);
        }
        (Op::Dpp(dpp), [Arg::Reg(to), Arg::Reg(from), ..]) => {
            insts.push(Inst { form: Form::Dpp(dpp), ..Inst::new(v_mov_b32, &[to.into(), from.into()]) });
        }
        (Op::ReadIndexed { dwords }, args) => indexed_move([0, dwords - 1], args, processor, insts)?,
        (Op::WriteIndexed { dwords }, args) => indexed_move([dwords - 1, 0], args, processor, insts)?,
        (Op::WithM0(opcode), args) => {
            let count = opcode.row().operands().len();
            let operands: Vec<Operand> = args[..=count].iter().map(|&arg| operand(arg)).collect::<Result<_, _>>()?;
            insts.extend([set_m0(operands[count]), Inst::new(opcode, &operands[..count])]);
            insts.extend(processor.has(Feature::LdsNeedsM0).then(|| set_m0(NO_LDS_LIMIT)));
        }
        (Op::Wait(wait), _) => insts.push(Inst::waitcnt(wait, processor.generation)),
        (Op::Fence, _) => {}
        _ => return Err("a move was not lowered"),
    }
    Ok(())
}

/// A move whose result or source, whichever has a reach, is counted on by an index.
fn indexed_move(
    reach: [u8; 2],
    [to, from, index, ..]: [Arg; MAX_OPERANDS],
    processor: &Processor,
    insts: &mut Vec<Inst>,
) -> Result<(), &'static str> {
    /// The operand of `s_set_gpr_idx_on` that indexes the first source, and the result.
    const MODES: [u64; 2] = [1, 8];
    let (operands, index, writes) = ([operand(to)?, operand(from)?], operand(index)?, usize::from(reach[0] > 0));
    let mods = Modifiers { reach, ..Modifiers::default() };
    let moving = |opcode| Inst { form: Form::Native, mods, ..Inst::new(opcode, &operands) };
    let relative = [v_movrels_b32, v_movreld_b32][writes];
    insts.extend(if processor.supports(relative) {
        [set_m0(index), moving(relative), set_m0(NO_LDS_LIMIT)]
    } else {
        let on = Inst::new(s_set_gpr_idx_on, &[index, Operand::Const(MODES[writes])]);
        [on, moving(v_mov_b32), Inst::new(s_set_gpr_idx_off, &[])]
    });
    Ok(())
}

/// One instruction for two moves that fill an aligned pair of registers.
#[inline]
fn paired_move(first: &Inst, second: &Inst, processor: &Processor) -> Option<Inst> {
    let wide = match (first.opcode, second.opcode) {
        (s_mov_b32, s_mov_b32) => s_mov_b64,
        (v_mov_b32, v_mov_b32) if first.form == second.form => {
            [v_mov_b64, v_pk_mov_b32].into_iter().find(|&opcode| processor.supports(opcode))?
        }
        _ => return None,
    };
    let is_pair = |low: Operand, high: Operand| {
        let number = low.reg().and_then(|low| low.as_sgpr().or(low.as_vgpr()));
        number.is_some_and(|number| number % 2 == 0) && low.reg().map(|low| low.plus(1)) == high.reg()
    };
    let is_plain =
        !matches!(first.form, Form::Sdwa(_) | Form::Dpp(_)) && [first.mods, second.mods] == [Modifiers::default(); 2];
    let source = match (first.operands[1], second.operands[1]) {
        _ if !is_plain || !is_pair(first.operands[0], second.operands[0]) => return None,
        (low, high) if wide == v_pk_mov_b32 => {
            let high_from_second = Modifiers { op_sel: 0b10, ..Modifiers::default() };
            let both = Inst::new(wide, &[first.operands[0], low, low]).with(high_from_second);
            return (low.is_vgpr() && is_pair(low, high)).then_some(both);
        }
        (Operand::Const(low), Operand::Const(high)) if Type::B64.is_inline(high << 32 | low, processor) => {
            Operand::Const(high << 32 | low)
        }
        (low, high) if is_pair(low, high) => low,
        _ => return None,
    };
    Some(Inst::new(wide, &[first.operands[0], source]))
}
