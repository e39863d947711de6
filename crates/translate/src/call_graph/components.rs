//! The strongly connected components of the call graph.

use cranelift_entity::EntityRef;
use wavelift_cfg::{Graph, Reachable, earliest_reachable};
use wavelift_ir::Func;

/// Gives sets of functions that can all reach each other, each after those that it calls. `functions` must hold all
/// that any of them calls.
pub fn components<'a>(functions: &[Func], callees: impl Fn(Func) -> &'a Vec<Func>) -> Vec<Vec<Func>> {
    // The search starts at node 0, so the functions move up by one for a root that calls them all.
    let node_of = |function: &Func| Func::new(function.index() + 1);
    let function_of = |node: Func| node.index().checked_sub(1).map(Func::new);
    let count = functions.iter().map(|function| function.index() + 2).max().unwrap_or(1);
    let successors = |node| function_of(node).map_or(functions, |function| callees(function)).iter().map(node_of);

    let graph = Reachable::new(count, successors);
    let first_of_component = earliest_reachable(&graph.predecessors());
    let mut members = graph.block_map(Vec::new());
    for (block, &node) in &graph.nodes {
        members[first_of_component[block]].extend(function_of(node));
    }
    // In reverse postorder, callers come first.
    Vec::from(members).into_iter().rev().filter(|component| !component.is_empty()).collect()
}
