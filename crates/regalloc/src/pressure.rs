//! How many variables of a file are live at each point, for passes that must stay within a budget.

use wavelift_mir::{Block, File, Function};

use crate::liveness::Liveness;

pub struct Pressure {
    liveness: Liveness,
    counts: Vec<u32>,
}

impl Pressure {
    pub fn new(function: &Function, file: File) -> Self {
        let liveness = Liveness::new(function, file);
        Self { counts: liveness.counts(), liveness }
    }

    pub fn peak(&self) -> u32 {
        self.counts.iter().copied().max().unwrap_or(0)
    }

    /// Just before an instruction of a block, or for the index past the last, before its terminator.
    #[inline]
    pub fn before(&self, block: Block, inst: usize) -> u32 {
        self.counts[self.liveness.reading(block, inst) as usize - 1]
    }
}
