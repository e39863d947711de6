//! Counts the wait states between the instructions of each hazard, along the path that a wave really takes.

use std::collections::VecDeque;

use wavelift_isa::{Feature, HAZARDS, Hazard, Inst, MAX_NOP_WAIT_STATES, Opcode, Operand, Processor, Reg};

use super::RegSet;
use crate::fault::Cause;
use crate::wave::set_bits;

/// More than any hazard's wait states, and so the most instructions worth remembering.
const MEMORY: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum VccUse {
    None,
    WritesHalf,
    WritesWhole,
    TestsZero,
}

/// The parts that one instruction can play in hazards.
pub(crate) struct HazardRoles {
    /// A bit for each row of [`HAZARDS`] in which it can come first, and second.
    starts: u32,
    ends: u32,
    vcc: VccUse,
    /// The wait states that it gives to others.
    pub gives: u8,
}

impl HazardRoles {
    pub(crate) fn of(inst: &Inst, writes: &RegSet, processor: &Processor) -> Self {
        let (mut starts, mut ends) = (0, 0);
        for (row, hazard) in HAZARDS.iter().enumerate().filter(|(_, hazard)| hazard.wait_states(processor) > 0) {
            // Most VALU instructions write no scalar register, and would only slow the search down.
            let is_idle = hazard.cause == wavelift_isa::Cause::ValuWritesScalar && !writes.has_scalars();
            starts |= u32::from(inst.has_cause(hazard.cause) && !is_idle) << row;
            ends |= u32::from(inst.has_need(hazard.need)) << row;
        }
        let vcc = match (writes.contains(Reg::VCC), writes.contains(Reg::VCC_HI)) {
            (true, true) => VccUse::WritesWhole,
            (true, false) | (false, true) => VccUse::WritesHalf,
            _ if matches!(inst.opcode, Opcode::s_cbranch_vccz | Opcode::s_cbranch_vccnz) => VccUse::TestsZero,
            _ => VccUse::None,
        };
        let gives = match (inst.opcode, inst.operands[0]) {
            (Opcode::s_nop, Operand::Const(count)) => count as u8 % MAX_NOP_WAIT_STATES + 1,
            _ => 1,
        };
        Self { starts, ends, vcc, gives }
    }
}

/// One wave's recent history. Time is counted in wait states.
#[derive(Default)]
pub(crate) struct Hazards {
    now: u64,
    /// The latest instructions that can start a hazard, each with the time just after it.
    recent: VecDeque<(Inst, u64)>,
    /// For each row, the time from which no instruction so far can matter.
    clear_at: [u64; HAZARDS.len()],
    /// Why the flag that says whether VCC is zero cannot be trusted.
    stale_vccz: Option<&'static str>,
}

impl Hazards {
    /// Checks the next instruction and adds it to the history.
    #[inline]
    pub(crate) fn step(&mut self, inst: &Inst, roles: &HazardRoles, processor: &Processor) -> Result<(), Cause> {
        for row in set_bits(roles.ends.into()).filter(|&row| self.now < self.clear_at[row]) {
            self.search(&HAZARDS[row], inst, processor)?;
        }
        self.now += u64::from(roles.gives);
        for row in set_bits(roles.starts.into()) {
            self.clear_at[row] = self.now + u64::from(HAZARDS[row].wait_states(processor));
        }
        if roles.starts != 0 {
            self.recent.truncate(MEMORY - 1);
            self.recent.push_front((*inst, self.now));
        }
        Ok(())
    }

    fn search(&self, hazard: &Hazard, second: &Inst, processor: &Processor) -> Result<(), Cause> {
        let needed = hazard.wait_states(processor).into();
        for (first, time) in self.recent.iter().take_while(|(_, time)| self.now - time < u64::from(needed)) {
            if first.endangers(hazard.cause, second, hazard.need, processor) {
                let found = (self.now - time) as u32;
                return Err(Cause::MissingWaitStates { hazard: hazard.description, needed, found });
            }
        }
        Ok(())
    }

    /// Follows VCCZ through the next instruction.
    #[inline]
    pub(crate) fn track_vccz(
        &mut self,
        roles: &HazardRoles,
        processor: &Processor,
        scalar_load_pending: impl Fn() -> bool,
    ) -> Result<(), Cause> {
        self.stale_vccz = match roles.vcc {
            VccUse::None => return Ok(()),
            VccUse::TestsZero => return self.stale_vccz.map_or(Ok(()), |because| Err(Cause::StaleVccz { because })),
            VccUse::WritesHalf => Some("only half of VCC was written"),
            VccUse::WritesWhole => (processor.has(Feature::ScalarLoadCorruptsVccz) && scalar_load_pending())
                .then_some("a scalar load was pending when VCC was written"),
        };
        Ok(())
    }
}
