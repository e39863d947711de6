//! Hoists loop invariants: those of the input, and those that expansion has made.
//!
//! Assumes structured control flow, no pending replacements and no dead code, and keeps all three. Runs before
//! variance is known. Only what runs in every round is hoisted, and never a memory access.

use wavelift_cfg::{Graph, Structure};
use wavelift_lir::{Block, Function, Homes, Inst};

/// For each loop. A hoisted value holds a register all through it.
const MOST_HOISTED: usize = 24;
/// Nothing is hoisted from a longer block, as a long loop is more likely to run short of registers than to gain time.
const LONGEST_BLOCK: usize = 400;

pub fn hoist_invariants(function: &mut Function, structure: &Structure) {
    let Some(first_header) = function.blocks.keys().find(|&block| structure.is_header(block)) else { return };
    let mut homes = function.homes();
    let mut hoisted_counts = function.block_map(0);
    for block in function.blocks.keys().skip_while(|&block| block < first_header) {
        if function.blocks[block].insts.len() > LONGEST_BLOCK {
            continue;
        }
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        insts.retain(|&inst| {
            let mut home = block;
            while let Some(header) = structure.header(home)
                && hoisted_counts[header] < MOST_HOISTED
                && is_invariant(function, inst, &homes, header)
                && structure.dominates(home, structure.latch(header))
            {
                hoisted_counts[header] += 1;
                home = structure.preheader(header);
            }
            if home != block {
                for result in function.insts[inst].results() {
                    homes[result] = home;
                }
                function.blocks[home].insts.push(inst);
            }
            home == block
        });
        function.blocks[block].insts = insts;
    }
}

#[inline]
fn is_invariant(function: &Function, inst: Inst, homes: &Homes, header: Block) -> bool {
    let op = function.insts[inst].op;
    function.args(inst).iter().all(|&arg| homes[arg] < header) && function.can_move(op) && op.access().is_none()
}
