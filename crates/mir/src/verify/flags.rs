//! The rules for state that never outlives a block: SCC, VCC, M0, and whole-wave code.

use wavelift_isa::{Implicit, Reg};
use wavelift_text::Result;

use super::fault::{Checked, ensure, in_inst, in_terminator};
use crate::block::{Condition, Terminator};
use crate::function::Function;
use crate::inst::{Inst, Op};
use crate::operand::Arg;

const M0: Arg = Arg::Reg(Reg::M0);

/// What the instructions of a block have set up so far.
#[derive(Default)]
struct State {
    has_scc: bool,
    has_vcc: bool,
    has_m0: bool,
    /// Within whole-wave code, the saved EXEC.
    whole_wave: Option<Arg>,
}

pub fn check(function: &Function) -> Result<()> {
    for (block, data) in &function.blocks {
        let mut state = State::default();
        for inst in &data.insts {
            state.step(inst).map_err(in_inst(function, inst))?;
        }
        state.end(data.terminator).map_err(in_terminator(function, block))?;
    }
    Ok(())
}

fn no_value(register: &str) -> String {
    format!("it reads {register}, which has no value here")
}

impl State {
    fn step(&mut self, inst: &Inst) -> Checked {
        ensure!(self.has_scc || !inst.reads_implicitly(Implicit::SCC), "{}", no_value("SCC"));
        ensure!(self.has_vcc || !inst.reads_vcc(), "{}", no_value("VCC"));
        ensure!(self.has_m0 || !inst.sources().contains(&M0), "{}", no_value("M0"));
        self.has_scc |= inst.writes_scc();
        self.has_vcc |= inst.results().contains(&Arg::VCC);
        self.has_m0 |= inst.results().contains(&M0);
        match inst.op {
            Op::WithM0(_) | Op::ReadIndexed { .. } | Op::WriteIndexed { .. } => self.has_m0 = false,
            Op::Call | Op::Assembly(_) => {
                // Their clobbers would not be saved in the lanes that were woken.
                ensure!(self.whole_wave.is_none(), "it cannot stand in whole-wave code");
                *self = Self::default();
            }
            // None of the three registers keeps its value into or out of whole-wave code.
            Op::EnterWholeWave => {
                ensure!(self.whole_wave.is_none(), "whole-wave code is nested");
                *self = Self { whole_wave: Some(inst.args[0]), ..Self::default() };
            }
            Op::LeaveWholeWave => {
                ensure!(self.whole_wave == Some(inst.args[0]), "no whole-wave code was entered with this mask");
                *self = Self::default();
            }
            _ => {}
        }
        Ok(())
    }

    fn end(&self, terminator: Terminator) -> Checked {
        ensure!(self.whole_wave.is_none(), "whole-wave code must be left before the end of its block");
        let reads_scc = matches!(terminator, Terminator::Branch { condition: Condition::Scc, .. });
        ensure!(self.has_scc || !reads_scc, "{}", no_value("SCC"));
        Ok(())
    }
}
