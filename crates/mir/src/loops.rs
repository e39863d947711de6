//! Finds loops from the layout alone: a loop is the run of blocks from the target of a back edge to its source.

use cranelift_entity::SecondaryMap;
use wavelift_cfg::Block;

use crate::function::Function;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    pub header: Block,
    pub latch: Block,
    /// 1 for an outermost loop.
    pub depth: u32,
}

impl Function {
    /// The innermost loop around each block.
    pub fn loops(&self) -> SecondaryMap<Block, Option<Loop>> {
        let mut loops = SecondaryMap::new();
        loops.resize(self.blocks.len());
        // The walk goes backwards, so it enters a loop at the latch and leaves it above the header.
        let mut enclosing: Vec<Loop> = Vec::new();
        for (block, data) in self.blocks.iter().rev() {
            while enclosing.pop_if(|inner| inner.header > block).is_some() {}
            if let Some(header) = data.terminator.successors().find(|&to| to <= block) {
                enclosing.push(Loop { header, latch: block, depth: enclosing.len() as u32 + 1 });
            }
            loops[block] = enclosing.last().copied();
        }
        loops
    }
}
