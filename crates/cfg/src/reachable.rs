//! The reachable part of any graph, numbered in reverse postorder as [`Dominators`](crate::Dominators) needs it.

use cranelift_entity::{EntityRef, SecondaryMap};

use crate::graph::{Block, BlockList, BlockMap, Graph, reverse_postorder};

pub struct Reachable<N: EntityRef> {
    /// The node that each block stands for.
    pub nodes: BlockMap<N>,
    /// The block of each node that can be reached.
    pub blocks: SecondaryMap<N, Option<Block>>,
    successors: BlockMap<BlockList>,
}

impl<N: EntityRef> Reachable<N> {
    /// Node 0 is the entry.
    pub fn new<I: Iterator<Item = N>>(node_count: usize, successors: impl Fn(N) -> I) -> Self {
        let nodes: BlockMap<N> = reverse_postorder(node_count, &successors).into();
        let mut blocks = SecondaryMap::with_capacity(node_count);
        for (block, &node) in &nodes {
            blocks[node] = Some(block);
        }
        let successors = nodes.values().map(|&node| successors(node).filter_map(|to| blocks[to]).collect()).collect();
        Self { nodes, blocks, successors }
    }
}

impl<N: EntityRef> Graph for Reachable<N> {
    fn block_count(&self) -> usize {
        self.nodes.len()
    }

    fn successors(&self, block: Block) -> impl Iterator<Item = Block> {
        self.successors[block].iter().copied()
    }
}
