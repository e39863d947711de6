//! The path that a wave takes through structured control flow.
//!
//! The wave runs the blocks in order. Lanes that want a later block than its next one wait for that block, and it
//! always goes on to the earliest block that has lanes. Uniformity analysis and the verifier both follow this path.

use wavelift_cfg::{Block, BlockList, BlockSet, Graph, Structure};

use crate::function::Function;

/// Tells [`follow_wave`] where lanes part, and hears what comes of that.
pub trait WaveObserver {
    fn function(&self) -> &Function;

    /// Whether the block ends in a branch on which lanes can disagree.
    fn splits_lanes(&self, block: Block) -> bool;

    /// If the block heads a loop that is known to be divergent, the blocks that its exits lead to. Otherwise none.
    fn divergent_exits(&self, block: Block) -> &[Block];

    /// Lanes may be waiting for this block, so it can get lanes over several edges at once.
    fn mark_waited_for(&mut self, block: Block);

    /// The wave may stay in this loop while lanes wait outside it.
    fn mark_divergent(&mut self, header: Block);
}

/// Walks the path once, carrying to each block the set of blocks that lanes may be waiting for.
pub fn follow_wave(observer: &mut impl WaveObserver, structure: &Structure) {
    let mut waiting_at = observer.function().block_map(BlockSet::default());
    for block in waiting_at.keys() {
        let mut waiting = std::mem::take(&mut waiting_at[block]);
        waiting.extend(observer.divergent_exits(block).iter().copied());
        if waiting.remove_if_first(block) {
            observer.mark_waited_for(block);
        }
        let successors: BlockList = observer.function().successors(block).filter(|&to| to > block).collect();
        // Each outcome of the terminator sends lanes to both successors, to one, or to no later block.
        let outcome_size = if observer.splits_lanes(block) { 2 } else { 1 };
        let outcomes = successors.chunks(outcome_size).chain(successors.is_empty().then_some(&[][..]));
        for targets in outcomes {
            let Some(next) = targets.iter().copied().chain(waiting.first()).min() else { continue };
            waiting_at[next].insert_all(&waiting);
            for &to in targets.iter().filter(|&&to| to != next) {
                waiting_at[next].insert(to);
                for header in structure.loops_left(block, to).filter(|&header| next <= structure.latch(header)) {
                    observer.mark_divergent(header);
                }
            }
        }
    }
}
