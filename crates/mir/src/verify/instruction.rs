//! The rules for one instruction: which operations and physical registers a stage allows, and the operands of each
//! pseudo-instruction.

use wavelift_abi::call::RETURN_ADDRESS;
use wavelift_isa::Opcode::{s_mov_b32, s_mov_b64, s_trap};
use wavelift_isa::{self as isa, Flow, Form, Implicit, Modifiers, Opcode, Processor, Reg, Relocation, SymbolRef};

use super::encoding::Encoding;
use super::fault::{Checked, counted, ensure};
use super::scope::{Scope, Stage, file_of};
use crate::assembly::Assembly;
use crate::function::Function;
use crate::inst::{Inst, Op, suits_dpp};
use crate::operand::Arg;
use crate::register::File;

/// What an operand of a pseudo-instruction must be.
#[derive(Clone, Copy)]
enum Shape {
    Vgprs(u8),
    Sgprs(u8),
}

struct Checker<'a> {
    function: &'a Function,
    inst: &'a Inst,
    stage: Stage,
    processor: &'a Processor,
}

/// `next` is the instruction after it in its block.
pub fn check(function: &Function, inst: &Inst, next: Option<&Inst>, stage: Stage, scope: &Scope) -> Checked {
    let checker = Checker { function, inst, stage, processor: scope.target.processor };
    for (index, arg) in inst.args.iter().enumerate() {
        match *arg {
            Arg::Off | Arg::Const(..) | Arg::Var(_) => {}
            Arg::Pair(_) | Arg::Tuple { .. } => {
                ensure!(function.common_class(function.vars(arg)).is_some(), "operand {index} mixes classes");
            }
            Arg::Slot(_) => return Err("a spill slot cannot outlive the allocator".into()),
            Arg::Symbol(symbol) => {
                ensure!(symbol.symbol < scope.symbol_count, "there is no symbol {}", symbol.symbol);
                // It counts from an `s_getpc_b64`, which a pass could part it from.
                ensure!(!symbol.kind.is_relative() || inst.op == Op::Address, "only `address` takes a relative symbol");
            }
            Arg::Reg(_) if index == 0 && sets_up_trap(inst, next) => {}
            Arg::Reg(reg) => checker.check_physical(index, reg)?,
        }
    }
    checker.check_op()
}

/// The wave does not come back from a trap, so the trap's argument may be put in its SGPRs at any stage.
fn sets_up_trap(inst: &Inst, next: Option<&Inst>) -> bool {
    let is_ordered = |inst: &Inst, opcode| inst.op == Op::Machine(opcode) && inst.is_ordered;
    is_ordered(inst, s_mov_b64)
        && inst.args[0] == Arg::Reg(Reg::sgpr(0))
        && next.is_some_and(|next| is_ordered(next, s_trap))
}

