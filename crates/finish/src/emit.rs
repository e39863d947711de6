//! Turns machine IR into plain instructions in blocks.
//!
//! 1. Each pseudo-instruction is expanded, and two moves that fill a pair of registers become one.
//! 2. Each instruction gets its shortest encoding.
//! 3. Inline `assembly` is assembled as it is written, into blocks of its own.
//! 4. Each terminator becomes branches, even to the next block. `tidy` removes those that are not needed.
//!
//! Assumes that all registers are allocated. Ensures that blocks keep their order, and their numbers if there is no
//! inline assembly. One more, which is empty, follows them.

mod assembly;
mod trap;

use wavelift_abi::Target;
use wavelift_abi::call::RETURN_ADDRESS;
use wavelift_abi::trap::TRAP;
use wavelift_cfg::{Block, BlockMap};
use wavelift_isa::Opcode::{self, *};
use wavelift_isa::{Feature, Form, Inst, Label, Modifiers, Operand, Processor, Reg, Relocation, SymbolRef, Type};
use wavelift_mir::{self as mir, Arg, Condition, Function, MaskOps, Op, Terminator};

pub use self::assembly::AssemblyError;
use self::assembly::Expander;
use crate::code::{Code, MAX_BRANCHES, branch_to, label_of};
use crate::prologue::restore_m0;

const UNALLOCATED: &str = "an operand has no register";

/// What a function is emitted within.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub target: &'a Target,
    /// The module's own assembly, whose macros and constants inline assembly may use.
    pub module_text: &'a str,
    /// If not, every exit that does not return runs on into whatever follows the function.
    pub ends_program: bool,
    pub keeps_lines: bool,
}

#[derive(Default)]
pub struct Emitted {
    pub code: Code,
    /// For [`Listing::comments`](wavelift_isa::Listing::comments).
    pub comments: Vec<(Label, String)>,
    /// If they are kept, the `line` of each instruction but the branches of terminators.
    pub lines: BlockMap<Vec<u32>>,
}

pub enum EmitError {
    Internal(&'static str),
    Assembly(AssemblyError),
}

pub fn emit(function: &Function, setting: Setting) -> Result<Emitted, EmitError> {
    let mut out = Emitted::default();
    let mut expander = Expander::new(function, setting.target, setting.module_text);
    // The first and the last block that each one has become.
    let mut spans = BlockMap::with_capacity(function.blocks.len());
    for data in function.blocks.values() {
        let first = out.code.blocks.next_key();
        let mut rest = &data.insts[..];
        while let Some(count) = rest.iter().position(mir::Inst::is_assembly).filter(|_| !function.texts.is_empty()) {
            out.add_block(&rest[..count], setting).map_err(EmitError::Internal)?;
            let statement = &rest[count];
            expander.append(statement, &mut out.code, &mut out.comments).map_err(EmitError::Assembly)?;
            for insts in out.code.blocks.values().skip(out.lines.len()).filter(|_| setting.keeps_lines) {
                out.lines.push(vec![statement.line; insts.len()]);
            }
            rest = &rest[count + 1..];
        }
        spans.push((first, out.add_block(rest, setting).map_err(EmitError::Internal)?));
    }
    let end = out.code.blocks.push(Vec::new());
    for (block, &(_, last)) in &spans {
        let insts = &mut out.code.blocks[last];
        let label = |to: Block| label_of(spans[to].0);
        let first_branch = insts.len();
        match function.blocks[block].terminator {
            Terminator::Jump(to) => insts.push(branch_to(s_branch, label(to))),
            Terminator::Exit => insts.push(match function.returns_through {
                Some(pair) => Inst::new(s_setpc_b64, &[pair.into()]),
                None if setting.ends_program => Inst::new(s_endpgm, &[]),
                None => branch_to(s_branch, label_of(end)),
            }),
            Terminator::Branch { condition, taken, otherwise } => {
                let opcode = match condition {
                    Condition::Scc => s_cbranch_scc1,
                    Condition::NoLanes => s_cbranch_execz,
                    Condition::Lanes { .. } => {
                        return Err(EmitError::Internal("a branch on a mask was not linearised"));
                    }
                };
                insts.push(branch_to(opcode, label(taken)));
                insts.push(branch_to(s_branch, label(otherwise)));
            }
        }
        for branch in &mut insts[first_branch..] {
            branch.wave_size = function.wave_size;
        }
    }
    Ok(out)
}

impl Emitted {
    fn add_block(&mut self, sources: &[mir::Inst], setting: Setting) -> Result<Block, &'static str> {
        let processor = setting.target.processor;
        let mut insts = Vec::with_capacity(sources.len() + MAX_BRANCHES);
        let mut lines = Vec::new();
        for source in sources {
            emit_inst(source, setting.target, &mut insts)?;
            if setting.keeps_lines {
                lines.resize(insts.len(), source.line);
            }
        }
        for inst in &mut insts {
            inst.wave_size = setting.target.wave_size;
            inst.shorten(processor);
        }
        if setting.keeps_lines {
            self.lines.push(lines);
        }
        Ok(self.code.blocks.push(insts))
    }
}

