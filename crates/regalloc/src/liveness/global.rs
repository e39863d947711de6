//! Finds the live ranges of the values that are used outside their own block.
//!
//! This is the two-pass liveness analysis for SSA form, which needs no iteration to a fixed point:
//!
//! 1. A backward pass finds the live-in and live-out sets as if there were no back edges.
//! 2. A forward pass adds the loops, since what is live at a header is live in the whole loop, and writes the intervals.
//!
//! It takes 64 values at a time, so that a set is one word. A batch visits only the blocks that its values span, and
//! values with spans of like length go together, so the cost is near that of writing the intervals down.

use std::ops::Range;

use cranelift_entity::{EntityRef, PrimaryMap};
use wavelift_mir::{Block, Function};

use super::local::{LiveInterval, LocalLiveness, ValueId};
use crate::points::{Interval, Point, Points};

/// Some values of the batch at hand, a bit for each.
type ValueSet = u64;

const BATCH_SIZE: usize = ValueSet::BITS as usize;

struct Batch<'a> {
    /// By bit.
    values: &'a [ValueId],
    /// In program order.
    uses: Vec<BatchUse>,
}

struct BatchUse {
    bit: u32,
    block: Block,
    point: Point,
}

#[derive(Clone, Copy, Default)]
struct Sets {
    defined: ValueSet,
    live_in: ValueSet,
    live_out: ValueSet,
}

#[derive(Clone, Copy)]
struct BlockState {
    /// The successors on forward edges. The entry block stands for none, since nothing is live before it.
    forward: [Block; 2],
    /// The last block of the loop that this one is the header of.
    latch: Option<Block>,
    /// Empty between batches.
    sets: Sets,
}

/// A loop that the forward pass is inside.
struct OpenLoop {
    latch: Block,
    live_through: ValueSet,
}

struct Solver<'a> {
    local: &'a LocalLiveness,
    points: &'a Points,
    blocks: PrimaryMap<Block, BlockState>,
    intervals: Vec<LiveInterval>,
}

/// The intervals of one value are in rising order.
pub fn live_intervals(function: &Function, points: &Points, local: &LocalLiveness) -> Vec<LiveInterval> {
    let values = global_values(local);
    let intervals = Vec::with_capacity(local.values.len() + 2 * values.len());
    let mut solver = Solver { local, points, blocks: block_states(function), intervals };
    for batch in batches(local, &values) {
        let span = solver.propagate_backward(&batch);
        solver.write_intervals(&batch, span);
    }
    solver.intervals
}

/// The values that leave their block: sorted by the rough length of their span, and then by where it starts.
fn global_values(local: &LocalLiveness) -> Vec<ValueId> {
    // A key is packed into one word, which sorts faster. Blocks and values are far fewer than this many bits can count.
    const FIELD_BITS: u32 = 30;
    let mut keys = Vec::with_capacity(local.values.len());
    for (value, summary) in local.values.iter().filter(|(_, summary)| summary.is_global()) {
        let length_class = u64::from((summary.last_block.as_u32() - summary.home.as_u32()).ilog2() / 3);
        let home = u64::from(summary.home.as_u32());
        keys.push(length_class << (2 * FIELD_BITS) | home << FIELD_BITS | u64::from(value.as_u32()));
    }
    keys.sort_unstable();
    keys.iter().map(|&key| ValueId::from_u32(key as u32 & ((1 << FIELD_BITS) - 1))).collect()
}

fn batches<'a>(local: &LocalLiveness, values: &'a [ValueId]) -> Vec<Batch<'a>> {
    let mut positions = vec![0u32; local.values.len()];
    for (position, value) in (0..).zip(values) {
        positions[value.index()] = position;
    }
    let mean_uses = local.remote_uses.len() / values.len().div_ceil(BATCH_SIZE);
    let mut batches: Vec<Batch> =
        values.chunks(BATCH_SIZE).map(|values| Batch { values, uses: Vec::with_capacity(mean_uses) }).collect();
    for remote in &local.remote_uses {
        let position = positions[remote.value.index()];
        let bit = position % ValueSet::BITS;
        batches[position as usize / BATCH_SIZE].uses.push(BatchUse { bit, block: remote.block, point: remote.point });
    }
    batches
}

