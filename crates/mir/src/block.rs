//! Basic blocks and their terminators.

use wavelift_cfg::Block;

use crate::inst::Inst;
use crate::operand::Arg;
use crate::register::Var;

/// When a branch is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// SCC is set, as the block's instructions left it.
    Scc,
    /// EXEC is zero.
    NoLanes,
    /// Each lane goes by its bit of the mask. Linearisation replaces every such branch.
    Lanes {
        mask: Arg,
        /// The bits of inactive lanes are known to be zero.
        is_exact: bool,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Terminator {
    Jump(Block),
    Branch {
        condition: Condition,
        taken: Block,
        otherwise: Block,
    },
    #[default]
    Exit,
}

impl Terminator {
    #[inline]
    pub fn successors(self) -> impl Iterator<Item = Block> {
        let (first, second) = match self {
            Self::Jump(to) => (Some(to), None),
            Self::Branch { taken, otherwise, .. } => (Some(taken), Some(otherwise)),
            Self::Exit => (None, None),
        };
        first.into_iter().chain(second)
    }

    /// Replaces each successor by what `new` gives for it.
    pub fn retarget(&mut self, mut new: impl FnMut(Block) -> Block) {
        match self {
            Self::Jump(to) => *to = new(*to),
            Self::Branch { taken, otherwise, .. } => {
                *taken = new(*taken);
                *otherwise = new(*otherwise);
            }
            Self::Exit => {}
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub params: Vec<Var>,
    pub insts: Vec<Inst>,
    pub terminator: Terminator,
    /// One variable or constant for each parameter of the block jumped to, or for each of the function's outputs.
    pub args: Vec<Arg>,
    /// Whether it is the header of a loop that lanes leave in different iterations.
    pub is_divergent_loop: bool,
    /// In a function that was read from text, the lines of its label and its terminator.
    pub lines: [u32; 2],
}

impl BlockData {
    /// 0 unless the function was read from text.
    pub fn label_line(&self) -> u32 {
        self.lines[0]
    }

    /// 0 unless the function was read from text.
    pub fn terminator_line(&self) -> u32 {
        self.lines[1]
    }
}
