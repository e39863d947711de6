//! The strongly connected components of a graph, by Kosaraju's algorithm. Loops may have several entries.

use crate::graph::{Block, BlockMap, Predecessors};

/// For each block, the earliest one that it can reach, which may be itself. If the blocks are in reverse postorder,
/// that is the first block of its component.
pub fn earliest_reachable(predecessors: &Predecessors) -> BlockMap<Block> {
    let mut earliest: BlockMap<Block> = predecessors.keys().collect();
    let mut worklist: Vec<Block> = Vec::new();
    for target in predecessors.keys() {
        // Whatever leads here has found an earlier block already, if this one has.
        if earliest[target] < target {
            continue;
        }
        worklist.extend(&predecessors[target]);
        while let Some(block) = worklist.pop() {
            if earliest[block] > target {
                earliest[block] = target;
                worklist.extend(&predecessors[block]);
            }
        }
    }
    earliest
}

/// For each block, whether some path leads from it back to itself. Assumes that the blocks are in reverse postorder.
pub fn blocks_in_cycles(predecessors: &Predecessors) -> BlockMap<bool> {
    let components = earliest_reachable(predecessors);
    let is_in_cycle = |block| predecessors[block].iter().any(|&from| components[from] == components[block]);
    predecessors.keys().map(is_in_cycle).collect()
}

#[cfg(test)]
mod tests {
    use cranelift_entity::EntityRef;

    use super::*;

    #[test]
    fn a_block_between_two_cycles_is_in_neither() {
        // Blocks 1 and 2 are a loop with two entries, and block 4 is a loop by itself.
        let sources: [&[usize]; 6] = [&[], &[0, 2], &[0, 1], &[2], &[3, 4], &[4]];
        let predecessors = sources.iter().map(|from| from.iter().copied().map(Block::new).collect()).collect();
        assert_eq!(Vec::from(earliest_reachable(&predecessors)), [0, 1, 1, 3, 4, 5].map(Block::new));
        assert_eq!(Vec::from(blocks_in_cycles(&predecessors)), [false, true, true, false, true, false]);
    }
}
