//! Looks back from an instruction, along every path that leads to it, for the first instruction of a hazard.
//!
//! Blocks that come later in the layout are not padded yet, so round a loop it may count too few wait states. That
//! errs on the safe side.

use wavelift_cfg::Block;
use wavelift_isa::{Hazard, Inst, Need, Processor};

use crate::code::{Code, MAX_BRANCHES, target_block};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    to: Block,
    from: Block,
    /// How many instructions at the end of `from` do not run on this edge. A conditional branch that is taken skips the
    /// `s_branch` or `s_endpgm` behind it.
    skipped: usize,
}

/// Every edge, sorted by the block that it leads to.
pub struct IncomingEdges(Vec<Edge>);

impl IncomingEdges {
    pub fn of(code: &Code) -> Self {
        let mut edges = Vec::new();
        for (from, insts) in &code.blocks {
            for (skipped, inst) in insts.iter().rev().take(MAX_BRANCHES).enumerate() {
                if let Some(to) = target_block(inst) {
                    edges.push(Edge { to, from, skipped });
                }
            }
            if let Some(to) = code.fallthrough(from) {
                edges.push(Edge { to, from, skipped: 0 });
            }
        }
        edges.sort_unstable();
        Self(edges)
    }

    fn to(&self, block: Block) -> impl Iterator<Item = &Edge> {
        let first = self.0.partition_point(|edge| edge.to < block);
        self.0[first..].iter().take_while(move |edge| edge.to == block)
    }
}

/// A search that starts at the first instruction of `block` which has no entry in `padding` yet.
pub struct Search<'a> {
    pub code: &'a Code,
    pub edges: &'a IncomingEdges,
    pub processor: &'a Processor,
    pub block: Block,
    /// The wait states planned before each earlier instruction of the block.
    pub padding: &'a [u8],
}

/// How looking back through one block ends.
enum Outcome {
    /// The path lacks this many wait states, perhaps none.
    Missing(u8),
    /// The start of the block is reached, with this many wait states still to find.
    Undecided(u8),
}

/// A block whose start the search has reached, with the wait states that are still to find there.
#[derive(Clone, Copy)]
struct BlockStart {
    block: Block,
    wanted: u8,
}

impl Search<'_> {
    fn earlier_insts(&self) -> &[Inst] {
        &self.code.blocks[self.block][..self.padding.len()]
    }

    pub fn may_follow_agpr_copy(&self) -> bool {
        self.earlier_insts().last().is_none_or(|inst| inst.has_need(Need::UsesAgpr))
    }

    /// The wait states that `second` lacks on the worst path.
    pub fn missing_wait_states(&self, hazard: &Hazard, second: &Inst) -> u8 {
        let needed = hazard.wait_states(self.processor);
        match self.look_back(hazard, second, self.earlier_insts(), self.padding, needed) {
            Outcome::Missing(missing) => missing,
            Outcome::Undecided(wanted) => self.search_predecessors(hazard, second, wanted),
        }
    }

    /// Goes on breadth first from the start of the block, where `wanted` wait states are still to find.
    fn search_predecessors(&self, hazard: &Hazard, second: &Inst, wanted: u8) -> u8 {
        let mut reached = vec![BlockStart { block: self.block, wanted }];
        let mut searched = 0;
        let mut worst = 0;
        while let Some(&start) = reached.get(searched) {
            searched += 1;
            for edge in self.edges.to(start.block) {
                let insts = &self.code.blocks[edge.from];
                let executed = &insts[..insts.len() - edge.skipped];
                match self.look_back(hazard, second, executed, &[], start.wanted) {
                    Outcome::Missing(missing) => worst = worst.max(missing),
                    // A long hazard spans very many paths, so only a shorter way to a block is worth following.
                    Outcome::Undecided(wanted) => {
                        if !reached.iter().any(|other| other.block == edge.from && other.wanted >= wanted) {
                            reached.push(BlockStart { block: edge.from, wanted });
                        }
                    }
                }
            }
        }
        worst
    }

    /// Goes backwards through `insts`, until it meets the hazard's first instruction or has found enough wait states.
    #[inline]
    fn look_back(&self, hazard: &Hazard, second: &Inst, insts: &[Inst], padding: &[u8], mut wanted: u8) -> Outcome {
        for (index, first) in insts.iter().enumerate().rev() {
            if first.endangers(hazard.cause, second, hazard.need, self.processor) {
                return Outcome::Missing(wanted);
            }
            let planned = padding.get(index).copied().unwrap_or(0);
            wanted = wanted.saturating_sub(first.wait_states() + planned);
            if wanted == 0 {
                return Outcome::Missing(0);
            }
        }
        Outcome::Undecided(wanted)
    }
}
