//! The dominator tree. Assumes that the blocks are numbered in a reverse postorder.

use std::ops::Range;

use cranelift_entity::packed_option::ReservedValue;

use crate::graph::{Block, BlockList, BlockMap, Predecessors};

pub struct Dominators {
    parents: BlockMap<Block>,
    /// For each block, the preorder numbers of its subtree.
    subtrees: BlockMap<Range<u32>>,
}

impl Dominators {
    /// By the iteration of Cooper, Harvey and Kennedy. Its first round is exact unless a loop has several entries.
    pub fn new(predecessors: &Predecessors) -> Self {
        let mut parents: BlockMap<Block> = vec![Block::reserved_value(); predecessors.len()].into();
        parents[Block::ENTRY] = Block::ENTRY;
        refine(&mut parents, predecessors);
        let mut tree = Self::of_parents(parents);
        if tree.is_reducible(predecessors) {
            return tree;
        }
        while refine(&mut tree.parents, predecessors) {}
        Self::of_parents(tree.parents)
    }

    fn of_parents(parents: BlockMap<Block>) -> Self {
        let count = parents.len();
        let mut sizes: BlockMap<u32> = vec![1; count].into();
        for (block, &parent) in parents.iter().skip(1).rev() {
            sizes[parent] += sizes[block];
        }
        let mut subtrees: BlockMap<Range<u32>> = vec![0..count as u32; count].into();
        // For each block, the preorder number of its next child.
        let mut next_child: BlockMap<u32> = vec![1; count].into();
        for (block, &parent) in parents.iter().skip(1) {
            let start = next_child[parent];
            subtrees[block] = start..start + sizes[block];
            next_child[parent] += sizes[block];
            next_child[block] = start + 1;
        }
        Self { parents, subtrees }
    }

    /// The immediate dominator. The entry is its own.
    #[inline]
    pub fn parent(&self, block: Block) -> Block {
        self.parents[block]
    }

    /// A block dominates itself.
    #[inline]
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        self.subtrees[above].contains(&self.subtrees[below].start)
    }

    /// The last block that dominates both.
    pub fn common(&self, a: Block, b: Block) -> Block {
        common_dominator(&self.parents, a, b)
    }

    /// Whether every loop has just one entry.
    pub fn is_reducible(&self, predecessors: &Predecessors) -> bool {
        predecessors.iter().all(|(to, sources)| sources.iter().all(|&from| from < to || self.dominates(to, from)))
    }

    /// How many blocks this one dominates.
    pub fn size(&self, block: Block) -> usize {
        self.subtrees[block].len()
    }

    /// The blocks, each followed by those that it dominates.
    pub fn preorder(&self) -> Vec<Block> {
        let mut order = vec![Block::ENTRY; self.parents.len()];
        for (block, subtree) in &self.subtrees {
            order[subtree.start as usize] = block;
        }
        order
    }

    /// The dominance frontier of each block: the joins at which its dominance ends.
    pub fn frontiers(&self, predecessors: &Predecessors) -> BlockMap<BlockList> {
        let mut frontiers: BlockMap<BlockList> = vec![BlockList::new(); predecessors.len()].into();
        for (join, sources) in predecessors {
            for mut block in sources.iter().copied() {
                while block != self.parents[join] && frontiers[block].last() != Some(&join) {
                    frontiers[block].push(join);
                    block = self.parents[block];
                }
            }
        }
        frontiers
    }
}

/// One round over the blocks. Tells whether it changed anything.
fn refine(parents: &mut BlockMap<Block>, predecessors: &Predecessors) -> bool {
    let mut has_changed = false;
    for (block, sources) in predecessors.iter().skip(1) {
        // Going from the last predecessor to the first climbs a chain of branches only once.
        let known = sources.iter().rev().copied().filter(|&source| !parents[source].is_reserved_value());
        let parent = known.reduce(|a, b| common_dominator(parents, a, b)).unwrap_or(Block::ENTRY);
        has_changed |= parents[block] != parent;
        parents[block] = parent;
    }
    has_changed
}

fn common_dominator(parents: &BlockMap<Block>, mut a: Block, mut b: Block) -> Block {
    while a != b {
        if a > b {
            a = parents[a];
        } else {
            b = parents[b];
        }
    }
    a
}
