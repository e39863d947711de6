//! The rule for runs of memory instructions under XNACK, where a page fault makes the whole run execute again.
//!
//! This checks the rule as LLVM keeps it: only once the run holds a load, and only a few instructions back.

use std::collections::VecDeque;

use super::RegSet;
use crate::fault::Cause;
use crate::program::{Decoded, Unit};

const LOOK_BACK: usize = 5;

/// The registers read and written by the latest instructions of the run that a wave is in.
#[derive(Default)]
pub(crate) struct Replay {
    unit: Option<Unit>,
    run: VecDeque<(RegSet, RegSet, bool)>,
}

impl Replay {
    #[inline]
    pub(crate) fn step(&mut self, next: &Decoded) -> Result<(), Cause> {
        if self.unit.replace(next.unit) != Some(next.unit) {
            self.run.clear();
        }
        if matches!(next.unit, Unit::ScalarMemory | Unit::VectorMemory) { self.extend_run(next) } else { Ok(()) }
    }

    fn extend_run(&mut self, next: &Decoded) -> Result<(), Cause> {
        if self.run.iter().any(|&(.., is_load)| is_load) {
            if next.inst.writes_memory() {
                return Err(Cause::ReplayAfterStore);
            }
            let (reads, writes) = (self.run.iter())
                .fold((next.reads, next.writes), |(reads, writes), inst| (reads.union(&inst.0), writes.union(&inst.1)));
            if let Some(register) = reads.first_common(&writes) {
                return Err(Cause::ReplayClobbersOperand { register });
            }
        }
        if self.run.len() == LOOK_BACK {
            self.run.pop_front();
        }
        self.run.push_back((next.reads, next.writes, next.loaded.is_some()));
        Ok(())
    }
}
