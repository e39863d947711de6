//! Executes one instruction of one wave, with its checks.

mod addressing;
mod control;
mod cross_lane;
mod scalar;
mod transfer;
mod vector;

pub(crate) use vector::Alu;
use wavelift_abi::Target;

use crate::checks::{Kind, Request};
use crate::fault::{Access, Step};
use crate::memory::{GlobalMemory, Lds};
use crate::program::{Decoded, Unit};
use crate::wave::Wave;

/// A wave with everything that it can reach.
pub(crate) struct Machine<'a> {
    pub target: &'a Target,
    pub wave: &'a mut Wave,
    pub lds: &'a mut Lds,
    pub global: &'a mut GlobalMemory,
    pub alu: &'a mut Alu,
}

impl Machine<'_> {
    #[inline]
    pub(crate) fn step(&mut self, next: &Decoded) -> Step {
        let wave = &mut *self.wave;
        wave.waits.check(&next.reads, Access::Read, None)?;
        if next.loaded.is_none() {
            wave.waits.check(&next.writes, Access::Write, None)?;
        }
        wave.hazards.step(&next.inst, &next.hazards, self.target.processor)?;
        wave.hazards.track_vccz(&next.hazards, self.target.processor, || wave.waits.has_scalar_load())?;
        if self.target.xnack_may_be_on() {
            wave.replay.step(next)?;
        }
        wave.steps += 1;
        wave.pc += next.size;
        match next.unit {
            Unit::Control => self.control(&next.inst)?,
            Unit::Scalar => self.scalar(&next.inst)?,
            Unit::Vector => self.vector(&next.inst)?,
            Unit::ScalarMemory => self.scalar_memory(next)?,
            Unit::VectorMemory => self.vector_memory(next)?,
            Unit::Lds => self.data_share(next)?,
        }
        self.wave.cycles += next.cycles;
        Ok(())
    }

    fn request(&self, kind: Kind, next: &Decoded) -> Request {
        Request { kind, registers: next.loaded, address: next.address, step: self.wave.steps, cycle: self.wave.cycles }
    }

    /// Puts a memory instruction on its counters.
    fn issue(&mut self, kind: Kind, next: &Decoded) -> Step {
        self.wave.waits.check(&next.writes, Access::Write, Some(kind))?;
        self.wave.waits.issue(self.request(kind, next));
        Ok(())
    }
}
