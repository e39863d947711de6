//! Gives each critical edge a block of its own, where Ion can put moves, and takes back the blocks that stay empty.
//!
//! An edge is critical if it leads from a branch to a block with several predecessors. The wave's path has many: each
//! skip of code that no lane needs, and each back edge. Loops stay runs of blocks that end in their back edge.

use std::cmp::Reverse;

use wavelift_cfg::{BlockMap, Graph};
use wavelift_mir::{Block, BlockData, Function, Terminator};

/// The blocks that were added, in layout order.
pub struct CriticalEdges(Vec<Block>);

impl CriticalEdges {
    pub fn split(function: &mut Function) -> Self {
        let mut predecessor_counts = function.block_map(0u32);
        for target in function.blocks.values().flat_map(|data| data.terminator.successors()) {
            predecessor_counts[target] += 1;
        }
        let is_critical = |data: &BlockData, target: Block| {
            matches!(data.terminator, Terminator::Branch { .. }) && predecessor_counts[target] > 1
        };

        // The blocks of a branch's edges come right after it.
        let mut renumbered = BlockMap::with_capacity(function.blocks.len());
        let mut count = 0;
        for data in function.blocks.values() {
            renumbered.push(Block::from_u32(count));
            count += 1 + data.terminator.successors().filter(|&target| is_critical(data, target)).count() as u32;
        }
        let mut added = Vec::new();
        if count as usize == function.blocks.len() {
            return Self(added);
        }

        for (block, mut data) in std::mem::replace(&mut function.blocks, BlockMap::with_capacity(count as usize)) {
            let is_split =
                [0, 1].map(|side| data.terminator.successors().nth(side).is_some_and(|to| is_critical(&data, to)));
            data.terminator.retarget(|target| renumbered[target]);
            let block = renumbered[block];
            let lines = [data.terminator_line(); 2];
            let mut edge_blocks = Vec::new();
            if let Terminator::Branch { taken, otherwise, .. } = &mut data.terminator {
                let mut edges = [(taken, is_split[0]), (otherwise, is_split[1])];
                // A back edge goes first, and that of an inner loop before that of an outer one.
                edges.sort_by_key(|(target, _)| (**target > block, Reverse(**target)));
                for (target, _) in edges.into_iter().filter(|&(_, is_split)| is_split) {
                    edge_blocks.push(BlockData {
                        terminator: Terminator::Jump(*target),
                        lines,
                        ..BlockData::default()
                    });
                    *target = Block::from_u32(block.as_u32() + edge_blocks.len() as u32);
                }
            }
            function.blocks.push(data);
            added.extend(edge_blocks.into_iter().map(|data| function.blocks.push(data)));
        }
        Self(added)
    }

    pub fn remove_empty_blocks(self, function: &mut Function) {
        if self.0.is_empty() {
            return;
        }
        // For each block that goes, the one that it jumps to.
        let mut bypasses = function.block_map(None);
        for block in self.0.into_iter().filter(|&block| function.blocks[block].insts.is_empty()) {
            bypasses[block] = function.successors(block).next();
        }
        let mut renumbered = function.block_map(Block::ENTRY);
        for (block, data) in std::mem::take(&mut function.blocks) {
            if bypasses[block].is_none() {
                renumbered[block] = function.blocks.push(data);
            }
        }
        for data in function.blocks.values_mut() {
            data.terminator.retarget(|target| renumbered[bypasses[target].unwrap_or(target)]);
        }
    }
}
