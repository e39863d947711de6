//! The last few instructions that a wave has executed.

use wavelift_isa::{LONGEST_MATRIX_HAZARD, Processor};

use super::replay;
use crate::program::{Decoded, InstId, Program};

pub(crate) struct History {
    /// Its length is a power of two.
    ring: Box<[InstId]>,
    /// How many instructions were ever pushed.
    count: usize,
}

impl History {
    /// Keeps as many instructions as any check looks back. Each gives at least one wait state.
    pub(crate) fn new(processor: &Processor) -> Self {
        let length = usize::from(processor.longest_hazard().max(LONGEST_MATRIX_HAZARD)).max(replay::LOOK_BACK);
        Self { ring: vec![InstId::default(); length.next_power_of_two()].into(), count: 0 }
    }

    #[inline]
    fn slot(&self, step: usize) -> usize {
        step & (self.ring.len() - 1)
    }

    #[inline]
    pub(crate) fn push(&mut self, id: InstId) {
        self.ring[self.slot(self.count)] = id;
        self.count += 1;
    }

    pub(crate) fn newest_first<'a>(&self, program: &'a Program) -> impl Iterator<Item = &'a Decoded> + Clone {
        let oldest = self.count.saturating_sub(self.ring.len());
        (oldest..self.count).rev().map(|step| &program[self.ring[self.slot(step)]])
    }
}
