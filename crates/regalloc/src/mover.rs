//! Writes the moves that rewriting needs, and logs each with its cause if a report is asked for.

use wavelift_mir::{Arg, File, Inst};

use crate::index::RegNumber;
use crate::parallel_move::{self, Move, Spares};
use crate::record::{Cause, Insertion};

/// What the allocated code uses.
#[derive(Clone, Copy)]
pub struct Used {
    /// The highest register that is used or clobbered, plus one.
    pub registers: u32,
    pub slots: u32,
}

pub struct Mover<'a> {
    /// By variables, so without the spares.
    used: Used,
    spares: Option<Spares>,
    /// The parallel move that is being collected.
    pending: Vec<Move>,
    log: Option<&'a mut Vec<Insertion>>,
}

impl<'a> Mover<'a> {
    /// Code with any slot gets the next register and the next slot as spares.
    pub fn new(used: Used, file: File, log: Option<&'a mut Vec<Insertion>>) -> Self {
        let spares = (used.slots > 0).then(|| Spares::new(RegNumber(used.registers).in_file(file), used.slots));
        Self { used, spares, pending: Vec::new(), log }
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
    #[inline]
    pub fn flush(&mut self, cause: Cause, line: u32, idle: &[Arg], insts: &mut Vec<Inst>) {
        if self.pending.is_empty() {
            return;
        }
        let start = insts.len();
        parallel_move::sequence(&self.pending, self.spares.as_mut(), idle, insts);
        self.pending.clear();
        for inst in &mut insts[start..] {
            inst.line = line;
            if let Some(log) = &mut self.log {
                log.push(Insertion::new(inst, cause));
            }
        }
    }

    /// With the spares.
    pub fn finish(self) -> Used {
        match self.spares {
            Some(spares) => Used { registers: self.used.registers + 1, slots: spares.slot_count() },
            None => self.used,
        }
    }
}
