//! How many variables of a file are live at each point, for passes that must stay within a budget.

use cranelift_entity::EntityRef;
use wavelift_mir::{Block, File, Function};

use crate::liveness::{Liveness, Point, coverage};

pub struct Pressure {
    block_starts: Vec<Point>,
    counts: Vec<u32>,
    peak: u32,
}

impl Pressure {
    pub fn new(function: &Function, file: File) -> Self {
        let (block_starts, ranges) = Liveness::find(function, file);
        let counts = coverage(block_starts[block_starts.len() - 1] as usize, ranges.iter().map(|&(_, range)| range));
        Self { peak: counts.iter().copied().fold(0, u32::max), block_starts, counts }
    }

    pub fn peak(&self) -> u32 {
        self.peak
    }

    /// Just before an instruction of a block, or for the index past the last, before its terminator.
    #[inline]
    pub fn before(&self, block: Block, inst: usize) -> u32 {
        self.counts[self.block_starts[block.index()] as usize + 2 * inst]
    }
}
