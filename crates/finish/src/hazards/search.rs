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
struct Outcome {
    /// The wait states that the path lacks so far, perhaps none.
    missing: u8,
    /// The wait states within which the blocks before it could still make that worse, perhaps none.
    wanted: u8,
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

    /// The instruction before the one at which it starts, unless that is the first of its block.
    pub fn previous_inst(&self) -> Option<&Inst> {
        self.earlier_insts().last()
    }

    pub fn may_follow_agpr_copy(&self) -> bool {
        self.previous_inst().is_none_or(|inst| inst.has_need(Need::UsesAgpr))
    }

    /// The wait states that `second` lacks for one hazard, on the worst path.
    pub fn missing_wait_states(&self, hazard: &Hazard, second: &Inst) -> u8 {
        let needed = hazard.wait_states(self.processor);
        let endangers = |first: &Inst| first.endangers(hazard.cause, second, hazard.need, self.processor);
        self.worst_path(needed, |first| if endangers(first) { needed } else { 0 })
    }

    /// The wait states that are missing on the worst path. `needed` gives those that must follow an earlier
    /// instruction, which are at most `longest`.
    pub fn worst_path(&self, longest: u8, needed: impl Fn(&Inst) -> u8) -> u8 {
        // `wanted` counts down from `longest`, so the difference is the distance.
        let lacks = |first: &Inst, wanted: u8| needed(first).saturating_sub(longest - wanted);
        match self.look_back(&lacks, self.earlier_insts(), self.padding, longest) {
            Outcome { missing, wanted: 0 } => missing,
            Outcome { missing, wanted } => missing.max(self.search_predecessors(&lacks, wanted)),
        }
    }

    /// Goes on breadth first from the start of the block, where `wanted` wait states are still to find.
    fn search_predecessors(&self, lacks: &impl Fn(&Inst, u8) -> u8, wanted: u8) -> u8 {
        let mut reached = vec![BlockStart { block: self.block, wanted }];
        let mut searched = 0;
        let mut worst = 0;
        while let Some(&start) = reached.get(searched) {
            searched += 1;
            for edge in self.edges.to(start.block) {
                let insts = &self.code.blocks[edge.from];
                let executed = &insts[..insts.len() - edge.skipped];
                let Outcome { missing, wanted } = self.look_back(lacks, executed, &[], start.wanted);
                worst = worst.max(missing);
                // A long hazard spans very many paths, so only a shorter way to a block is worth following.
                if wanted > 0 && !reached.iter().any(|other| other.block == edge.from && other.wanted >= wanted) {
                    reached.push(BlockStart { block: edge.from, wanted });
                }
            }
        }
        worst
    }

    /// Goes backwards through `insts`, until no earlier instruction could lack more than one that it has met.
    #[inline]
    fn look_back(&self, lacks: &impl Fn(&Inst, u8) -> u8, insts: &[Inst], padding: &[u8], mut wanted: u8) -> Outcome {
        let mut missing = 0;
        for (index, first) in insts.iter().enumerate().rev() {
            missing = missing.max(lacks(first, wanted));
            let planned = padding.get(index).copied().unwrap_or(0);
            wanted = wanted.saturating_sub(first.wait_states(self.processor) + planned);
            if wanted <= missing {
                return Outcome { missing, wanted: 0 };
            }
        }
        Outcome { missing, wanted }
    }
}
