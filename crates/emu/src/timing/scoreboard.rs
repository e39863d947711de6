//! When the result of each ALU instruction can be used, in the time of a wave that runs alone.
//!
//! Hardware holds an instruction back until its sources are ready, whether or not an `s_delay_alu` announces that.

use wavelift_isa::{ComputeUnit, Reg};

use crate::program::Decoded;

/// For each register, the cycle from which it can be read.
pub(crate) struct Scoreboard(Box<[u64]>);

impl Scoreboard {
    /// `None` where every result is ready for the next instruction.
    pub(crate) fn new(unit: &ComputeUnit) -> Option<Self> {
        (unit.vector_result_delay > 0).then(|| Self(vec![0; Reg::COUNT].into()))
    }

    /// Issues an instruction at cycle `now` or as soon after as it can, and gives the cycles between.
    #[inline(never)]
    pub(crate) fn issue(&mut self, next: &Decoded, now: u64) -> u8 {
        let mut start = now;
        next.reads.for_each_index(|index| start = start.max(self.0[index]));
        let ready = start + u64::from(next.cost.issue) + u64::from(next.result_delay);
        next.writes.for_each_index(|index| self.0[index] = ready);
        (start - now) as u8
    }
}
