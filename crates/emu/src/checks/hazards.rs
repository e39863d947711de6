//! Counts the wait states between the instructions of each hazard, along the path that a wave really takes.

use wavelift_isa::{
    Cause as Trigger, Feature, Field, HAZARDS, Implicit, Inst, Need, Opcode, Operand, Processor, Reg, RegRange,
};

use super::RegSet;
use crate::fault::Cause;

/// A register together with a way to touch it. For `s_setreg`, the hardware register's number stands in.
type Slot = u16;

fn slot(trigger: Trigger, register: usize) -> Slot {
    (trigger as usize * Reg::COUNT + register) as Slot
}

struct Exposure {
    slot: Slot,
    wait_states: u8,
    hazard: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum VccUse {
    None,
    WritesHalf,
    WritesWhole,
    TestsZero,
}

/// The parts that one instruction can play in hazards.
pub(crate) struct HazardRoles {
    starts: Vec<Slot>,
    ends: Vec<Exposure>,
    vcc: VccUse,
    /// The wait states that it gives to others.
    pub gives: u8,
}

impl HazardRoles {
    pub(crate) fn of(inst: &Inst, processor: &Processor) -> Self {
        let (mut starts, mut ends) = (Vec::new(), Vec::new());
        for hazard in HAZARDS.iter().filter(|hazard| hazard.wait_states(processor) > 0) {
            if inst.has_cause(hazard.cause) {
                starts.extend(at_stake(inst, hazard.cause, triggered(inst, hazard.cause)));
            }
            if inst.has_need(hazard.need) {
                let (wait_states, touched) = (hazard.wait_states(processor), needed(inst, hazard.need, processor));
                let exposure = |slot| Exposure { slot, wait_states, hazard: hazard.description };
                ends.extend(at_stake(inst, hazard.cause, touched).map(exposure));
            }
        }
        starts.sort_unstable();
        starts.dedup();
        let vcc = match inst.writes().find(|range| range.overlaps(Reg::VCC.tuple(2))) {
            Some(RegRange { dwords: 1, .. }) => VccUse::WritesHalf,
            Some(_) => VccUse::WritesWhole,
            None if matches!(inst.opcode, Opcode::s_cbranch_vccz | Opcode::s_cbranch_vccnz) => VccUse::TestsZero,
            None => VccUse::None,
        };
        let gives = match (inst.opcode, inst.operands[0]) {
            (Opcode::s_nop, Operand::Const(count)) => count as u8 % wavelift_isa::MAX_NOP_WAIT_STATES + 1,
            _ => 1,
        };
        Self { starts, ends, vcc, gives }
    }
}

/// The registers at which a hazard with this trigger can arise, from among those that an instruction touches.
fn at_stake(inst: &Inst, trigger: Trigger, touched: RegSet) -> impl Iterator<Item = Slot> {
    let is_vector = matches!(trigger, Trigger::WritesVgpr | Trigger::SendsWideData);
    let hardware_register = match (trigger, inst.operand(Field::Imm16)) {
        (Trigger::SetsHardwareRegister, Operand::Const(bits)) => Some(bits as usize & 63),
        _ => None,
    };
    let registers = touched.iter().filter(move |reg| hardware_register.is_none() && reg.is_vgpr() == is_vector);
    registers.map(Reg::index).chain(hardware_register).map(move |register| slot(trigger, register))
}

fn triggered(inst: &Inst, trigger: Trigger) -> RegSet {
    match trigger {
        Trigger::SendsWideData => inst.range_of(Field::Data0).into_iter().collect(),
        _ => inst.writes().collect(),
    }
}

fn needed(inst: &Inst, need: Need, processor: &Processor) -> RegSet {
    match need {
        Need::ValuWritesVgpr => inst.writes().collect(),
        Need::SelectsLane => inst.range_of(Field::Src1).into_iter().collect(),
        Need::DivFmasReadsVcc => Implicit::VCC.ranges().collect(),
        Need::DppReadsExec => Implicit::EXEC.ranges().collect(),
        Need::MessageReadsM0 | Need::ScalarMoveRelativeReadsM0 => Implicit::M0.ranges().collect(),
        _ => inst.reads(processor).collect(),
    }
}

/// One wave's recent history.
pub(crate) struct Hazards {
    /// The wait states so far. It starts high enough that untouched slots lie far in the past.
    now: u64,
    touched: Vec<u64>,
    /// Why the flag that says whether VCC is zero cannot be trusted.
    stale_vccz: Option<&'static str>,
}

impl Default for Hazards {
    fn default() -> Self {
        Self { now: u8::MAX.into(), touched: vec![0; Trigger::COUNT * Reg::COUNT], stale_vccz: None }
    }
}

impl Hazards {
    /// Checks the next instruction and adds it to the history.
    #[inline]
    pub(crate) fn step(&mut self, roles: &HazardRoles) -> Result<(), Cause> {
        for &Exposure { slot, wait_states, hazard } in &roles.ends {
            let found = self.now - self.touched[usize::from(slot)];
            if found < wait_states.into() {
                return Err(Cause::MissingWaitStates { hazard, needed: wait_states.into(), found: found as u32 });
            }
        }
        self.now += u64::from(roles.gives);
        roles.starts.iter().for_each(|&slot| self.touched[usize::from(slot)] = self.now);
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
