//! Executes one instruction of one wave, with its checks.

mod addressing;
mod atomic;
mod bits;
mod buffer;
mod control;
mod convert;
mod cross_lane;
mod hardware_registers;
mod matrix;
mod scalar;
mod transfer;
mod vector;
mod wmma;

pub(crate) use vector::{Staging, VectorPlan};
use wavelift_abi::Target;
use wavelift_isa::{Feature, Format};

use crate::barrier::Barrier;
use crate::checks::{Request, RequestKind, check_replay};
use crate::fault::{Access, Step};
use crate::memory::{GlobalMemory, Lds};
use crate::program::{Decoded, InstId, Program, Unit};
use crate::wave::Wave;

/// A wave with everything that it can reach.
pub(crate) struct Machine<'a> {
    pub target: &'a Target,
    pub wave: &'a mut Wave,
    pub lds: &'a mut Lds,
    pub barrier: &'a mut Barrier,
    pub global: &'a mut GlobalMemory,
    pub staging: &'a mut Staging,
    /// Where the code object lies in global memory.
    pub code_base: u64,
    /// Whether approximate results are moved by an ulp.
    pub perturb: bool,
}

impl Machine<'_> {
    #[inline]
    pub(crate) fn step(&mut self, program: &Program, id: InstId) -> Step {
        let wave = &mut *self.wave;
        let next = &program[id];
        let processor = self.target.processor;
        wave.waits.check(&next.reads, Access::Read, None)?;
        if next.loaded.is_none() {
            wave.waits.check(&next.writes, Access::Write, None)?;
        }
        wave.hazards.step(next, wave.history.newest_first(program), processor)?;
        wave.matrix_hazards.step(next, wave.history.newest_first(program), processor)?;
        if !processor.has(Feature::HalfVccUpdatesVccz) {
            wave.hazards.track_vccz(&next.hazards, processor, || wave.waits.has_scalar_load())?;
        }
        wave.clause.step(next, processor.generation)?;
        if matches!(next.unit, Unit::ScalarMemory | Unit::VectorMemory) && self.target.xnack_may_be_on() {
            check_replay(next, wave.history.newest_first(program))?;
        }
        wave.history.push(id);
        wave.steps += 1;
        wave.pc += u64::from(next.size);
        if next.unit == Unit::Matrix {
            wave.cycles = wave.cycles.max(wave.matrix_free);
            wave.matrix_free = wave.cycles + u64::from(next.cost.matrix);
        }
        let stall = wave.scoreboard.as_mut().map_or(0, |scoreboard| scoreboard.issue(next, wave.cycles));
        wave.cycles += u64::from(stall);
        let start = wave.cycles;
        match next.unit {
            Unit::Control => self.control(next)?,
            Unit::Wait(counts) => self.wait(counts),
            Unit::Scalar => self.scalar(&next.inst)?,
            Unit::ScalarFloat => self.scalar_float(&next.inst, &next.vector)?,
            Unit::Vector => self.vector(&next.inst, &next.vector)?,
            Unit::Wmma => self.wmma(&next.inst)?,
            Unit::Matrix => self.matrix(&next.inst)?,
            Unit::ScalarMemory => self.scalar_memory(next)?,
            Unit::VectorMemory => self.vector_memory(next)?,
            Unit::Lds => self.data_share(next)?,
        }
        self.wave.cycles += u64::from(next.cost.latency);
        if let Some(timeline) = &mut self.wave.timeline {
            timeline.end_instruction(next.cost, stall, self.wave.cycles - start);
        }
        Ok(())
    }

    fn request(&self, kind: RequestKind, next: &Decoded) -> Request {
        let address = self.wave.pc - u64::from(next.size) - self.code_base;
        let finish_cycle = self.wave.cycles + kind.latency(self.target.processor.compute_unit());
        Request {
            kind,
            registers: next.loaded,
            address,
            step: self.wave.steps,
            finish_cycle,
            fills_lds: next.inst.row().loads_into_lds(),
            is_scratch: next.inst.row().format == Format::Scratch,
        }
    }

    /// Puts an instruction on its counters, if it has any.
    fn issue(&mut self, kind: Option<RequestKind>, next: &Decoded) -> Step {
        let Some(kind) = kind else { return Ok(()) };
        self.wave.waits.check(&next.writes, Access::Write, Some(kind))?;
        self.wave.waits.issue(self.request(kind, next));
        if let Some(timeline) = &mut self.wave.timeline {
            timeline.request(kind);
        }
        Ok(())
    }
}
