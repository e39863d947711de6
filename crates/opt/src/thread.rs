//! Jump threading: an edge that decides the branch of the empty block it leads to goes straight to that branch's target.
//!
//! That is how a front end writes `i < n && a[i] > 0`, and it would hide the counter's test from unrolling.
//!
//! Assumes and ensures tidy control flow. May leave pending replacements. Each block can still reach what it could, so
//! the loops keep their blocks, and the same lanes run each block together as before.

use wavelift_cfg::{Dominators, Graph};
use wavelift_lir::{Block, Builder, Edge, Function, Terminator, Value};

use crate::simplify::apply_replacements;
use crate::tidy::tidy;

/// A block with more parameters is left alone, as they are searched one by one.
const MOST_PARAMS: usize = 8;

pub fn thread_jumps(builder: &mut Builder) {
    if builder.function.blocks.keys().all(|block| tested_param(builder.function, block).is_none()) {
        return;
    }
    apply_replacements(builder);
    let function = &mut *builder.function;
    let predecessors = function.predecessors();
    let dominators = Dominators::new(&predecessors);
    let use_counts = function.use_counts();
    // From the last block on, so that those before still have the predecessors that were found.
    for block in function.blocks.keys().rev() {
        let (Some(tested), Some(&last)) = (tested_param(function, block), predecessors[block].last()) else { continue };
        let data = function.blocks[block].clone();
        let own_uses = data.terminator.edges().iter().flat_map(|edge| &edge.args).chain(data.terminator.operands());
        let own_use_count = own_uses.filter(|value| data.params.contains(value)).count();
        let is_used_elsewhere =
            data.params.iter().map(|&param| use_counts[param] as usize).sum::<usize>() > own_use_count;
        if last >= block || is_used_elsewhere || decides(function, last, block, tested) {
            continue;
        }
        // Each of these still leads to the block, by way of the last one.
        for &from in predecessors[block].iter().filter(|&&from| dominators.dominates(from, last)) {
            for edge in function.blocks[from].terminator.edges_mut().iter_mut().filter(|edge| edge.to == block) {
                let Some(side) = chosen_side(edge, tested) else { continue };
                let passed = |&value: &Value| {
                    data.params.iter().position(|&param| param == value).map_or(value, |index| edge.args[index])
                };
                let onward = &data.terminator.edges()[side];
                *edge = Edge { to: onward.to, args: onward.args.iter().map(passed).collect() };
            }
        }
    }
    tidy(function);
}

/// The index of the parameter that a block branches on, if it does nothing else.
fn tested_param(function: &Function, block: Block) -> Option<usize> {
    let data = &function.blocks[block];
    let Terminator::Branch(condition, _) = data.terminator else { return None };
    let is_bare = data.insts.is_empty() && data.params.len() <= MOST_PARAMS;
    data.params.iter().position(|&param| param == condition).filter(|_| is_bare)
}

/// The index of the edge that the branch takes after this one, if that is known.
fn chosen_side(edge: &Edge, tested: usize) -> Option<usize> {
    [Value::TRUE, Value::FALSE].iter().position(|&outcome| outcome == edge.args[tested])
}

fn decides(function: &Function, from: Block, to: Block, tested: usize) -> bool {
    function.blocks[from].terminator.edges().iter().any(|edge| edge.to == to && chosen_side(edge, tested).is_some())
}
