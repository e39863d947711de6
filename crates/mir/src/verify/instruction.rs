//! The rules for one instruction.
//!
//! It is held against the instruction table by giving its virtual registers physical stand-ins, and asking the encoder's
//! own check. So classes, the constant bus, literals and modifiers have no second set of rules here.

use smallvec::SmallVec;
use wavelift_isa::Opcode::{s_mov_b32, s_mov_b64, s_trap, v_mov_b32};
use wavelift_isa::{self as isa, Flow, Form, Implicit, Opcode, Operand, Processor, Reg, RegRange, Waitcnt};

use super::scope::{Scope, Stage, ensure};
use crate::function::Function;
use crate::inst::{Inst, Op};
use crate::operand::Arg;
use crate::register::{Class, File, Var};

type Outcome = Result<(), String>;

/// Stand-ins start at multiples of this, which suits every tuple.
const ALIGNMENT: u16 = 4;

/// `next` is the instruction after it in its block.
pub fn check(function: &Function, inst: &Inst, next: Option<&Inst>, stage: Stage, scope: &Scope) -> Outcome {
    let mut checker = Checker { function, inst, processor: scope.target.processor, stand_ins: Vec::new() };
    // The wave does not come back from a trap, so its argument may be put in place at any stage.
    let precedes_trap = inst.opcode() == Some(s_mov_b64) && next.is_some_and(|next| next.opcode() == Some(s_trap));
    for (index, &arg) in inst.args.iter().enumerate() {
        match arg {
            Arg::Slot(_) => return Err("a spill slot cannot outlive the allocator".into()),
            Arg::Symbol(symbol) => ensure!(symbol.symbol < scope.symbol_count, "there is no symbol {}", symbol.symbol),
            Arg::Reg(reg) if !(precedes_trap && index == 0) => check_physical(inst, index, reg, stage)?,
            _ => {}
        }
    }
    checker.check_op(stage)?;
    checker.check_tie()?;
    checker.check_fixed_registers(stage)
}

fn file_of(reg: Reg) -> Option<File> {
    if reg.is_vector() { Some(File::Vector) } else { reg.as_sgpr().map(|_| File::Scalar) }
}

fn check_physical(inst: &Inst, index: usize, reg: Reg, stage: Stage) -> Outcome {
    let is_allocated = file_of(reg).is_none_or(|file| stage.has_allocated(file));
    ensure!(is_allocated, "{reg} is the allocator's to give; use a virtual register with `in {reg}`");
    let writes_exec = index < inst.result_count.into() && reg.tuple(1).overlaps(Reg::EXEC.tuple(2));
    ensure!(!writes_exec || stage >= Stage::LanesProtected, "nothing may write EXEC yet");
    Ok(())
}

struct Checker<'a> {
    function: &'a Function,
    inst: &'a Inst,
    processor: &'a Processor,
    /// For each distinct list of dwords among the operands.
    stand_ins: Vec<(SmallVec<[Var; 4]>, RegRange)>,
}

