//! The last few instructions that a wave has executed.

use crate::program::{Decoded, InstId, Program};

/// More than any check looks back.
const LENGTH: usize = 8;

#[derive(Default)]
pub(crate) struct History {
    ring: [InstId; LENGTH],
    count: usize,
}

impl History {
    #[inline]
    pub(crate) fn push(&mut self, id: InstId) {
        self.ring[self.count % LENGTH] = id;
        self.count += 1;
    }

    pub(crate) fn newest_first<'a>(&self, program: &'a Program) -> impl Iterator<Item = &'a Decoded> + Clone {
        (self.count.saturating_sub(LENGTH)..self.count).rev().map(|step| &program[self.ring[step % LENGTH]])
    }
}
