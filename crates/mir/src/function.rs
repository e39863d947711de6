//! Blocks and control flow.

use std::slice;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};
use smallvec::SmallVec;
use wavelift_isa::Reg;

use crate::{Arg, File, Inst, Var};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block(u32);
entity_impl!(Block, "b");

impl Block {
    pub const ENTRY: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// SCC is set, as the block's instructions left it.
    Scc,
    /// EXEC is zero.
    NoLanes,
    /// Each lane goes by its bit of the mask. This stands only in a lane's graph, before the wave's path is laid.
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

    pub fn retarget(&mut self, mut new: impl FnMut(Block) -> Block) {
        match self {
            Self::Jump(to) => *to = new(*to),
            Self::Branch { taken, otherwise, .. } => (*taken, *otherwise) = (new(*taken), new(*otherwise)),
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
}

/// The innermost loop around a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    pub header: Block,
    pub latch: Block,
    /// 1 for an outermost loop.
    pub depth: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub blocks: PrimaryMap<Block, BlockData>,
    /// The register in which each parameter of the entry block arrives.
    pub inputs: Vec<Reg>,
    /// The register in which each argument of an exit must be left.
    pub outputs: Vec<Reg>,
    /// The four words through which scratch memory is reached, once something uses it.
    pub scratch_descriptor: Option<[Var; 4]>,
    /// The line of the input that defines a variable, where selection made it for a value.
    lines: [Vec<u32>; 2],
    var_counts: [u32; 3],
    tuples: Vec<Var>,
}

impl Function {
    /// The same variables and interface, with no blocks.
    pub fn without_blocks(&self) -> Self {
        Self {
            blocks: PrimaryMap::with_capacity(self.blocks.len()),
            inputs: self.inputs.clone(),
            outputs: self.outputs.clone(),
            tuples: self.tuples.clone(),
            lines: self.lines.clone(),
            ..*self
        }
    }

    #[inline]
    pub fn new_var(&mut self, file: File) -> Var {
        let count = &mut self.var_counts[file as usize];
        *count += 1;
        Var::new(file, *count as usize - 1)
    }

    #[inline]
    pub fn new_pair(&mut self, file: File) -> [Var; 2] {
        [self.new_var(file), self.new_var(file)]
    }

    pub fn var_count(&self, file: File) -> usize {
        self.var_counts[file as usize] as usize
    }

    /// Starts a file's numbering afresh, once none of its variables is left.
    pub fn forget_vars(&mut self, file: File) {
        self.var_counts[file as usize] = 0;
        self.lines.get_mut(file as usize).into_iter().for_each(Vec::clear);
    }

    /// The line of the input that defines the value in a variable, or 0 for one that stands for none.
    pub fn line_of(&self, var: Var) -> u32 {
        self.lines.get(var.file() as usize).and_then(|lines| lines.get(var.index())).copied().unwrap_or(0)
    }

    #[inline]
    pub fn set_line_of(&mut self, var: Var, line: u32) {
        let Some(lines) = self.lines.get_mut(var.file() as usize) else { return };
        if lines.len() <= var.index() {
            lines.resize((var.index() + 1).next_power_of_two().max(64), 0);
        }
        lines[var.index()] = line;
    }

    /// The operand that has these variables in adjacent registers.
    #[inline]
    pub fn tuple(&mut self, vars: &[Var]) -> Arg {
        match *vars {
            [] => Arg::Off,
            [var] => Arg::Var(var),
            [low, high] => Arg::Pair([low, high]),
            _ => {
                let start = self.tuples.len() as u32;
                self.tuples.extend_from_slice(vars);
                Arg::Tuple { start, dwords: vars.len() as u8 }
            }
        }
    }

    #[inline]
    pub fn vars<'a>(&'a self, arg: &'a Arg) -> &'a [Var] {
        match arg {
            Arg::Var(var) => slice::from_ref(var),
            Arg::Pair(pair) => pair,
            &Arg::Tuple { start, dwords } => &self.tuples[start as usize..][..dwords.into()],
            _ => &[],
        }
    }

    /// The variables of an operand, if they are of this file.
    #[inline]
    pub fn vars_of<'a>(&'a self, file: File, arg: &'a Arg) -> &'a [Var] {
        let vars = self.vars(arg);
        if vars.first().is_some_and(|var| var.file() == file) { vars } else { &[] }
    }

    /// Calls `visit` with each variable of this file among the operands.
    #[inline]
    pub fn visit_vars(&self, file: File, args: &[Arg], mut visit: impl FnMut(Var)) {
        for arg in args {
            self.vars_of(file, arg).iter().for_each(|&var| visit(var));
        }
    }

    /// Calls `visit` with each variable among the operands.
    #[inline]
    pub fn visit_all_vars(&self, args: &[Arg], mut visit: impl FnMut(Var)) {
        for arg in args {
            self.vars(arg).iter().for_each(|&var| visit(var));
        }
    }

    /// The scratch descriptor as an operand. The prologue defines it if this was ever called.
    pub fn use_scratch_descriptor(&mut self) -> Arg {
        let words = self.scratch_descriptor.unwrap_or_else(|| std::array::from_fn(|_| self.new_var(File::Scalar)));
        self.scratch_descriptor = Some(words);
        self.tuple(&words)
    }

    pub fn predecessors(&self) -> SecondaryMap<Block, SmallVec<[Block; 2]>> {
        let mut predecessors = SecondaryMap::<_, SmallVec<_>>::with_capacity(self.blocks.len());
        for (block, data) in &self.blocks {
            data.terminator.successors().for_each(|to| predecessors[to].push(block));
        }
        predecessors
    }

    pub fn loops(&self) -> SecondaryMap<Block, Option<Loop>> {
        let mut loops = SecondaryMap::new();
        loops.resize(self.blocks.len());
        let mut open: Vec<Loop> = Vec::new();
        for latch in (0..self.blocks.len()).rev().map(Block::new) {
            while open.pop_if(|inner| inner.header > latch).is_some() {}
            if let Some(header) = self.blocks[latch].terminator.successors().find(|&to| to <= latch) {
                open.push(Loop { header, latch, depth: open.len() as u32 + 1 });
            }
            loops[latch] = open.last().copied();
        }
        loops
    }
}
