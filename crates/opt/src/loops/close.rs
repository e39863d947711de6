//! Makes the values that leave a region do so only as the arguments of its edges. For a loop this is *loop-closed SSA
//! form*. The region can then be copied without a look at any other block.
//!
//! A region is a set of blocks of which one dominates the others. Where a use lies outside it, the block that dominates
//! the use and has its immediate dominator in the region gets a parameter for the value. No path from that block to the
//! use can pass through the region again without also passing through that block.

use rustc_hash::FxHashMap;
use wavelift_cfg::{BlockList, BlockMap, Dominators, Graph, Predecessors};
use wavelift_lir::{Block, Function, Homes, Value};

struct Closer<'a> {
    function: &'a mut Function,
    dominators: &'a Dominators,
    homes: Homes,
    /// For each block in a region, that region's first block.
    regions: BlockMap<Option<Block>>,
    /// By first block: the blocks outside whose immediate dominator is inside.
    frontiers: BlockMap<BlockList>,
    params: FxHashMap<(Block, Value), Value>,
    /// The keys of `params`, in the order in which those were added to their blocks.
    added: Vec<(Block, Value)>,
}

/// The regions must not overlap. Assumes no pending replacements, and leaves the edges where they are.
pub fn close_regions<'a>(
    function: &mut Function,
    predecessors: &Predecessors,
    dominators: &Dominators,
    blocks_of_regions: impl Iterator<Item = &'a [Block]>,
) {
    let mut regions = function.block_map(None);
    for blocks in blocks_of_regions {
        for &block in blocks {
            regions[block] = Some(blocks[0]);
        }
    }
    let mut frontiers = function.block_map(BlockList::new());
    for block in function.blocks.keys() {
        if let Some(region) = regions[dominators.parent(block)].filter(|&region| regions[block] != Some(region)) {
            frontiers[region].push(block);
        }
    }
    let Some(first) = regions.values().copied().flatten().next() else { return };
    let homes = function.homes();
    let mut closer =
        Closer { function, dominators, homes, regions, frontiers, params: FxHashMap::default(), added: Vec::new() };
    for block in closer.function.blocks.keys().skip_while(|&block| block < first) {
        closer.close_uses(block);
    }
    closer.pass_args(predecessors);
}

impl Closer<'_> {
    fn close_uses(&mut self, block: Block) {
        for position in 0..self.function.blocks[block].insts.len() {
            let inst = self.function.blocks[block].insts[position];
            for index in 0..self.function.args(inst).len() {
                self.function.args_mut(inst)[index] = self.value_in(block, self.function.args(inst)[index]);
            }
        }
        let mut terminator = std::mem::take(&mut self.function.blocks[block].terminator);
        terminator.map_values(|value| self.value_in(block, value));
        self.function.blocks[block].terminator = terminator;
    }

    /// What stands for a value in a block that its definition dominates.
    #[inline]
    fn value_in(&mut self, user: Block, mut value: Value) -> Value {
        // The parameter can itself lie in a later region.
        while let Some(region) = self.regions[self.homes[value]]
            && self.regions[user] != Some(region)
            && let Some(&block) = self.frontiers[region].iter().find(|&&block| self.dominators.dominates(block, user))
        {
            value = *self.params.entry((block, value)).or_insert_with(|| {
                let param = self.function.add_param_for(block, value);
                self.homes[param] = block;
                self.added.push((block, value));
                param
            });
        }
        value
    }

    /// Gives each new parameter its arguments, which can need further parameters.
    fn pass_args(&mut self, predecessors: &Predecessors) {
        let mut done = 0;
        while let Some(&(block, value)) = self.added.get(done) {
            for same_sources in predecessors[block].chunk_by(PartialEq::eq) {
                let from = same_sources[0];
                let arg = self.value_in(from, value);
                for edge in self.function.blocks[from].terminator.edges_mut().iter_mut().filter(|edge| edge.to == block)
                {
                    edge.args.push(arg);
                }
            }
            done += 1;
        }
    }
}
