//! Writes the function that a sweep makes, with its slots, stores and reloads.
//!
//! Assumes that the blocks come in their order. Ensures that a global spill has one slot in the whole function, and any
//! other variable a slot of its own in each block that stores it.

use wavelift_mir::{Arg, Block, BlockData, File, Function, Inst, Var};

use super::analysis::Analysis;
use super::boundary::Boundary;
use super::origins::Origins;
use crate::index::VarMap;

/// A function with spill code, in the form of moves to and from variables of [`File::Slot`].
pub struct Spilled {
    pub function: Function,
    pub origins: Origins,
}

#[derive(Clone, Copy)]
struct Stored {
    slot: Var,
    /// Other blocks can use the slot only if the variable is a global spill.
    block: Block,
}

pub struct SpillCode {
    function: Function,
    origins: Origins,
    /// Where each variable of the original function was last stored.
    stored: VarMap<Option<Stored>>,
    /// The instructions of the block at hand so far.
    insts: Vec<Inst>,
    /// The line for stores and reloads, which is that of the instruction that they serve.
    pub line: u32,
}

impl SpillCode {
    pub fn new(analysis: &Analysis) -> Self {
        let var_count = analysis.liveness.var_count();
        Self {
            function: analysis.function.without_blocks(),
            origins: Origins::new(var_count),
            stored: VarMap::filled(None, var_count),
            insts: Vec::new(),
            line: 0,
        }
    }

    pub fn finish(self) -> Spilled {
        Spilled { function: self.function, origins: self.origins }
    }

    #[inline]
    pub fn push(&mut self, inst: Inst) {
        self.insts.push(inst);
    }

    /// Makes a block of the instructions so far, which is like the `original` in all else.
    pub fn end_block(&mut self, params: Vec<Var>, args: Vec<Arg>, original: &BlockData) {
        let insts = std::mem::take(&mut self.insts);
        self.function.blocks.push(BlockData { params, insts, args, ..*original });
    }

    /// The operand with these dwords.
    #[inline]
    pub fn tuple(&mut self, vars: &[Var]) -> Arg {
        self.function.tuple(vars)
    }

    /// Copies the variable from a slot or a constant into a new one, and gives that.
    pub fn reload(&mut self, var: Var, from: Arg) -> Var {
        let name = self.function.new_var(var.file());
        self.function.set_line_of(name, self.function.line_of(var));
        self.origins.add_reload(var);
        self.push_move(name, from);
        name
    }

    pub fn store(&mut self, var: Var, from: Arg, boundary: &Boundary) {
        let slot = self.slot(var, boundary);
        self.push_move(slot, from);
    }

    /// The variable's slot, if it has one that the block at hand can use.
    #[inline]
    pub fn usable_slot(&self, var: Var, boundary: &Boundary) -> Option<Var> {
        let stored = self.stored[var]?;
        (boundary.is_global_spill(var) || stored.block == self.block()).then_some(stored.slot)
    }

    /// The variable's slot, which is a new one if it has none that the block at hand can use.
    pub fn slot(&mut self, var: Var, boundary: &Boundary) -> Var {
        if let Some(slot) = self.usable_slot(var, boundary) {
            return slot;
        }
        let slot = self.function.new_var(File::Slot);
        self.origins.add_slot(var);
        self.stored[var] = Some(Stored { slot, block: self.block() });
        slot
    }

    /// The block at hand, which has yet to be added.
    #[inline]
    fn block(&self) -> Block {
        self.function.blocks.next_key()
    }

    fn push_move(&mut self, to: Var, from: Arg) {
        self.insts.push(Inst { line: self.line, ..Inst::copy(to.into(), from) });
    }
}