/// Appends what one instruction becomes. A move may be merged into the one before it instead.
fn emit_inst(source: &mir::Inst, target: &Target, insts: &mut Vec<Inst>) -> Result<(), &'static str> {
    let processor = target.processor;
    let to_machine = |opcode| source.to_machine(opcode, target.wave_size, Arg::to_operand).ok_or(UNALLOCATED);
    match (source.op, source.args) {
        (Op::Machine(opcode), [to, from, ..]) if to == from && opcode == MaskOps::of(target.wave_size).mov => {}
        (Op::Machine(s_getpc_b64), [Arg::Reg(result), ..]) => {
            insts.push(to_machine(s_getpc_b64)?);
            insts.extend(extend_address(result, processor));
        }
        (Op::Machine(s_trap), [code, ..]) if code == Arg::dword(TRAP.into()) => trap::append(processor, insts),
        (Op::Machine(opcode), _) => {
            let inst = to_machine(opcode)?;
            match insts.last_mut() {
                Some(last) if let Some(merged) = merge_moves(last, &inst, processor) => *last = merged,
                _ => insts.push(inst),
            }
        }
        (Op::Address, [Arg::Reg(result), Arg::Symbol(symbol), ..]) => {
            insts.extend(symbol_address(result, symbol));
            insts.extend(extend_address(result, processor));
        }
        (Op::Dpp8(dpp8), _) => insts.push(Inst { form: Form::Dpp8(dpp8), ..to_machine(v_mov_b32)? }),
        (Op::Dpp(opcode, dpp), _) => {
            let inst = to_machine(opcode)?;
            insts.push(Inst { form: Form::Dpp(dpp), ..inst });
        }
        (Op::SwapRows(opcode), [Arg::Reg(first), ..]) => {
            insts.push(Inst::new(opcode, &[first.into(), first.plus(1).into()]).with(source.mods));
        }
        (Op::ReadIndexed { dwords }, _) => insts.extend(indexed_move(source, Indexed::Source, dwords, processor)?),
        (Op::WriteIndexed { dwords }, _) => insts.extend(indexed_move(source, Indexed::Result, dwords, processor)?),
        (Op::WithM0(opcode), args) => {
            let count = opcode.row().operands().len();
            insts.push(set_m0(operand(args[count])?));
            insts.push(to_machine(opcode)?);
            if processor.has(Feature::LdsNeedsM0) {
                insts.push(restore_m0());
            }
        }
        (Op::Call, [_, address, ..]) => {
            insts.push(Inst::new(s_swappc_b64, &[RETURN_ADDRESS.into(), operand(address)?]));
            if processor.has(Feature::LdsNeedsM0) {
                insts.push(restore_m0());
            }
        }
        (Op::Wait(wait), _) => Inst::for_waits(wait, processor.generation, |inst| insts.push(inst)),
        (Op::Fence | Op::Hint(_), _) => {}
        _ => return Err("a move was not lowered"),
    }
    Ok(())
}

fn operand(arg: Arg) -> Result<Operand, &'static str> {
    arg.to_operand().ok_or(UNALLOCATED)
}

fn set_m0(value: Operand) -> Inst {
    Inst::new(s_mov_b32, &[Reg::M0.into(), value])
}

/// Puts a symbol's address in the pair of SGPRs that starts at `result`.
fn symbol_address(result: Reg, symbol: SymbolRef) -> [Inst; 3] {
    let (low, high) = (result.into(), result.plus(1).into());
    // A relocation counts from its literal. The addend is the literal's distance from the address that was read.
    let distance = |kind, addend| Operand::Symbol(SymbolRef { kind, addend, ..symbol });
    let high_kind =
        if symbol.kind == Relocation::GotPcRel32Lo { Relocation::GotPcRel32Hi } else { Relocation::Rel32Hi };
    [
        Inst::new(s_getpc_b64, &[low]),
        Inst::new(s_add_u32, &[low, low, distance(symbol.kind, 4)]),
        Inst::new(s_addc_u32, &[high, high, distance(high_kind, 12)]),
    ]
}

