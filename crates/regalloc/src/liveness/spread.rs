//! Finds the ranges of the variables that are used outside their own block, 64 variables at a time.
//!
//! Each batch takes one backward pass over the forward edges, with a bit for each variable, and one forward pass that
//! adds the loops: what is live at a header is live in the whole loop. A batch visits only the blocks that its lives
//! span, and lives of like length go together, so the cost is near that of writing the ranges down.

use wavelift_mir::Function;

use super::{Life, Point, Range, RemoteUse};

const BATCH: usize = u64::BITS as usize;

/// A block's place in the graph, and which variables of the batch at hand it has. The masks are zero between batches.
#[derive(Clone, Copy, Default)]
struct Node {
    /// The entry block stands for none, since nothing is live before it.
    forward: [u32; 2],
    /// For a loop's header, the block after the loop.
    loop_end: u32,
    defined: u64,
    live_in: u64,
    live_out: u64,
}

struct Spreader<'a> {
    lives: &'a [Life],
    block_starts: &'a [Point],
    nodes: Vec<Node>,
    found: Vec<(u32, Range)>,
}

fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}

/// Gives each range with its variable. Those of one variable are in rising order, as `uses` must be.
pub fn spread(function: &Function, block_starts: &[Point], lives: &[Life], uses: &[RemoteUse]) -> Vec<(u32, Range)> {
    // The class of the length, then the block, then the variable. Both numbers are far below 2^30.
    let mut order = Vec::with_capacity(lives.len());
    for (var, life) in (0u64..).zip(lives).filter(|(_, life)| life.is_remote()) {
        let class = (life.last_block - life.home).ilog2() / 3;
        order.push(u64::from(class) << 60 | u64::from(life.home) << 30 | var);
    }
    order.sort_unstable();
    let vars: Vec<u32> = order.iter().map(|&key| key as u32 & ((1 << 30) - 1)).collect();
    let mut ranks = vec![0; lives.len()];
    (0..).zip(&vars).for_each(|(rank, &var)| ranks[var as usize] = rank);
    let batches = vars.len().div_ceil(BATCH);
    let mut batch_uses: Vec<_> = (0..batches).map(|_| Vec::with_capacity(uses.len() / batches)).collect();
    for found in uses {
        let rank: u32 = ranks[found.var as usize];
        batch_uses[rank as usize / BATCH].push(RemoteUse { var: rank % BATCH as u32, ..*found });
    }
    let mut spreader = Spreader {
        lives,
        block_starts,
        nodes: nodes(function),
        found: Vec::with_capacity(lives.len() + 2 * vars.len()),
    };
    for (vars, uses) in vars.chunks(BATCH).zip(&batch_uses) {
        let blocks = spreader.walk_back(vars, uses);
        spreader.walk_on(vars, uses, blocks);
    }
    spreader.found
}

fn nodes(function: &Function) -> Vec<Node> {
    let mut nodes = vec![Node::default(); function.blocks.len()];
    for (block, data) in &function.blocks {
        for (side, to) in data.terminator.successors().enumerate() {
            if to > block {
                nodes[block.as_u32() as usize].forward[side] = to.as_u32();
            } else {
                nodes[to.as_u32() as usize].loop_end = block.as_u32() + 1;
            }
        }
    }
    nodes
}

impl Spreader<'_> {
    /// Fills in the masks as if there were no back edges, and gives the blocks that have any. `uses` name bits.
    fn walk_back(&mut self, vars: &[u32], uses: &[RemoteUse]) -> std::ops::Range<usize> {
        let (mut first, mut last) = (usize::MAX, 0);
        for (bit, life) in vars.iter().map(|&var| self.lives[var as usize]).enumerate() {
            self.nodes[life.home as usize].defined |= 1 << bit;
            (first, last) = (first.min(life.home as usize), last.max(life.last_block as usize));
        }
        uses.iter().for_each(|found| self.nodes[found.block as usize].live_in |= 1 << found.var);
        let mut exist = u64::MAX;
        for block in (first..last + 1).rev() {
            let [one, other] = self.nodes[block].forward.map(|to| self.nodes[to as usize].live_in);
            let node = &mut self.nodes[block];
            node.live_out = (one | other) & exist;
            exist &= !node.defined;
            node.live_in = (node.live_in | node.live_out) & exist;
        }
        first..last + 1
    }

    fn walk_on(&mut self, vars: &[u32], uses: &[RemoteUse], blocks: std::ops::Range<usize>) {
        let mut uses = uses.iter().peekable();
        // For each bit: where its open range started, and just past its last mention.
        let mut ranges = [Range::default(); BATCH];
        // The loops that are open: the end of each, and what lives through it.
        let mut loops: Vec<(usize, u64)> = Vec::new();
        let (mut block, mut open) = (blocks.start, 0);
        while block < blocks.end || !loops.is_empty() {
            let node = self.nodes[block];
            self.nodes[block] = Node { defined: 0, live_in: 0, live_out: 0, ..node };
            let live_in = node.live_in | loops.last().map_or(0, |&(_, through)| through);
            if node.loop_end > 0 && node.live_in != 0 {
                loops.push((node.loop_end as usize, live_in));
            }
            let live_out = node.live_out | loops.last().map_or(0, |&(_, through)| through);
            let start = self.block_starts[block];
            self.found.extend(bits(open & !live_in).map(|bit| (vars[bit], Range { end: start, ..ranges[bit] })));
            bits(live_in & !open).for_each(|bit| ranges[bit].start = start);
            bits(node.defined).for_each(|bit| ranges[bit] = self.lives[vars[bit] as usize].range);
            while let Some(found) = uses.next_if(|found| found.block as usize == block) {
                ranges[found.var as usize].end = found.point + 1;
            }
            self.found.extend(bits((live_in | node.defined) & !live_out).map(|bit| (vars[bit], ranges[bit])));
            (block, open) = (block + 1, live_out);
            while loops.pop_if(|&mut (end, _)| end <= block).is_some() {}
        }
        let end = self.block_starts[block];
        self.found.extend(bits(open).map(|bit| (vars[bit], Range { end, ..ranges[bit] })));
    }
}
