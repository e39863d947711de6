//! Joins VALU instructions into dual-issue pairs, in waves of 32 lanes.
//!
//! Each instruction takes the nearest partner that follows it, within a few instructions. Either the partner moves up or
//! the instruction moves down, past what it does not depend on.
//!
//! Assumes that the waits are in place, and moves nothing up past one, so they stay right. Assumes that hazards are
//! not yet dealt with. Leaves inline assembly as it is written.

use std::collections::VecDeque;

use wavelift_isa::{Flow, Form, Format, Inst, Opcode, Processor, WaveSize};

use crate::code::{Code, Machine};
use crate::reg_set::RegSet;
use crate::waits::counter_waits;

/// How far apart the two instructions may be.
pub const PAIRING_DISTANCE: usize = 12;

pub fn pair_instructions(code: &mut Code, machine: Machine) {
    if machine.wave_size != WaveSize::Wave32 || !machine.processor.supports(Opcode::v_dual) {
        return;
    }
    // For the first instruction that is left, and those within its reach.
    let mut window = VecDeque::with_capacity(PAIRING_DISTANCE + 1);
    for insts in code.compiled_blocks_mut() {
        let mut kept = 0;
        for first in 0..insts.len() {
            let coming = insts[first..].iter().take(PAIRING_DISTANCE + 1).skip(window.len());
            window.extend(coming.map(|inst| Entry::of(inst, machine.processor)));
            pair_with_later(&mut insts[first..], &mut window, machine.processor);
            if window.pop_front().is_some_and(|entry| entry.role != Role::Gone) {
                insts[kept] = insts[first];
                kept += 1;
            }
        }
        insts.truncate(kept);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It may be paired, with one that has another [`Inst::pairing_bank`].
    Single(u16),
    /// Others may cross it, as far as registers allow.
    Plain,
    /// Others may cross it downwards.
    Wait,
    /// It has an effect that no register shows, such as a change of mode.
    Fixed,
    /// It has moved into a pair elsewhere.
    Gone,
}

/// What is known of one instruction.
#[derive(Clone, Copy)]
struct Entry {
    role: Role,
    uses: Uses,
}

impl Entry {
    #[inline]
    fn of(inst: &Inst, processor: &Processor) -> Self {
        let row = inst.row();
        let role = match row.format {
            // What `emit` could not shorten does not fit in a half either.
            _ if let Some(bank) = inst.pairing_bank().filter(|_| inst.form == Form::Native) => Role::Single(bank),
            _ if counter_waits(inst, processor.generation).is_some() => Role::Wait,
            _ if row.flow != Flow::Next || inst.opcode == Opcode::s_getreg_b32 => Role::Fixed,
            Format::Sopp | Format::Sopk if row.result_count == 0 => Role::Fixed,
            _ => Role::Plain,
        };
        Self { role, uses: Uses { reads: inst.reads(processor).collect(), writes: inst.writes().collect() } }
    }
}

/// The registers of one instruction, or of several.
#[derive(Clone, Copy, Default)]
struct Uses {
    reads: RegSet,
    writes: RegSet,
}

impl Uses {
    #[inline]
    fn union(&self, other: &Self) -> Self {
        Self { reads: self.reads.union(other.reads), writes: self.writes.union(other.writes) }
    }

    /// Whether the order of the two matters.
    #[inline]
    fn conflicts_with(&self, other: &Self) -> bool {
        self.writes.intersects(other.reads.union(other.writes)) || self.reads.intersects(other.writes)
    }
}

/// Finds a partner for the first of these instructions.
#[inline]
fn pair_with_later(insts: &mut [Inst], entries: &mut VecDeque<Entry>, processor: &Processor) {
    let Role::Single(bank) = entries[0].role else { return };
    let own = entries[0].uses;
    let mut between = Uses::default();
    let mut has_passed_wait = false;
    for second in 1..entries.len() {
        let Entry { role, ref uses } = entries[second];
        match role {
            Role::Gone => continue,
            Role::Fixed => return,
            Role::Wait => has_passed_wait = true,
            Role::Single(other) if other != bank && !own.writes.intersects(uses.reads) => {
                let can_rise = !has_passed_wait && !uses.conflicts_with(&between);
                if (can_rise || !own.conflicts_with(&between))
                    && let Some(pair) = Inst::pair(&insts[0], &insts[second], processor)
                {
                    let (kept, gone) = if can_rise { (0, second) } else { (second, 0) };
                    insts[kept] = pair;
                    entries[kept] = Entry { role: Role::Plain, uses: own.union(uses) };
                    entries[gone].role = Role::Gone;
                    return;
                }
            }
            Role::Single(_) | Role::Plain => {}
        }
        between = between.union(uses);
    }
}
