//! Removes control flow that does nothing.
//!
//! Ensures that every block is reachable, that blocks are numbered in reverse postorder, that no branch has a constant
//! condition, that straight chains are one block, and that a block with one incoming edge has no parameters. Removed
//! parameters are left as replacements.

use wavelift_cfg::{Graph, Predecessors, reverse_postorder};
use wavelift_lir::{Block, Function, Terminator, Value};

/// Drops unreachable blocks and numbers the others in reverse postorder.
pub fn renumber(function: &mut Function) {
    let order = reverse_postorder(function.blocks.len(), |block| function.successors(block));
    function.reorder(&order);
}

pub fn tidy(function: &mut Function) {
    for data in function.blocks.values_mut() {
        if let Terminator::Branch(condition, [taken, otherwise]) = &data.terminator
            && (*condition <= Value::TRUE || (taken.to, &taken.args) == (otherwise.to, &otherwise.args))
        {
            data.terminator = Terminator::Jump(if *condition == Value::TRUE { taken } else { otherwise }.clone());
        }
    }
    renumber(function);
    let predecessors = function.predecessors();
    while remove_copied_params(function, &predecessors) {}
    for block in function.blocks.keys() {
        while let Terminator::Jump(edge) = &function.blocks[block].terminator
            && predecessors[edge.to].len() == 1
        {
            let next = edge.to;
            let next = std::mem::take(&mut function.blocks[next]);
            function.blocks[block].insts.extend(next.insts);
            function.blocks[block].terminator = next.terminator;
        }
    }
    renumber(function);
}

/// Removes the parameters that get only one value besides themselves, and tells whether there were any.
fn remove_copied_params(function: &mut Function, predecessors: &Predecessors) -> bool {
    let mut removed_any = false;
    for block in function.blocks.keys() {
        if predecessors[block].is_empty() || function.blocks[block].params.is_empty() {
            continue;
        }
        let params = std::mem::take(&mut function.blocks[block].params);
        // For each parameter, the first other value that it gets, and whether it gets a second.
        let mut sources: Vec<(Option<Value>, bool)> = vec![(None, false); params.len()];
        for &from in &predecessors[block] {
            if function.has_replacements {
                function.resolve_terminator(from);
            }
            for edge in function.blocks[from].terminator.edges().iter().filter(|edge| edge.to == block) {
                for ((first, is_mixed), (&arg, _)) in
                    sources.iter_mut().zip(edge.args.iter().zip(&params)).filter(|(_, (arg, param))| arg != param)
                {
                    *is_mixed |= *first.get_or_insert(arg) != arg;
                }
            }
        }
        function.blocks[block].params = params.clone();
        if sources.iter().all(|&(_, is_mixed)| is_mixed) {
            continue;
        }
        removed_any = true;
        for (&param, &(only, _)) in params.iter().zip(&sources).filter(|(_, (_, is_mixed))| !is_mixed) {
            function.replace(param, only.unwrap_or(Value::ZERO));
        }
        retain_params(function, block, &predecessors[block], |index| sources[index].1);
    }
    removed_any
}

/// Keeps the parameters at the chosen indices, and their arguments.
pub fn retain_params(function: &mut Function, block: Block, predecessors: &[Block], keeps: impl Fn(usize) -> bool) {
    let count = function.blocks[block].params.len();
    let retain = |values: &mut Vec<Value>| {
        let mut indices = 0..;
        values.retain(|_| indices.next().is_some_and(&keeps));
    };
    retain(&mut function.blocks[block].params);
    for &from in predecessors {
        // A block with two edges here is listed twice.
        let edges = function.blocks[from].terminator.edges_mut().iter_mut();
        edges.filter(|edge| edge.to == block && edge.args.len() == count).for_each(|edge| retain(&mut edge.args));
    }
}
