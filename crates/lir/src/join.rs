//! A block that is built only after all the edges to it, and so can profit from what they pass.

use wavelift_cfg::Block;

use crate::block::Edge;
use crate::entities::Value;
use crate::function::Function;

#[derive(Clone)]
pub struct Join {
    pub block: Block,
    /// For each parameter, the one value that all edges pass, or else the parameter itself.
    pub values: Vec<Value>,
}

impl Join {
    /// Makes the block for its first edge, which passes these arguments.
    fn new(function: &mut Function, args: &[Value]) -> Self {
        let block = function.new_block();
        for &arg in args {
            function.add_param_for(block, arg);
        }
        Self { block, values: args.to_vec() }
    }

    /// The header of a loop, with parameters of the same kinds as these values. Edges to it may still come once it is
    /// built, so nothing is known of what they pass.
    pub fn of_loop(function: &mut Function, like: &[Value]) -> Self {
        let block = function.new_block();
        let values = like.iter().map(|&value| function.add_param_like(block, value)).collect();
        Self { block, values }
    }

    /// An edge to the block, which is made if this is its first.
    pub fn edge(join: &mut Option<Self>, function: &mut Function, args: Vec<Value>) -> Edge {
        let join = join.get_or_insert_with(|| Self::new(function, &args));
        for (index, &arg) in args.iter().enumerate() {
            if join.values[index] != arg {
                let param = function.blocks[join.block].params[index];
                join.values[index] = param;
                function.weaken_facts(param, arg);
            }
        }
        Edge { to: join.block, args }
    }
}
