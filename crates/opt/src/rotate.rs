//! Turns a loop that tests at its top into a guard and a loop that tests at its bottom.
//!
//! That saves a branch in each round, and makes the body run at least once, so that loads can be hoisted from it. The
//! header is copied once, for the back edges. The same lanes run it together as before.
//!
//! Assumes and ensures tidy control flow. May leave pending replacements and dead code.

use rustc_hash::FxHashMap;
use wavelift_cfg::{Graph, Predecessors};
use wavelift_lir::{Block, Builder, Edge, Function, Join, Op, Terminator, Value};

use crate::loops::close::close_regions;
use crate::loops::copy::{Copies, Template, block_like};
use crate::loops::natural::{Loop, Loops, back_edges};
use crate::settle::settle;
use crate::simplify::apply_replacements;
use crate::whole_wave::has_whole_wave_code;

/// The most instructions that are copied for one loop.
const LONGEST_HEADER: usize = 48;

pub fn rotate_loops(builder: &mut Builder) {
    let may_test_at_top = |(from, to)| branches(builder.function, to) && !branches(builder.function, from);
    if !back_edges(builder.function).any(may_test_at_top) || has_whole_wave_code(builder.function) {
        return;
    }
    let Some(Loops { predecessors, dominators, mut loops }) = Loops::find(builder.function) else { return };
    loops.retain(|candidate| tests_at_top(builder.function, candidate));
    if loops.is_empty() {
        return;
    }
    apply_replacements(builder);
    for found in &loops {
        repeat_steps_in_body(builder.function, &predecessors, found);
    }
    close_regions(builder.function, &predecessors, &dominators, loops.iter().map(|found| &found.blocks[..1]));
    // One loop's header can be a latch of another, so all edges are moved before any header is copied.
    let bottoms: Vec<Join> = loops.iter().map(|found| add_bottom(builder.function, found)).collect();
    let mut copies = Copies::new();
    for (found, bottom) in loops.iter().zip(bottoms) {
        let (template, guard) = Template::take(builder.function, &found.blocks[..1]);
        template.copy_round(builder, &mut copies, guard, None, None);
        template.copy_round(builder, &mut copies, bottom, None, None);
    }
    settle(builder);
}

fn branches(function: &Function, block: Block) -> bool {
    function.successors(block).count() > 1
}

fn tests_at_top(function: &Function, candidate: &Loop) -> bool {
    let header = candidate.header();
    function.blocks[header].insts.len() <= LONGEST_HEADER
        && candidate.exit_test(function, header).is_some()
        && candidate.latches.iter().all(|&latch| candidate.exit_test(function, latch).is_none())
}

/// Where the header steps a counter for the body, lets the body do so itself. The result would otherwise be carried
/// round the loop beside the counter.
fn repeat_steps_in_body(function: &mut Function, predecessors: &Predecessors, found: &Loop) {
    let header = found.header();
    let body = found.blocks[1];
    if predecessors[body].len() > 1 {
        return;
    }
    let is_step = |function: &Function, args: &[Value]| {
        let (counter, step) = args.split_at(args.len() / 2);
        function.blocks[header].params.contains(&counter[0]) && function.as_constant(step[0]).is_some()
    };
    let mut steps = Vec::new();
    let mut repeated = FxHashMap::default();
    for inst in function.blocks[header].insts.clone() {
        let data = function.insts[inst];
        let args = function.args(inst).to_vec();
        if matches!(data.op, Op::Add | Op::Add64) && is_step(function, &args) {
            function.stand_in_for(inst);
            let step = function.new_inst(data.op, &args);
            function.insts[step].no_wrap = data.no_wrap;
            steps.push(step);
            repeated.extend(data.results().zip(function.insts[step].results()));
        }
    }
    function.blocks[body].insts.splice(..0, steps);
    for &block in found.blocks[1..].iter().take_while(|_| !repeated.is_empty()) {
        function.map_uses(block, |value| repeated.get(&value).copied().unwrap_or(value));
    }
}

/// Leads the back edges to a new, empty block, and gives that. The body gets a header of its own, as its first block
/// may be that of an inner loop.
fn add_bottom(function: &mut Function, found: &Loop) -> Join {
    let header = found.header();
    let bottom = block_like(function, &function.blocks[header].params.clone());
    for &latch in &found.latches {
        for edge in function.blocks[latch].terminator.edges_mut().iter_mut().filter(|edge| edge.to == header) {
            edge.to = bottom.block;
        }
    }
    let inward = usize::from(!found.contains(function.blocks[header].terminator.edges()[0].to));
    let edge = function.blocks[header].terminator.edges()[inward].clone();
    let top = block_like(function, &edge.args);
    function.blocks[top.block].terminator = Terminator::Jump(Edge { to: edge.to, args: top.values });
    function.blocks[top.block].unroll = function.blocks[header].unroll;
    function.blocks[header].terminator.edges_mut()[inward].to = top.block;
    bottom
}