impl Checker<'_> {
    fn check_physical(&self, index: usize, reg: Reg) -> Checked {
        let is_allocated = file_of(reg).is_none_or(|file| self.stage.has_allocated(file));
        ensure!(is_allocated, "{reg} is the allocator's to give; use a virtual register with `in {reg}`");
        // Liveness does not know these names, so a pass could move the instruction away from the value.
        let is_untracked = matches!(reg, Reg::VCC_HI | Reg::SCC);
        ensure!(!is_untracked || self.stage >= Stage::Allocated, "{reg} cannot be named until SGPRs are allocated");
        if index < self.inst.result_count.into() && matches!(reg, Reg::EXEC | Reg::EXEC_HI) {
            self.check_exec_is_writable()?;
        }
        Ok(())
    }

    fn check_exec_is_writable(&self) -> Checked {
        ensure!(self.stage >= Stage::LanesProtected, "nothing may write EXEC yet");
        Ok(())
    }

    fn encoding(&self) -> Encoding<'_> {
        Encoding { function: self.function, processor: self.processor, stage: self.stage }
    }

    fn check_op(&self) -> Checked {
        let inst = self.inst;
        let is_plain = inst.mods == Modifiers::default() && inst.sdwa.is_none();
        let names_instruction = matches!(inst.op, Op::Machine(_) | Op::Dpp(..) | Op::WithM0(_) | Op::SwapRows(_));
        ensure!(is_plain || names_instruction, "a pseudo-instruction takes no modifiers");
        match inst.op {
            Op::Machine(opcode) => self.check_machine(opcode),
            Op::WithM0(opcode) => self.check_with_m0(opcode),
            Op::Dpp(opcode, dpp) => {
                let writes_all = dpp.bound_ctrl && dpp.row_mask & dpp.bank_mask == 0xF;
                ensure!(writes_all || inst.is_tied, "a lane may get nothing, so the result must be tied");
                ensure!(suits_dpp(opcode) && inst.sdwa.is_none(), "the instruction cannot take DPP here");
                self.encoding().check(inst, opcode, Some(Form::Dpp(dpp)))
            }
            Op::Dpp8(dpp8) => self.encoding().check(inst, Opcode::v_mov_b32, Some(Form::Dpp8(dpp8))),
            Op::SwapRows(opcode) => {
                ensure!(opcode.row().swaps_rows, "the instruction does not swap rows");
                ensure!(inst.is_tied && inst.sdwa.is_none(), "the result must be tied, and whole");
                let machine = isa::Inst::new(opcode, &[Reg::vgpr(0).into(), Reg::vgpr(1).into()]).with(inst.mods);
                machine.check(self.processor).map_err(|illegal| illegal.to_string())?;
                self.check_shapes(&[Shape::Vgprs(2)], &[])
            }
            Op::ReadIndexed { dwords } => {
                self.check_shapes(&[Shape::Vgprs(1)], &[Shape::Vgprs(dwords), Shape::Sgprs(1)])
            }
            Op::WriteIndexed { dwords } => {
                ensure!(inst.is_tied, "the result must be tied");
                self.check_shapes(&[Shape::Vgprs(dwords)], &[Shape::Vgprs(1), Shape::Sgprs(1)])
            }
            Op::EnterWholeWave | Op::LeaveWholeWave => {
                ensure!(self.stage < Stage::LanesProtected, "none is left after `inactive-lanes`");
                ensure!(inst.is_ordered, "it must be `ordered`");
                let mask = [Shape::Sgprs(self.function.wave_size.mask_dwords())];
                if inst.op == Op::EnterWholeWave {
                    self.check_shapes(&mask, &[])
                } else {
                    self.check_shapes(&[], &mask)
                }
            }
            Op::Address => {
                // The three instructions have relocations and addends of their own, so no others can be honoured.
                let is_plain_symbol = matches!(
                    inst.args[1],
                    Arg::Symbol(SymbolRef { kind: Relocation::Rel32Lo | Relocation::GotPcRel32Lo, addend: 0, .. })
                );
                let has_no_more = inst.args[2..].iter().all(|&arg| arg == Arg::Off);
                let is_whole = inst.result_count == 1 && is_plain_symbol && has_no_more;
                ensure!(is_whole, "it has one result, and one source such as `symbol(0, rel32-lo, 0)`");
                self.check_shape(0, Shape::Sgprs(2))
            }
            Op::Call => {
                ensure!(inst.is_ordered && inst.result_count == 1, "it must be `ordered`, with one result or `off`");
                let fixed = self.function.fixed_registers(inst).cloned().unwrap_or_default();
                let is_fixed =
                    |index: usize| index == 1 || inst.args[index] == Arg::Off || fixed.operands[index].is_some();
                ensure!((0..inst.args.len()).all(is_fixed), "every operand but the address must be fixed");
                let is_clobbered = |reg: Reg| fixed.clobbers.iter().any(|range| range.overlaps(reg.tuple(1)));
                ensure!(RETURN_ADDRESS.tuple(2).regs().all(is_clobbered), "it must clobber the return address");
                self.check_shape(1, Shape::Sgprs(2))
            }
            Op::Assembly(assembly) => self.check_assembly(assembly),
            Op::FrameSize | Op::RaiseStack => {
                ensure!(self.stage < Stage::Framed, "none is left after `frame`");
                ensure!(inst.is_ordered || inst.op == Op::FrameSize, "it must be `ordered`");
                let sources: &[Shape] = if inst.op == Op::FrameSize { &[] } else { &[Shape::Sgprs(1)] };
                self.check_shapes(&[Shape::Sgprs(1)], sources)
            }
            Op::Wait(wait) => {
                let generation = self.processor.generation;
                if let Some(counter) = wait.misfit(generation) {
                    ensure!(
                        counter.info(generation).is_some(),
                        "this processor has no counter `{}`",
                        counter.short_name()
                    );
                    return Err("a count is too high for this processor".into());
                }
                self.check_shapes(&[], &[])
            }
            Op::Fence => Ok(()),
            Op::Hint(_) => {
                ensure!(inst.is_ordered, "it must be `ordered`");
                self.check_shapes(&[], &[])
            }
            Op::Move | Op::Swap => Err("only the allocator makes this, and it does not outlive it".into()),
        }
    }

    /// Its text is checked only when it is assembled.
    fn check_assembly(&self, assembly: Assembly) -> Checked {
        for (index, (arg, dwords)) in self.inst.args.iter().zip(assembly.dwords).enumerate() {
            let fits = match *arg {
                Arg::Reg(first) => self.processor.can_allocate(first.tuple(dwords)),
                Arg::Const(..) | Arg::Symbol(_) => false,
                _ => self.function.vars(arg).len() == usize::from(dwords),
            };
            ensure!(fits, "operand {index} must be {}", counted(dwords, "register"));
        }
        Ok(())
    }

    fn check_machine(&self, opcode: Opcode) -> Checked {
        let row = opcode.row();
        ensure!(row.flow == Flow::Next, "only a terminator may branch or end the program");
        ensure!(!row.indexes_registers, "registers are indexed by `read_indexed` and `write_indexed`");
        ensure!(
            self.inst.is_ordered || !opcode.is_barrier() && !self.inst.is_scheduling_barrier(),
            "it must be `ordered`"
        );
        let with_any_count = isa::Inst { operands: [isa::Operand::Const(0); _], ..isa::Inst::new(opcode, &[]) };
        ensure!(
            with_any_count.waits(self.processor.generation).is_none(),
            "a wait names its counters, as in `wait(vm 0)`"
        );
        ensure!(!row.always_reads().contains(Implicit::M0), "it must be wrapped in `with_m0`");
        if row.implicit_writes.contains(Implicit::EXEC) {
            self.check_exec_is_writable()?;
        }
        self.encoding().check(self.inst, opcode, None)
    }

    /// Checks the move to M0 and the instruction itself, one after the other.
    fn check_with_m0(&self, opcode: Opcode) -> Checked {
        let row = opcode.row();
        let m0_index = row.operands().len();
        ensure!(row.always_reads().contains(Implicit::M0), "the instruction does not read M0");
        ensure!(!row.indexes_registers && m0_index < Inst::TIED, "it cannot be wrapped in `with_m0`");

        ensure!(self.inst.is_ordered || !row.loads_into_lds(), "it must be `ordered`");

        let set_m0 = Inst::new(s_mov_b32, &[Arg::Reg(Reg::M0), self.inst.args[m0_index]]);
        let is_scalar = self.encoding().check(&set_m0, s_mov_b32, None).is_ok();
        ensure!(is_scalar, "operand {m0_index} goes to M0, so it must be one scalar dword");

        let mut wrapped = *self.inst;
        wrapped.args[m0_index] = Arg::Off;
        self.encoding().check(&wrapped, opcode, None)
    }

    fn check_shapes(&self, results: &[Shape], sources: &[Shape]) -> Checked {
        let count = results.len() + sources.len();
        ensure!(usize::from(self.inst.result_count) == results.len(), "it has {}", counted(results.len(), "result"));
        let has_no_more = self.inst.untied_args()[count..].iter().all(|&arg| arg == Arg::Off);
        ensure!(has_no_more, "it takes {}", counted(count, "operand"));
        for (index, &shape) in results.iter().chain(sources).enumerate() {
            self.check_shape(index, shape)?;
        }
        Ok(())
    }

    fn check_shape(&self, index: usize, shape: Shape) -> Checked {
        let (file, dwords, noun) = match shape {
            Shape::Vgprs(dwords) => (File::Vector, dwords, "VGPR"),
            Shape::Sgprs(dwords) => (File::Scalar, dwords, "SGPR"),
        };
        ensure!(dwords > 0, "a tuple cannot be empty");
        let arg = &self.inst.args[index];
        let width = u16::from(dwords);
        let fits = match (*arg, shape) {
            (Arg::Reg(reg), Shape::Vgprs(_)) => reg.as_vgpr().is_some_and(|first| first + width <= Reg::VGPRS),
            (Arg::VCC, Shape::Sgprs(_)) => dwords == self.function.wave_size.mask_dwords(),
            (Arg::Reg(reg), Shape::Sgprs(_)) => reg
                .as_sgpr()
                .is_some_and(|first| first % width == 0 && first + width <= self.processor.addressable_sgprs),
            (Arg::Const(_, 0), Shape::Sgprs(1)) => index >= self.inst.result_count.into(),
            _ => {
                let vars = self.function.vars(arg);
                self.function.common_class(vars) == Some(file.usual_class()) && vars.len() == usize::from(dwords)
            }
        };
        ensure!(fits, "operand {index} must be {}", counted(dwords, noun));
        Ok(())
    }
}