fn block_states(function: &Function) -> PrimaryMap<Block, BlockState> {
    let blank = BlockState { forward: [Block::ENTRY; 2], latch: None, sets: Sets::default() };
    let mut blocks: PrimaryMap<Block, BlockState> = vec![blank; function.blocks.len()].into();
    for (block, data) in &function.blocks {
        for (side, successor) in data.terminator.successors().enumerate() {
            if successor > block {
                blocks[block].forward[side] = successor;
            } else {
                blocks[successor].latch = Some(block);
            }
        }
    }
    blocks
}

/// The numbers of the bits that are set.
fn bits(mut set: ValueSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

impl Solver<'_> {
    /// Fills in the sets as if there were no back edges, and gives the indices of the blocks that it visited.
    fn propagate_backward(&mut self, batch: &Batch) -> Range<usize> {
        let mut first = usize::MAX;
        let mut last = 0;
        for (bit, &value) in batch.values.iter().enumerate() {
            let summary = self.local.values[value];
            self.blocks[summary.home].sets.defined |= 1 << bit;
            first = first.min(summary.home.index());
            last = last.max(summary.last_block.index());
        }
        for used in &batch.uses {
            self.blocks[used.block].sets.live_in |= 1 << used.bit;
        }

        let span = first..last + 1;
        // The values whose definitions this pass has yet to reach. No other can be live.
        let mut defined_earlier = ValueSet::MAX;
        for block in span.clone().rev().map(Block::new) {
            let [one, other] = self.blocks[block].forward;
            let live_in_successors = self.blocks[one].sets.live_in | self.blocks[other].sets.live_in;
            let sets = &mut self.blocks[block].sets;
            sets.live_out = live_in_successors & defined_earlier;
            defined_earlier &= !sets.defined;
            sets.live_in = (sets.live_in | sets.live_out) & defined_earlier;
        }
        span
    }

    /// Goes forward through the span, and on to the end of any loop that it ends in. This empties the sets again.
    fn write_intervals(&mut self, batch: &Batch, span: Range<usize>) {
        let mut uses = batch.uses.iter().peekable();
        // By bit: from the start of the value's latest interval to just past its latest mention.
        let mut current = [Interval::default(); BATCH_SIZE];
        let mut loops: Vec<OpenLoop> = Vec::new();
        // What is live out of the block before, whose intervals have yet to be ended.
        let mut open: ValueSet = 0;
        let mut block = Block::new(span.start);
        while block.index() < span.end || !loops.is_empty() {
            let Sets { defined, live_in, live_out } = self.take_sets(block, &mut loops);
            let block_start = self.points.block_start(block);
            for bit in bits(open & !live_in) {
                self.add(batch.values[bit], Interval { end: block_start, ..current[bit] });
            }
            for bit in bits(live_in & !open) {
                current[bit].start = block_start;
            }
            for bit in bits(defined) {
                current[bit] = self.local.values[batch.values[bit]].in_home;
            }
            while let Some(used) = uses.next_if(|used| used.block == block) {
                current[used.bit as usize].end = used.point + 1;
            }
            for bit in bits((live_in | defined) & !live_out) {
                self.add(batch.values[bit], current[bit]);
            }
            open = live_out;
            while loops.pop_if(|inner| inner.latch <= block).is_some() {}
            block = Block::new(block.index() + 1);
        }
        let end = self.points.block_end(Block::new(block.index() - 1));
        for bit in bits(open) {
            self.add(batch.values[bit], Interval { end, ..current[bit] });
        }
    }

    /// The sets of a block, with what lives through the loops around it. A header opens its loop.
    #[inline]
    fn take_sets(&mut self, block: Block, loops: &mut Vec<OpenLoop>) -> Sets {
        let state = &mut self.blocks[block];
        let sets = std::mem::take(&mut state.sets);
        let mut live_through = loops.last().map_or(0, |inner| inner.live_through);
        if let Some(latch) = state.latch
            && sets.live_in != 0
        {
            live_through |= sets.live_in;
            loops.push(OpenLoop { latch, live_through });
        }
        Sets { defined: sets.defined, live_in: sets.live_in | live_through, live_out: sets.live_out | live_through }
    }

    #[inline]
    fn add(&mut self, value: ValueId, interval: Interval) {
        self.intervals.push(LiveInterval { value, interval });
    }
}
