//! Counts the wait states between the instructions of each hazard, along the path that a wave really takes.

use wavelift_isa::{Feature, HazardId, HazardSet, Inst, Opcode, Processor, Reg};

use super::RegSet;
use super::alu_hazards::{AluHazards, AluRoles};
use crate::fault::Cause;
use crate::program::Decoded;

#[derive(Clone, Copy, PartialEq, Eq)]
enum VccUse {
    None,
    WritesHalf,
    WritesWhole,
    TestsZero,
}

/// The parts that one instruction can play in the hazards of one processor.
pub(crate) struct HazardRoles {
    /// The hazards in which it can come first.
    first: HazardSet,
    /// The hazards in which it can come second.
    second: HazardSet,
    vcc: VccUse,
    alu: Option<Box<AluRoles>>,
    /// The wait states that it gives to others.
    pub wait_states: u8,
}

impl HazardRoles {
    /// `present` has the processor's hazards, and `writes` the registers that the instruction writes.
    pub(crate) fn new(inst: &Inst, writes: &RegSet, present: HazardSet, processor: &Processor) -> Self {
        let possible = inst.hazard_roles();
        let has_cause = |id: &HazardId| match id.row().cause {
            // Most VALU instructions write no scalar register, and would only slow the search down.
            wavelift_isa::Cause::ValuWritesScalar if !writes.has_scalars() => false,
            cause => inst.has_cause(cause),
        };
        let vcc = match (writes.contains(Reg::VCC), writes.contains(Reg::VCC_HI)) {
            (true, true) => VccUse::WritesWhole,
            (true, false) | (false, true) => VccUse::WritesHalf,
            _ if matches!(inst.opcode, Opcode::s_cbranch_vccz | Opcode::s_cbranch_vccnz) => VccUse::TestsZero,
            _ => VccUse::None,
        };
        Self {
            first: (possible.first & present).iter().filter(has_cause).collect(),
            second: possible.second & present,
            vcc,
            alu: AluRoles::new(inst, processor),
            wait_states: inst.wait_states(processor),
        }
    }
}

/// The hazards that one wave is exposed to.
#[derive(Default)]
pub(crate) struct Hazards {
    /// The hazards whose first instruction may be recent. One stays here until a search finds that it has expired.
    open: HazardSet,
    alu: AluHazards,
    /// Why the flag that says whether VCC is zero cannot be trusted.
    stale_vccz: Option<&'static str>,
}

impl Hazards {
    /// Checks the next instruction against the `earlier` ones, newest first.
    #[inline]
    pub(crate) fn step<'a>(
        &mut self,
        next: &Decoded,
        earlier: impl Iterator<Item = &'a Decoded> + Clone,
        processor: &Processor,
    ) -> Result<(), Cause> {
        for id in (next.hazards.second & self.open).iter() {
            self.search(id, &next.inst, earlier.clone(), processor)?;
        }
        self.open = self.open | next.hazards.first;
        next.hazards.alu.as_ref().map_or(Ok(()), |roles| self.alu.step(&next.inst, roles, earlier))
    }

    #[inline(never)]
    fn search<'a>(
        &mut self,
        id: HazardId,
        second: &Inst,
        earlier: impl Iterator<Item = &'a Decoded>,
        processor: &Processor,
    ) -> Result<(), Cause> {
        let hazard = id.row();
        let needed = u32::from(hazard.wait_states(processor));
        let mut found = 0;
        self.open.remove(id);
        for first in earlier {
            if found >= needed || first.inst.ends_early(hazard.cause, processor) {
                break;
            }
            if first.hazards.first.contains(id) {
                if first.inst.endangers(hazard.cause, second, hazard.need, processor) {
                    return Err(Cause::MissingWaitStates { hazard: hazard.description, needed, found });
                }
                self.open.insert(id);
            }
            found += u32::from(first.hazards.wait_states);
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
