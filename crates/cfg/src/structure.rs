//! The loops of *structured* control flow, which is the shape that a wave can follow block by block:
//!
//! - every loop has one header, entered from one preheader that leads nowhere else, and one latch that only jumps back;
//! - an edge of a branch leads to a block with no other predecessor;
//! - every edge but a latch's leads forward, and each loop is a run of blocks from header to latch;
//! - the blocks that a block dominates follow it as a run, except those beyond its loop's exits.

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::ReservedValue;

use crate::dominators::Dominators;
use crate::graph::{Block, BlockList, BlockMap, Graph, Predecessors};

pub struct Structure {
    pub predecessors: Predecessors,
    pub dominators: Dominators,
    /// For each block, the header of the innermost loop around it.
    headers: BlockMap<Option<Block>>,
    /// By header.
    has_inner_loop: BlockMap<bool>,
    equivalents: BlockMap<Option<Block>>,
}

impl Structure {
    /// Assumes structured control flow.
    pub fn of(graph: &impl Graph) -> Self {
        let mut structure = Self::with_loops(graph);
        structure.find_equivalents(graph);
        structure
    }

    /// The order of blocks that makes a graph structured, given that its loops and branches have the right edges and
    /// that it is numbered in a reverse postorder.
    pub fn layout(graph: &impl Graph) -> Vec<Block> {
        // It is the preorder of the tree of anchors. Children keep their order, which puts a loop before its exits.
        let structure = Self::with_loops(graph);
        let mut children = graph.block_map(BlockList::new());
        for block in children.keys().skip(1).rev() {
            children[structure.anchor(block)].push(block);
        }
        let mut order = Vec::with_capacity(children.len());
        let mut stack = vec![Block::ENTRY];
        while let Some(block) = stack.pop() {
            order.push(block);
            stack.extend(&children[block]);
        }
        order
    }

    /// The header of the innermost loop around a block.
    #[inline]
    pub fn header(&self, block: Block) -> Option<Block> {
        self.headers[block]
    }

    #[inline]
    pub fn is_header(&self, block: Block) -> bool {
        self.headers[block] == Some(block)
    }

    pub fn has_inner_loop(&self, header: Block) -> bool {
        self.has_inner_loop[header]
    }

    #[inline]
    pub fn preheader(&self, header: Block) -> Block {
        self.predecessors[header][0]
    }

    #[inline]
    pub fn latch(&self, header: Block) -> Block {
        self.predecessors[header][1]
    }

    /// The blocks that the edges out of a loop lead to.
    pub fn exits(&self, graph: &impl Graph, header: Block) -> Vec<Block> {
        let latch = self.latch(header);
        header.through(latch).flat_map(|block| graph.successors(block)).filter(|&to| to > latch).collect()
    }

    /// The headers of the loops around a block, innermost first.
    #[inline]
    pub fn loops_around(&self, block: Block) -> impl Iterator<Item = Block> {
        std::iter::successors(self.headers[block], |&header| self.headers[self.preheader(header)])
    }

    /// The headers of the loops that hold `from` but not `to`, innermost first.
    #[inline]
    pub fn loops_left(&self, from: Block, to: Block) -> impl Iterator<Item = Block> {
        self.loops_around(from).take_while(move |&header| !(header..=self.latch(header)).contains(&to))
    }

    #[inline]
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        self.dominators.dominates(above, below)
    }

    /// Whether a value made in `home` is available in `user`, without being carried out of a loop.
    #[inline]
    pub fn can_share(&self, home: Block, user: Block) -> bool {
        self.dominates(home, user) && self.loops_left(home, user).next().is_none()
    }

    /// The earlier block that is control equivalent to this one: all its lanes come here, and no others do.
    #[inline]
    pub fn equivalent(&self, block: Block) -> Option<Block> {
        self.equivalents[block]
    }

    fn with_loops(graph: &impl Graph) -> Self {
        let predecessors = graph.predecessors();
        let mut structure = Self {
            dominators: Dominators::new(&predecessors),
            predecessors,
            headers: graph.block_map(None),
            has_inner_loop: graph.block_map(false),
            equivalents: graph.block_map(None),
        };
        for block in structure.headers.keys().rev() {
            structure.find_loop(block);
        }
        structure
    }

    /// Claims the blocks of the loop that starts at `header`, if one does. Inner loops must have claimed theirs.
    fn find_loop(&mut self, header: Block) {
        let mut worklist: Vec<Block> =
            self.predecessors[header].iter().copied().filter(|&from| from >= header).collect();
        if !worklist.is_empty() {
            self.headers[header] = Some(header);
        }
        while let Some(block) = worklist.pop() {
            match self.headers[block] {
                None => {
                    self.headers[block] = Some(header);
                    worklist.extend(&self.predecessors[block]);
                }
                Some(inner) if inner != header => {
                    self.has_inner_loop[header] = true;
                    worklist.push(self.preheader(inner));
                }
                Some(_) => {}
            }
        }
    }

    /// A block's *anchor* is its immediate dominator. If the block lies beyond loops of that dominator, it is the
    /// preheader of the outermost of them.
    fn anchor(&self, block: Block) -> Block {
        let enclosing = self.headers[if self.is_header(block) { self.preheader(block) } else { block }];
        let mut anchor = self.dominators.parent(block);
        while let Some(header) = self.headers[anchor].filter(|&header| Some(header) != enclosing) {
            anchor = self.preheader(header);
        }
        anchor
    }

    /// A block is equivalent to its anchor if no edge from between the two leads past it.
    fn find_equivalents(&mut self, graph: &impl Graph) {
        let blocks = || (0..graph.block_count()).map(Block::new);
        // The furthest block that each leads to. A return leads past them all.
        let mut reach: BlockMap<Block> =
            blocks().map(|block| graph.successors(block).max().unwrap_or(Block::reserved_value())).collect();
        let anchors: BlockMap<Block> = blocks().map(|block| self.anchor(block)).collect();
        let mut subtree_reach = reach.clone();
        for block in blocks().skip(1).rev() {
            let anchor = anchors[block];
            subtree_reach[anchor] = subtree_reach[anchor].max(subtree_reach[block]);
        }
        for (block, &anchor) in anchors.iter().skip(1) {
            let is_equivalent = reach[anchor] <= block && !self.is_header(block);
            self.equivalents[block] = is_equivalent.then_some(anchor);
            reach[anchor] = reach[anchor].max(subtree_reach[block]);
        }
    }
}
