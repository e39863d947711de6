//! Counts the wait states between the instructions of each hazard, along the path that a wave really takes.

use rustc_hash::FxHashMap;
use wavelift_isa::{Feature, Form, HAZARDS, Inst, MAX_NOP_WAIT_STATES, Opcode, Operand, Processor, Reg};

use super::RegSet;
use crate::fault::Cause;
use crate::program::Decoded;
use crate::wave::set_bits;

/// For each of the next eight wait states, the rows of [`HAZARDS`] that can still end there.
///
/// Rows whose numbers are 16 apart share a bit, so this only says when the history is worth searching.
#[derive(Clone, Copy, Default)]
struct Window(u128);

impl Window {
    const ROWS: u32 = 16;

    fn open(&mut self, row: usize, wait_states: u8) {
        const FIRST_ROW: u128 = u128::MAX / 0xffff;
        self.0 |=
            FIRST_ROW.unbounded_shr(u128::BITS - Self::ROWS * u32::from(wait_states)) << (row as u32 % Self::ROWS);
    }

    /// A bit for each row that may be open now.
    fn rows(self) -> u64 {
        u64::from(self.0 as u16) * 0x0001_0001_0001_0001
    }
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
    /// The rows in which it can come first.
    opens: Window,
    /// A bit for each row in which it can come second.
    ends: u64,
    vcc: VccUse,
    /// The wait states that it gives to others.
    pub gives: u8,
}

/// The rows of [`HAZARDS`] that concern one processor, as sets of bits.
pub(crate) struct HazardRows {
    processor: &'static Processor,
    present: u64,
    /// Those in which an opcode, with DPP or without, can come second.
    ends: FxHashMap<(Opcode, bool), u64>,
}

impl HazardRows {
    pub(crate) fn new(processor: &'static Processor) -> Self {
        let present = (0..HAZARDS.len()).filter(|&row| HAZARDS[row].wait_states(processor) > 0);
        Self { processor, present: present.map(|row| 1 << row).sum(), ends: FxHashMap::default() }
    }

    pub(crate) fn roles(&mut self, inst: &Inst, writes: &RegSet) -> HazardRoles {
        let needed = set_bits(self.present).filter(|&row| inst.has_need(HAZARDS[row].need));
        let key = (inst.opcode, matches!(inst.form, Form::Dpp(_)));
        let ends = *self.ends.entry(key).or_insert_with(|| needed.map(|row| 1 << row).sum());
        let (mut opens, writes_scalars) = (Window::default(), writes.has_scalars());
        for (row, hazard) in set_bits(self.present).map(|row| (row, &HAZARDS[row])) {
            // Most VALU instructions write no scalar register, and would only slow the search down.
            let is_idle = hazard.cause == wavelift_isa::Cause::ValuWritesScalar && !writes_scalars;
            if !is_idle && inst.has_cause(hazard.cause) {
                opens.open(row, hazard.wait_states(self.processor));
            }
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
        HazardRoles { opens, ends, vcc, gives }
    }
}

/// The hazards that one wave is exposed to.
#[derive(Default)]
pub(crate) struct Hazards {
    window: Window,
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
        let roles = &next.hazards;
        for row in set_bits(roles.ends & self.window.rows()) {
            search(row, &next.inst, earlier.clone(), processor)?;
        }
        self.window.0 = self.window.0.unbounded_shr(Window::ROWS * u32::from(roles.gives)) | roles.opens.0;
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

#[inline(never)]
fn search<'a>(
    row: usize,
    second: &Inst,
    earlier: impl Iterator<Item = &'a Decoded>,
    processor: &Processor,
) -> Result<(), Cause> {
    let hazard = &HAZARDS[row];
    let (needed, mut found) = (hazard.wait_states(processor).into(), 0);
    for first in earlier {
        if found >= needed {
            break;
        }
        if first.hazards.opens.rows() >> row & 1 != 0
            && first.inst.endangers(hazard.cause, second, hazard.need, processor)
        {
            return Err(Cause::MissingWaitStates { hazard: hazard.description, needed, found });
        }
        found += u32::from(first.hazards.gives);
    }
    Ok(())
}
