//! Changes to control flow that several passes make.

use wavelift_cfg::{Graph, reverse_postorder};
use wavelift_lir::{Block, Function, Value};

/// Drops unreachable blocks and numbers the others in reverse postorder.
pub fn renumber(function: &mut Function) {
    let order = reverse_postorder(function.blocks.len(), |block| function.successors(block));
    function.reorder(&order);
}

/// Keeps the parameters at the chosen indices, and their arguments.
pub fn retain_params(function: &mut Function, block: Block, predecessors: &[Block], keeps: impl Fn(usize) -> bool) {
    let old_count = function.blocks[block].params.len();
    let retain = |values: &mut Vec<Value>| {
        let mut indices = 0..;
        values.retain(|_| indices.next().is_some_and(&keeps));
    };
    retain(&mut function.blocks[block].params);
    for &from in predecessors {
        for edge in function.blocks[from].terminator.edges_mut() {
            // A block with two edges here is listed twice, and its edges must be shortened only once.
            if edge.to == block && edge.args.len() == old_count {
                retain(&mut edge.args);
            }
        }
    }
}
