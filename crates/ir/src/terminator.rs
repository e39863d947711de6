//! The ends of blocks, and their edges. An edge carries the values that LLVM lists in phis.

use crate::{Block, Const, List, Operand};

/// An edge to a block, with one argument for each of the block's parameters.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub block: Block,
    pub args: List<Operand>,
}

/// One arm of a `switch`. The value is a [`ConstKind::Int`](crate::ConstKind::Int).
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub value: Const,
    pub target: Target,
}

/// The end of a block. Several edges may lead to one block, never to the entry block; they then have equal arguments.
#[derive(Clone, Debug)]
pub enum Terminator {
    Return(Option<Operand>),
    Jump(Target),
    Branch {
        condition: Operand,
        if_true: Target,
        if_false: Target,
    },
    /// The cases have distinct values.
    Switch {
        value: Operand,
        default: Target,
        cases: Box<[Case]>,
    },
    Unreachable,
}

/// The edges of a terminator in order. A macro, so that one definition serves shared and mutable references.
macro_rules! targets {
    ($terminator:expr, $iter:ident, $($borrow:tt)+) => {{
        let (first, second, cases): (_, _, $($borrow)+ [Case]) = match $terminator {
            Terminator::Return(_) | Terminator::Unreachable => (None, None, $($borrow)+ []),
            Terminator::Jump(target) => (Some(target), None, $($borrow)+ []),
            Terminator::Branch { if_true, if_false, .. } => (Some(if_true), Some(if_false), $($borrow)+ []),
            Terminator::Switch { default, cases, .. } => (Some(default), None, cases),
        };
        first.into_iter().chain(second).chain(cases.$iter().map(|case| $($borrow)+ case.target))
    }};
}

impl Terminator {
    /// Every edge: true before false, the default before the cases.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        targets!(self, iter, &)
    }

    pub(crate) fn targets_mut(&mut self) -> impl Iterator<Item = &mut Target> {
        targets!(self, iter_mut, &mut)
    }

    /// Updates what it reads itself, and the arguments of its edges.
    pub(crate) fn update_operands(&mut self, pool: &mut [Operand], mut update: impl FnMut(&mut Operand)) {
        if let Self::Return(Some(value)) | Self::Branch { condition: value, .. } | Self::Switch { value, .. } = self {
            update(value);
        }
        for target in self.targets() {
            pool[target.args.range()].iter_mut().for_each(&mut update);
        }
    }

    /// The returned value, the condition or the value switched on.
    pub fn operand(&self) -> Option<Operand> {
        match *self {
            Self::Return(value) => value,
            Self::Branch { condition: value, .. } | Self::Switch { value, .. } => Some(value),
            Self::Jump(_) | Self::Unreachable => None,
        }
    }
}
