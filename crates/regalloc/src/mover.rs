//! Writes the moves that rewriting needs, and logs each with its cause if a report is asked for.

use wavelift_isa::Reg;
use wavelift_mir::{Arg, Inst};

use crate::parallel_move::{self, Move, SpareSlot};
use crate::record::{Cause, Insertion};

pub struct Mover<'a> {
    spare_register: Option<Reg>,
    spare_slot: SpareSlot,
    /// The parallel move that is being collected.
    pending: Vec<Move>,
    log: Option<&'a mut Vec<Insertion>>,
}

impl<'a> Mover<'a> {
    /// Variables take `slot_count` slots, and never the spare register.
    pub fn new(spare_register: Option<Reg>, slot_count: u32, log: Option<&'a mut Vec<Insertion>>) -> Self {
        Self { spare_register, spare_slot: SpareSlot { number: slot_count, is_used: false }, pending: Vec::new(), log }
    }

    /// Adds a move to the parallel move, unless it would do nothing.
    #[inline]
    pub fn add(&mut self, to: Arg, from: Arg) {
        if to != from {
            self.pending.push(Move { to, from });
        }
    }

    pub fn has_move_between_slots(&self) -> bool {
        self.pending.iter().any(Move::is_between_slots)
    }

    /// Appends the parallel move. `line` is that of the instruction which it serves, or 0.
    ///
    /// A move to a slot takes the spare register, or else one of those that are `idle` here.
    #[inline]
    pub fn flush(&mut self, cause: Cause, line: u32, idle: &[Arg], insts: &mut Vec<Inst>) {
        if self.pending.is_empty() {
            return;
        }
        let start = insts.len();
        let idle: Vec<Arg> = idle.iter().copied().chain(self.spare_register.map(Arg::Reg)).collect();
        parallel_move::sequence(&self.pending, &mut self.spare_slot, &idle, insts);
        self.pending.clear();
        for inst in &mut insts[start..] {
            inst.line = line;
            if let Some(log) = &mut self.log {
                log.push(Insertion::new(inst, cause));
            }
        }
    }

    /// The size of the spill area, in which the spare slot comes last.
    pub fn slot_count(&self) -> u32 {
        self.spare_slot.number + u32::from(self.spare_slot.is_used)
    }
}
