//! Control-flow graphs, as the low IR and the machine IR both have them: orders, dominators and loops.

mod dominators;
mod graph;
mod shape;
mod structure;

pub use dominators::Dominators;
pub use graph::{Block, BlockList, BlockMap, Graph, Predecessors, reverse_postorder};
pub use shape::{Misshapen, check_ordered, check_structured};
pub use structure::Structure;
