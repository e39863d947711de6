//! Joins VALU instructions into dual-issue pairs, in waves of 32 lanes.
//!
//! Each instruction takes the nearest partner that follows it, within a few instructions. Either the partner moves up or
//! the instruction moves down, past what it does not depend on.
//!
//! Assumes that the waits are in place, and moves nothing up past one, so they stay right. Assumes that hazards are
//! not yet dealt with. Leaves inline assembly as it is written.

use wavelift_isa::{Flow, Format, Inst, Opcode, Processor, WaveSize};

use crate::code::{Code, Machine};
use crate::waits::counter_waits;

/// How far apart the two instructions may be.
pub const PAIRING_DISTANCE: usize = 12;

pub fn pair_instructions(code: &mut Code, machine: Machine) {
    if machine.wave_size != WaveSize::Wave32 || !machine.processor.supports(Opcode::v_dual) {
        return;
    }
    for insts in code.compiled_blocks_mut() {
        let banks = insts.iter().map(Inst::pairing_bank).collect();
        let mut pairer = Pairer { processor: machine.processor, banks, is_gone: vec![false; insts.len()], insts };
        for first in 0..pairer.insts.len() {
            pairer.find_partner(first);
        }
        let mut is_gone = pairer.is_gone.into_iter();
        insts.retain(|_| is_gone.next() == Some(false));
    }
}

struct Pairer<'a> {
    processor: &'static Processor,
    insts: &'a mut [Inst],
    /// The [`Inst::pairing_bank`] of those that are still single.
    banks: Vec<Option<u16>>,
    /// Whether each has moved into a pair elsewhere.
    is_gone: Vec<bool>,
}

impl Pairer<'_> {
    fn find_partner(&mut self, first: usize) {
        let Some(bank) = self.banks[first] else { return };
        for second in (first + 1..self.insts.len()).take(PAIRING_DISTANCE) {
            if self.banks[second].is_some_and(|other| other != bank) && self.try_pair(first, second) {
                return;
            }
        }
    }

    fn try_pair(&mut self, first: usize, second: usize) -> bool {
        let processor = self.processor;
        let between = (first + 1..second).filter(|&index| !self.is_gone[index]).map(|index| &self.insts[index]);
        let is_wait = |inst: &Inst| counter_waits(inst, processor.generation).is_some();
        let Some(pair) = Inst::pair(&self.insts[first], &self.insts[second], processor) else { return false };
        let (kept, gone) = if between.clone().all(|other| can_cross(&self.insts[second], other, processor)) {
            (first, second)
        } else if between.clone().all(|other| is_wait(other) || can_cross(&self.insts[first], other, processor)) {
            (second, first)
        } else {
            return false;
        };
        self.insts[kept] = pair;
        self.is_gone[gone] = true;
        self.banks[second] = None;
        true
    }
}

/// Whether a VALU instruction and another can change places.
fn can_cross(moved: &Inst, other: &Inst, processor: &Processor) -> bool {
    let row = other.row();
    // Waits, changes of mode and the like have effects that no register shows.
    let has_other_effect = row.flow != Flow::Next
        || row.format == Format::Sopp
        || row.format == Format::Sopk && row.result_count == 0
        || other.opcode == Opcode::s_getreg_b32;
    let overwrites = |writer: &Inst, user: &Inst| {
        writer.writes().any(|result| user.reads(processor).chain(user.writes()).any(|range| range.overlaps(result)))
    };
    !has_other_effect && !overwrites(moved, other) && !overwrites(other, moved)
}
