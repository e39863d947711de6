//! The strongly connected components of the call graph, by Kosaraju's algorithm.

use cranelift_entity::{EntityRef, SecondaryMap};
use wavelift_cfg::reverse_postorder;
use wavelift_ir::Func;

/// Gives sets of functions that can all reach each other, each after those that it calls. `functions` must hold all
/// that any of them calls.
pub fn components<'a>(functions: &[Func], callees: impl Fn(Func) -> &'a Vec<Func>) -> Vec<Vec<Func>> {
    let mut callers = SecondaryMap::<Func, Vec<Func>>::new();
    for &caller in functions {
        for &callee in callees(caller) {
            callers[callee].push(caller);
        }
    }
    // The search starts at node 0, so the functions move up by one for a root that calls them all.
    let node_of = |function: &Func| Func::new(function.index() + 1);
    let function_of = |node: Func| node.index().checked_sub(1).map(Func::new);
    let count = functions.iter().map(|function| function.index() + 2).max().unwrap_or(1);
    let successors = |node| function_of(node).map_or(functions, |function| callees(function)).iter().map(node_of);

    let mut is_taken = SecondaryMap::<Func, bool>::new();
    let mut components = Vec::new();
    for first in reverse_postorder(count, successors).into_iter().filter_map(function_of) {
        let mut component = Vec::new();
        let mut worklist = vec![first];
        while let Some(function) = worklist.pop() {
            if !std::mem::replace(&mut is_taken[function], true) {
                component.push(function);
                worklist.extend(&callers[function]);
            }
        }
        components.extend((!component.is_empty()).then_some(component));
    }
    components.reverse();
    components
}
