//! Control-flow graphs, as the low IR and the machine IR both have them: orders, dominators and loops.

mod block_set;
mod components;
mod dominators;
mod graph;
mod reachable;
mod shape;
mod structure;
mod variables;

pub use block_set::BlockSet;
pub use components::{blocks_in_cycles, earliest_reachable};
pub use dominators::Dominators;
pub use graph::{Block, BlockList, BlockMap, Graph, Predecessors, reverse_postorder};
pub use reachable::Reachable;
pub use shape::{Misshapen, check_ordered, check_structured};
pub use structure::Structure;
pub use variables::{CurrentValues, Variable, VariableUses, place_params};
