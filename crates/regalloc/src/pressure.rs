//! How many variables of a file are live at each point, for passes that must stay within a budget.

use wavelift_mir::{Block, File, Function};

use crate::liveness::Liveness;

pub struct Pressure(Liveness);

impl Pressure {
    pub fn new(function: &Function, file: File) -> Self {
        Self(Liveness::new(function, file))
    }

    pub fn peak(&self) -> u32 {
        self.0.peak()
    }

    /// Just before an instruction of a block, or for the index past the last, before its terminator.
    #[inline]
    pub fn before(&self, block: Block, inst: usize) -> u32 {
        self.0.counts()[self.0.reading(block, inst) as usize - 1]
    }
}
