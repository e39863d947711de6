//! Blocks, and the edges that leave them.

use std::slice;

use wavelift_cfg::Block;
use wavelift_ir::Unroll;

use crate::entities::{Inst, Value};

#[derive(Clone, Debug)]
pub struct Edge {
    pub to: Block,
    pub args: Vec<Value>,
}

impl Edge {
    pub fn plain(to: Block) -> Self {
        Self { to, args: Vec::new() }
    }
}

#[derive(Clone, Debug)]
pub enum Terminator {
    Jump(Edge),
    /// Takes the first edge if the condition holds.
    Branch(Value, [Edge; 2]),
    /// With a value for each of a shader's result registers, or with none where the results do not matter.
    Return(Vec<Value>),
}

impl Default for Terminator {
    fn default() -> Self {
        Self::Return(Vec::new())
    }
}

impl Terminator {
    #[inline]
    pub fn edges(&self) -> &[Edge] {
        match self {
            Self::Jump(edge) => slice::from_ref(edge),
            Self::Branch(_, edges) => edges,
            Self::Return(_) => &[],
        }
    }

    #[inline]
    pub fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Self::Jump(edge) => slice::from_mut(edge),
            Self::Branch(_, edges) => edges,
            Self::Return(_) => &mut [],
        }
    }

    /// What it reads itself, rather than passes along an edge.
    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Jump(_) => &[],
            Self::Branch(condition, _) => slice::from_ref(condition),
            Self::Return(values) => values,
        }
    }

    /// Replaces its operands and the arguments of its edges.
    pub fn map_values(&mut self, mut new: impl FnMut(Value) -> Value) {
        match self {
            Self::Jump(_) => {}
            Self::Branch(condition, _) => *condition = new(*condition),
            Self::Return(values) => {
                for value in values {
                    *value = new(*value);
                }
            }
        }
        for arg in self.edges_mut().iter_mut().flat_map(|edge| &mut edge.args) {
            *arg = new(*arg);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub params: Vec<Value>,
    pub insts: Vec<Inst>,
    pub terminator: Terminator,
    /// Whether it is the header of a loop that lanes leave in different rounds. The uniformity pass finds these.
    pub is_divergent_loop: bool,
    /// What the input asks of the loop that starts here.
    pub unroll: Unroll,
    /// The line of its label, if it was read from text. Otherwise zero.
    pub line: u32,
    /// The line of its terminator, likewise.
    pub terminator_line: u32,
}