/// Gives the sign to the top of an address that was made from the program counter, where it lacks that.
fn extend_address(pair: Reg, processor: &Processor) -> Option<Inst> {
    let high = pair.plus(1).into();
    processor.has(Feature::UnsignedProgramCounter).then(|| Inst::new(s_sext_i32_i16, &[high, high]))
}

/// The operand of a move to whose register number an index is added.
#[derive(Clone, Copy)]
enum Indexed {
    Source,
    Result,
}

impl Indexed {
    /// The move that takes the index from M0.
    fn relative_move(self) -> Opcode {
        match self {
            Self::Source => v_movrels_b32,
            Self::Result => v_movreld_b32,
        }
    }

    /// The mode operand of `s_set_gpr_idx_on`, for processors that lack those moves.
    fn index_mode(self) -> Operand {
        match self {
            Self::Source => Operand::Const(1),
            Self::Result => Operand::Const(8),
        }
    }
}

/// A move from or to one VGPR of a tuple of `dwords`.
fn indexed_move(
    source: &mir::Inst,
    indexed: Indexed,
    dwords: u8,
    processor: &Processor,
) -> Result<impl Iterator<Item = Inst> + use<>, &'static str> {
    let to = operand(source.args[0])?;
    let from = operand(source.args[1])?;
    let index = operand(source.args[2])?;
    // The reach tells later passes that the move can touch any register of the tuple.
    let reach = match indexed {
        Indexed::Source => [0, dwords - 1],
        Indexed::Result => [dwords - 1, 0],
    };
    let mods = Modifiers { reach, ..Modifiers::default() };
    let move_with = |opcode| Inst { form: Form::Native, mods, ..Inst::new(opcode, &[to, from]) };
    let (start, opcode, end) = if processor.supports(indexed.relative_move()) {
        (set_m0(index), indexed.relative_move(), processor.has(Feature::LdsNeedsM0).then(restore_m0))
    } else {
        let start_indexing = Inst::new(s_set_gpr_idx_on, &[index, indexed.index_mode()]);
        (start_indexing, v_mov_b32, Some(Inst::new(s_set_gpr_idx_off, &[])))
    };
    Ok([start, move_with(opcode)].into_iter().chain(end))
}

/// One instruction for two moves that fill an aligned pair of registers, if there is one.
#[inline]
fn merge_moves(first: &Inst, second: &Inst, processor: &Processor) -> Option<Inst> {
    let opcode = match (first.opcode, second.opcode) {
        (s_mov_b32, s_mov_b32) => s_mov_b64,
        (v_mov_b32, v_mov_b32) if first.form == second.form => {
            [v_mov_b64, v_pk_mov_b32].into_iter().find(|&opcode| processor.supports(opcode))?
        }
        _ => return None,
    };
    let is_plain =
        |inst: &Inst| !matches!(inst.form, Form::Sdwa(_) | Form::Dpp(_)) && inst.mods == Modifiers::default();
    let result = first.operands[0];
    if !is_plain(first) || !is_plain(second) || !is_aligned_pair(result, second.operands[0]) {
        return None;
    }
    let (low, high) = (first.operands[1], second.operands[1]);
    if opcode == v_pk_mov_b32 {
        // It takes one dword from each of two pairs.
        let high_from_second = Modifiers { op_sel: 0b10, ..Modifiers::default() };
        let merged = Inst::new(opcode, &[result, low, low]).with(high_from_second);
        return (low.is_vgpr() && is_aligned_pair(low, high)).then_some(merged);
    }
    let source = match (low, high) {
        (Operand::Const(low), Operand::Const(high)) if Type::B64.is_inline(high << 32 | low, processor) => {
            Operand::Const(high << 32 | low)
        }
        _ if is_aligned_pair(low, high) => low,
        _ => return None,
    };
    Some(Inst::new(opcode, &[result, source]))
}

/// Whether these are an even SGPR or VGPR and the one after it.
fn is_aligned_pair(low: Operand, high: Operand) -> bool {
    let Some(low) = low.reg() else { return false };
    let number = low.as_sgpr().or(low.as_vgpr());
    number.is_some_and(|number| number % 2 == 0) && high.reg() == Some(low.plus(1))
}
