//! The result of coalescing: the problem for a policy, and where each variable lies in its webs.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use wavelift_mir::Var;

use crate::index::WebId;
use crate::points::Point;
use crate::problem::Problem;

/// A member of a web. The variables come first. Each node after them is an *anchor*, which stands for the first of the
/// adjacent registers that a tuple source is read from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node(u32);
entity_impl!(Node);

impl From<Var> for Node {
    #[inline]
    fn from(var: Var) -> Self {
        Self::new(var.index())
    }
}

/// One register of a web.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub web: WebId,
    /// Counted from the web's first register.
    pub offset: u32,
}

/// An operand of the instruction that reads at a point.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct OperandAt {
    pub point: Point,
    pub operand: u8,
}

/// The adjacent registers that a tuple or a tied source is read from. Its variables that lie elsewhere are copied in.
#[derive(Clone, Copy)]
pub struct Gathering {
    /// The node in the first of those registers.
    pub anchor: Node,
    /// Whether an earlier operand has made the copies, and they are still there.
    pub reuses_copies: bool,
}

pub struct Webs {
    pub problem: Problem,
    pub places: PrimaryMap<Node, Place>,
    /// A source that is not here is read from where its variables are.
    pub gatherings: FxHashMap<OperandAt, Gathering>,
}
