//! How many SGPRs and VGPRs are live at each point, for passes that must stay within a budget.

use cranelift_entity::EntityRef;
use wavelift_mir::{Block, File, Function, Var};

use crate::liveness::{self, Point};

pub struct Pressure {
    block_starts: Vec<Point>,
    /// By point, and then by [`File`].
    counts: Vec<[u32; 2]>,
    peaks: [u32; 2],
}

impl Pressure {
    /// Assumes that nothing is spilled yet.
    pub fn new(function: &Function) -> Self {
        let scalars = function.var_count(File::Scalar);
        let number = |var: Var| Some(var.index() + if var.file() == File::Scalar { 0 } else { scalars });
        let (block_starts, ranges) = liveness::find(function, scalars + function.var_count(File::Vector), number);
        let mut counts = vec![[0u32; 2]; block_starts[block_starts.len() - 1] as usize + 1];
        for (number, range) in ranges {
            let file = usize::from(number as usize >= scalars);
            counts[range.start as usize][file] = counts[range.start as usize][file].wrapping_add(1);
            counts[range.end as usize][file] = counts[range.end as usize][file].wrapping_sub(1);
        }
        let (mut live, mut peaks) = ([0u32; 2], [0; 2]);
        for changes in &mut counts {
            live = [0, 1].map(|file| live[file].wrapping_add(changes[file]));
            (*changes, peaks) = (live, [0, 1].map(|file| peaks[file].max(live[file])));
        }
        Self { block_starts, counts, peaks }
    }

    pub fn peaks(&self) -> [u32; 2] {
        self.peaks
    }

    /// Just before an instruction of a block, or for the index past the last, before its terminator.
    #[inline]
    pub fn before(&self, block: Block, inst: usize) -> [u32; 2] {
        self.counts[self.block_starts[block.index()] as usize + 2 * inst]
    }
}
