//! Keeps a value in all its lanes while some of them wait and the others may read it with `v_readlane_b32`.
//!
//! A VGPR is free in a lane as soon as that lane has no more use for it, and an instruction may sink to the lanes that
//! use it. So a value that is read by lane number, in another block than its own, gets one more use where the lanes
//! of its own block are next together. Assumes structured control flow.

use wavelift_cfg::{Graph, Structure};
use wavelift_lir::{Block, Function, Op, Value};

pub fn keep_read_lanes(function: &mut Function, structure: &Structure) {
    let mut reads: Vec<(Value, Block)> = Vec::new();
    for (block, data) in &function.blocks {
        let lane_reads = data.insts.iter().filter(|&&inst| function.insts[inst].op == Op::ReadLane);
        reads.extend(lane_reads.map(|&inst| (function.args(inst)[0], block)));
    }
    reads.retain(|&(value, _)| function.as_constant(value).is_none());
    if reads.is_empty() {
        return;
    }
    let homes = function.homes();
    let mut rejoins = function.block_map(None);
    for block in function.blocks.keys() {
        if let Some(earlier) = structure.equivalent(block) {
            rejoins[earlier] = Some(block);
        }
    }
    for (value, reader) in reads {
        // A value that leaves a loop has all the lanes that entered it.
        let home = homes[value];
        let outermost = structure.loops_left(home, reader).last();
        let start = outermost.map_or(home, |header| structure.preheader(header));
        let together = || std::iter::successors(Some(start), |&block| rejoins[block]);
        let passed: Vec<Block> = together().take_while(|&block| block < reader).collect();
        let next = together().nth(passed.len());
        // Readers come in order, so no later one needs the blocks that were passed.
        passed.into_iter().for_each(|block| rejoins[block] = next);
        if let Some(block) = next.filter(|&block| block > reader)
            && structure.dominates(home, block)
        {
            let keep = function.new_inst(Op::Fence, &[value]);
            function.blocks[block].insts.insert(0, keep);
        }
    }
}
