//! Keeps a value in all its lanes while some of them wait and the others may read it, as `v_readlane_b32` can.
//!
//! A VGPR is free in a lane as soon as that lane has no more use for it, and an instruction may sink to the lanes that
//! use it. So a value that is read by lane number, in another block than its own, gets one more use where the lanes
//! of its own block reconverge.
//!
//! Assumes structured control flow and no pending replacements. Adds only fences, which are those uses.

use wavelift_cfg::{BlockMap, Graph, Structure};
use wavelift_lir::{Block, Function, Op, Value};

struct LaneRead {
    value: Value,
    block: Block,
}

pub fn keep_read_lanes(function: &mut Function, structure: &Structure) {
    let reads = find_lane_reads(function);
    if reads.is_empty() {
        return;
    }
    let homes = function.homes();
    // For each block, the next one that has exactly its lanes.
    let mut reconvergence = function.block_map(None);
    for block in function.blocks.keys() {
        if let Some(earlier) = structure.equivalent(block) {
            reconvergence[earlier] = Some(block);
        }
    }
    for read in reads {
        // A value that leaves a loop has all the lanes that entered it.
        let home = homes[read.value];
        let outermost = structure.loops_left(home, read.block).last();
        let start = outermost.map_or(home, |header| structure.preheader(header));
        if let Some(block) = first_reconvergence_from(&mut reconvergence, start, read.block)
            && block > read.block
            && structure.dominates(home, block)
        {
            let keep_alive = function.new_inst(Op::Fence, &[read.value]);
            function.blocks[block].insts.insert(0, keep_alive);
        }
    }
}

/// In the order of their blocks. A constant is in every lane anyway.
fn find_lane_reads(function: &Function) -> Vec<LaneRead> {
    let mut reads = Vec::new();
    for (block, data) in &function.blocks {
        for &inst in data.insts.iter().filter(|&&inst| function.insts[inst].op.reads_inactive_lanes()) {
            let value = function.args(inst)[0];
            if function.as_constant(value).is_none() {
                reads.push(LaneRead { value, block });
            }
        }
    }
    reads
}

/// The first block, at `reader` or after it, that has the lanes of `start`. Readers come in order, so the path to that
/// block is compressed for the later ones.
fn first_reconvergence_from(reconvergence: &mut BlockMap<Option<Block>>, start: Block, reader: Block) -> Option<Block> {
    let mut passed = Vec::new();
    let mut next = Some(start);
    while let Some(block) = next.filter(|&block| block < reader) {
        passed.push(block);
        next = reconvergence[block];
    }
    for block in passed {
        reconvergence[block] = next;
    }
    next
}
