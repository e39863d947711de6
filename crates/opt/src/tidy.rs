//! Removes control flow that does nothing.
//!
//! Assumes nothing of the order of blocks. Ensures that every block is reachable, that blocks are numbered in reverse
//! postorder, that no branch has a constant condition, that straight chains are one block, and that a block with one
//! incoming edge has no parameters. Removed parameters are left as pending replacements.

use wavelift_cfg::{Graph, Predecessors};
use wavelift_lir::{Function, Terminator, Value};

use crate::cfg_edits::{renumber, retain_params};

pub fn tidy(function: &mut Function) {
    fold_branches(function);
    renumber(function);
    let predecessors = function.predecessors();
    while remove_trivial_params(function, &predecessors) {}
    merge_chains(function, &predecessors);
    renumber(function);
}

/// Turns a branch into a jump if its condition is constant, or both its edges are the same.
fn fold_branches(function: &mut Function) {
    for data in function.blocks.values_mut() {
        let Terminator::Branch(condition, [taken, otherwise]) = &data.terminator else { continue };
        let is_constant = matches!(*condition, Value::TRUE | Value::FALSE);
        if is_constant || taken.to == otherwise.to && taken.args == otherwise.args {
            let edge = if *condition == Value::TRUE { taken } else { otherwise };
            data.terminator = Terminator::Jump(edge.clone());
        }
    }
}

/// Appends to each block the one that it jumps to, while nothing else leads there.
fn merge_chains(function: &mut Function, predecessors: &Predecessors) {
    for block in function.blocks.keys() {
        while let Terminator::Jump(edge) = &function.blocks[block].terminator
            && predecessors[edge.to].len() == 1
        {
            let successor = edge.to;
            let successor = std::mem::take(&mut function.blocks[successor]);
            let data = &mut function.blocks[block];
            data.insts.extend(successor.insts);
            data.terminator = successor.terminator;
            data.terminator_line = successor.terminator_line;
        }
    }
}

/// The arguments that a parameter gets, other than itself.
#[derive(Clone, Copy, Default)]
struct Incoming {
    first: Option<Value>,
    has_several: bool,
}

/// Removes the parameters that get only one value besides themselves, and tells whether there were any.
fn remove_trivial_params(function: &mut Function, predecessors: &Predecessors) -> bool {
    let mut has_removed = false;
    for (block, sources) in predecessors {
        if sources.is_empty() || function.blocks[block].params.is_empty() {
            continue;
        }
        let mut incoming = vec![Incoming::default(); function.blocks[block].params.len()];
        for &from in sources {
            if function.has_replacements {
                function.resolve_terminator(from);
            }
            let params = &function.blocks[block].params;
            for edge in function.blocks[from].terminator.edges().iter().filter(|edge| edge.to == block) {
                for ((incoming, &param), &arg) in incoming.iter_mut().zip(params).zip(&edge.args) {
                    if arg != param {
                        incoming.has_several |= *incoming.first.get_or_insert(arg) != arg;
                    }
                }
            }
        }
        if incoming.iter().all(|incoming| incoming.has_several) {
            continue;
        }
        has_removed = true;
        for (index, incoming) in incoming.iter().enumerate().filter(|(_, incoming)| !incoming.has_several) {
            function.replace(function.blocks[block].params[index], incoming.first.unwrap_or(Value::ZERO));
        }
        retain_params(function, block, sources, |index| incoming[index].has_several);
    }
    has_removed
}