impl Checker<'_> {
    fn check_op(&mut self, stage: Stage) -> Outcome {
        let inst = *self.inst;
        let mask_dwords = self.function.wave_size.mask_dwords();
        let is_plain = inst.mods == isa::Modifiers::default() && inst.sdwa.is_none();
        ensure!(is_plain || inst.opcode().is_some(), "a pseudo-instruction takes no modifiers");
        match inst.op {
            Op::Machine(opcode) => {
                let row = opcode.row();
                ensure!(row.flow == Flow::Next, "only a terminator may branch or end the program");
                ensure!(!row.indexes_registers, "registers are indexed by `read_indexed` and `write_indexed`");
                ensure!(opcode != Opcode::s_waitcnt, "a wait names its counters, as in `wait(vm 0)`");
                ensure!(!row.always_reads().contains(Implicit::M0), "it must be wrapped in `with_m0`");
                let writes_exec = row.implicit_writes.contains(Implicit::EXEC);
                ensure!(!writes_exec || stage >= Stage::LanesProtected, "nothing may write EXEC yet");
                self.check_row(inst, opcode, None, stage)
            }
            Op::WithM0(opcode) => {
                let count = opcode.row().operands().len();
                ensure!(opcode.row().always_reads().contains(Implicit::M0), "the instruction does not read M0");
                ensure!(!opcode.row().indexes_registers && count < Inst::TIED, "it cannot be wrapped in `with_m0`");
                self.check_row(Inst::new(s_mov_b32, &[Arg::Reg(Reg::M0), inst.args[count]]), s_mov_b32, None, stage)?;
                let mut own = inst;
                own.args[count] = Arg::Off;
                self.check_row(own, opcode, None, stage)
            }
            Op::Dpp(dpp) => {
                let writes_all = dpp.bound_ctrl && dpp.row_mask & dpp.bank_mask == 0xF;
                ensure!(writes_all || inst.is_tied, "a lane may get nothing, so the result must be tied");
                self.check_row(inst, v_mov_b32, Some(Form::Dpp(dpp)), stage)
            }
            Op::ReadIndexed { dwords } => {
                self.check_shape(1, &[(File::Vector, 1), (File::Vector, dwords), (File::Scalar, 1)])
            }
            Op::WriteIndexed { dwords } => {
                ensure!(inst.is_tied, "the result must be tied");
                self.check_shape(1, &[(File::Vector, dwords), (File::Vector, 1), (File::Scalar, 1)])
            }
            Op::EnterWholeWave | Op::LeaveWholeWave => {
                ensure!(stage < Stage::LanesProtected, "it should have been spelt out by now");
                ensure!(inst.is_ordered, "it must be `ordered`");
                self.check_shape((inst.op == Op::EnterWholeWave).into(), &[(File::Scalar, mask_dwords)])
            }
            Op::Address => {
                let is_whole = inst.result_count == 1 && inst.args[2..].iter().all(|&arg| arg == Arg::Off);
                ensure!(is_whole && matches!(inst.args[1], Arg::Symbol(_)), "it takes one symbol");
                self.check_operand(0, File::Scalar, 2)
            }
            Op::Wait(wait) => {
                let generation = self.processor.generation;
                let fits = Waitcnt::from_bits(wait.to_bits(generation), generation) == wait;
                ensure!(fits, "a count is too high for this processor");
                self.check_shape(0, &[])
            }
            Op::Fence => Ok(()),
            Op::Move | Op::Swap => Err("only the allocator makes this, and it does not outlive it".into()),
        }
    }

    /// Checks `inst` as an instruction of this row, in the form given or else in its shortest.
    fn check_row(&mut self, inst: Inst, opcode: Opcode, form: Option<Form>, stage: Stage) -> Outcome {
        let row = opcode.row();
        let count = row.operands().len();
        let operands = &inst.args[..if inst.is_tied { Inst::TIED } else { inst.args.len() }];
        ensure!(self.processor.supports(opcode), "{} has no such instruction", self.processor.name);
        ensure!(operands.iter().skip(count).all(|&arg| arg == Arg::Off), "it takes {count} operands");
        // An operand that was virtual in the class of either has a stand-in of each in turn.
        for either in [Class::Vgpr, Class::Agpr] {
            self.stand_ins.clear();
            let mut machine =
                inst.to_machine(opcode, |arg| self.stand_in(arg, either)).ok_or("an operand mixes classes")?;
            machine.form = form.unwrap_or(machine.form);
            self.check_results(&inst, &machine, stage)?;
            for (index, arg) in inst.args[..count].iter().enumerate() {
                let given = self.function.vars(arg).len();
                let wanted = usize::from(machine.dwords(index));
                ensure!(given == 0 || given == wanted, "operand {index} must have {wanted} dwords, not {given}");
            }
            machine.shorten(self.processor);
            machine.check(self.processor).map_err(|illegal| illegal.to_string())?;
            if !inst.args.iter().any(|arg| self.class_of(arg) == Some(Class::VgprOrAgpr)) {
                break;
            }
        }
        Ok(())
    }

    fn check_results(&self, inst: &Inst, machine: &isa::Inst, stage: Stage) -> Outcome {
        let row = machine.row();
        // A buffer atomic gives the old value in the registers of its data.
        let updates_data = row.result_count == 0 && !row.operands().is_empty() && machine.is_written(0);
        let results = row.result_count + u8::from(updates_data);
        ensure!(inst.result_count == results, "it has {results} results");
        let reads_result = updates_data || results > 0 && row.operands()[0].is_read;
        let is_virtual = !self.function.vars(&inst.args[0]).is_empty();
        ensure!(!(reads_result && is_virtual) || inst.is_tied, "it reads its result, which must be tied");
        let writes_source = (usize::from(results)..row.operands().len()).any(|index| machine.is_written(index));
        ensure!(!writes_source || stage.has_allocated(File::Vector), "it writes a source, which SSA form cannot say");
        Ok(())
    }

    /// The class that suits all the dwords of an operand, if it has any and there is one.
    fn class_of(&self, arg: &Arg) -> Option<Class> {
        let mut classes = self.function.vars(arg).iter().map(|&var| self.function.vreg_of(var).class);
        let first = classes.next()?;
        classes.all(|class| class == first).then_some(first)
    }

    /// The operand with physical registers, which only operands with the same dwords share.
    fn stand_in(&mut self, arg: Arg, either: Class) -> Option<Operand> {
        let vars = self.function.vars(&arg);
        if vars.is_empty() {
            return arg.to_operand();
        } else if let Some((_, range)) = self.stand_ins.iter().find(|(known, _)| known[..] == *vars) {
            return Some(range.first.into());
        }
        let register = match self.class_of(&arg).map(|class| if class == Class::VgprOrAgpr { either } else { class })? {
            Class::Sgpr => Reg::sgpr,
            Class::Agpr => Reg::agpr,
            _ => Reg::vgpr,
        };
        let is_free = |range: &RegRange| self.stand_ins.iter().all(|(_, taken)| !taken.overlaps(*range));
        let numbers = (0..self.processor.addressable_sgprs).step_by(ALIGNMENT.into());
        let range = numbers.map(|number| register(number).tuple(vars.len() as u8)).find(is_free)?;
        self.stand_ins.push((vars.into(), range));
        Some(range.first.into())
    }

    /// Checks the operands of a pseudo-instruction, each by its file and width.
    fn check_shape(&self, results: u8, operands: &[(File, u8)]) -> Outcome {
        let inst = self.inst;
        let rest = &inst.args[operands.len()..inst.args.len() - usize::from(inst.is_tied)];
        ensure!(inst.result_count == results, "it has {results} results");
        ensure!(rest.iter().all(|&arg| arg == Arg::Off), "it takes {} operands", operands.len());
        for (index, &(file, dwords)) in operands.iter().enumerate() {
            self.check_operand(index, file, dwords)?;
        }
        Ok(())
    }

    fn check_operand(&self, index: usize, file: File, dwords: u8) -> Outcome {
        let arg = self.inst.args[index];
        let is_source = index >= self.inst.result_count.into();
        let fits = match arg {
            Arg::Reg(reg) if file == File::Vector => {
                reg.as_vgpr().is_some_and(|first| first + u16::from(dwords) <= Reg::VGPRS)
            }
            Arg::Reg(reg) => reg == Reg::VCC || reg.as_sgpr().is_some_and(|first| first % u16::from(dwords) == 0),
            Arg::Const(_, 0) => is_source && (file, dwords) == (File::Scalar, 1),
            _ => self.class_of(&arg) == Some(file.usual_class()) && self.function.vars(&arg).len() == dwords.into(),
        };
        let kind = if file == File::Scalar { "SGPRs" } else { "VGPRs" };
        ensure!(fits && dwords > 0, "operand {index} must be {dwords} {kind}");
        Ok(())
    }

    fn check_tie(&self) -> Outcome {
        let Inst { args: [result, .., old], is_tied, result_count, clobbers_early, .. } = *self.inst;
        if is_tied {
            let shape = |arg: &Arg| (self.class_of(arg), self.function.vars(arg).len());
            let is_alike = if self.class_of(&result).is_some() { shape(&result) == shape(&old) } else { result == old };
            ensure!(result_count == 1 && is_alike, "a tied source must be like the one result");
            ensure!(!clobbers_early, "a tied result cannot be an early clobber");
        }
        Ok(())
    }

    fn check_fixed_registers(&self, stage: Stage) -> Outcome {
        let Some(fixed) = self.function.fixed_registers(self.inst) else { return Ok(()) };
        let inst = self.inst;
        ensure!(!inst.is_tied, "an instruction with a tied result can have no fixed registers");
        let mut written = fixed.clobbers.clone();
        let mut read: Vec<(RegRange, &[Var])> = Vec::new();
        for (index, (arg, &first)) in inst.args.iter().zip(&fixed.operands).enumerate() {
            let Some(first) = first else { continue };
            let vars = self.function.vars(arg);
            if vars.is_empty() {
                let is_met = *arg == Arg::Reg(first) && file_of(first).is_some_and(|file| stage.has_allocated(file));
                ensure!(is_met, "operand {index} is not in {first}");
                continue;
            }
            let range = self.allocatable_range(first, vars)?;
            if index < inst.result_count.into() {
                ensure!(written.iter().all(|other| !other.overlaps(range)), "{range} is written twice");
                written.push(range);
            } else {
                let agrees =
                    |&(other, others): &(RegRange, &[Var])| !other.overlaps(range) || (other, others) == (range, vars);
                ensure!(read.iter().all(agrees), "{range} must hold two sources");
                let is_overwritten = inst.clobbers_early && written.iter().any(|other| other.overlaps(range));
                ensure!(!is_overwritten, "{range} is a source, and an early clobber");
                read.push((range, vars));
            }
        }
        Ok(())
    }

    /// The registers from `first` on, if they can hold these dwords.
    fn allocatable_range(&self, first: Reg, vars: &[Var]) -> Result<RegRange, String> {
        let dwords = vars.len() as u16;
        let (number, limit) = match self.function.vreg_of(vars[0]).class {
            Class::Sgpr => (first.as_sgpr(), self.processor.addressable_sgprs),
            Class::Agpr => (first.as_agpr(), Reg::VGPRS),
            _ => (first.as_vgpr(), Reg::VGPRS),
        };
        let number = number.filter(|number| number + dwords <= limit);
        let Some(number) = number else { return Err(format!("{first} is not of the operand's class, or too high")) };
        let range = first.tuple(dwords as u8);
        ensure!(number % u16::from(self.processor.tuple_alignment(range)) == 0, "{range} is misaligned");
        Ok(range)
    }
}
