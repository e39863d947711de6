//! The rules of SSA form.

use rustc_hash::FxHashMap;
use wavelift_cfg::{Block, Structure};
use wavelift_text::Result;

use super::fault::{Checked, at_label, ensure, in_inst, in_terminator, on_line};
use super::scope::Stage;
use crate::block::{Condition, Terminator};
use crate::function::Function;
use crate::operand::Arg;
use crate::register::{File, Var};

struct Checker<'a> {
    function: &'a Function,
    stage: Stage,
    /// Absent after linearisation, when a definition need only come earlier in the layout.
    structure: Option<&'a Structure>,
    /// The block that defines each dword that has been met.
    defining_blocks: FxHashMap<Var, Block>,
}

pub fn check(function: &Function, stage: Stage, structure: Option<&Structure>) -> Result<()> {
    let mut checker = Checker { function, stage, structure, defining_blocks: FxHashMap::default() };
    for (_, vars) in &function.preloads {
        checker.define(vars, Block::ENTRY).map_err(on_line(function.line_of(vars[0])))?;
    }
    for words in function.scratch_descriptor.iter().chain(&function.addr64_descriptor) {
        checker.define(words, Block::ENTRY).map_err(on_line(function.line_of(words[0])))?;
    }
    for (block, data) in &function.blocks {
        checker.define(&data.params, block).map_err(at_label(function, block))?;
        for inst in &data.insts {
            checker.check_uses(inst.sources(), block).map_err(in_inst(function, inst))?;
            for result in inst.results() {
                checker.define_result(result, block).map_err(in_inst(function, inst))?;
            }
        }
        checker.check_uses(&data.args, block).map_err(in_terminator(function, block))?;
        if let Terminator::Branch { condition: Condition::Lanes { mask, .. }, .. } = data.terminator {
            checker.check_uses(&[mask], block).map_err(in_terminator(function, block))?;
        }
    }
    Ok(())
}

impl Checker<'_> {
    fn define_result(&mut self, result: &Arg, block: Block) -> Checked {
        let vars = self.function.vars(result);
        let is_one_register = vars.first().is_none_or(|&first| self.function.vreg_of(first).vars().len() == vars.len());
        ensure!(is_one_register, "a result must be one whole register");
        self.define(vars, block)
    }

    /// Defines whole registers, one after another.
    fn define(&mut self, mut vars: &[Var], block: Block) -> Checked {
        while let Some(&first) = vars.first() {
            let vreg = self.function.vreg_of(first);
            ensure!(!self.stage.has_allocated(first.file()), "{vreg} should have been allocated by now");
            let defined = vars.split_off(..usize::from(vreg.dwords)).unwrap_or_default();
            ensure!(defined.iter().copied().eq(vreg.vars()), "{vreg} must be defined as a whole");
            for &var in defined {
                ensure!(self.defining_blocks.insert(var, block).is_none(), "{vreg} is defined twice");
            }
        }
        Ok(())
    }

    fn check_uses(&self, args: &[Arg], block: Block) -> Checked {
        for arg in args {
            let vars = self.function.vars(arg);
            for &var in vars {
                self.check_use(var, block)?;
            }
            // On some systems a kernel's prologue replaces words of the descriptor, and it looks only in tuples.
            if let Some(words) =
                self.function.scratch_descriptor.as_ref().filter(|_| self.function.returns_through.is_none())
            {
                let names_a_word = vars.iter().any(|var| words.contains(var));
                ensure!(!names_a_word || vars.starts_with(words), "the scratch descriptor can only be used as a whole");
            }
        }
        Ok(())
    }

    fn check_use(&self, var: Var, block: Block) -> Checked {
        let vreg = self.function.vreg_of(var);
        let Some(&defining_block) = self.defining_blocks.get(&var) else {
            return Err(format!("{vreg} is used before it is defined"));
        };
        let Some(structure) = self.structure else { return Ok(()) };
        ensure!(structure.dominates(defining_block, block), "{vreg} is not defined on every path to {block}");
        // Each iteration overwrites an SGPR, for the lanes that have left the loop as well.
        let is_divergent = |header: Block| self.function.blocks[header].is_divergent_loop;
        let is_stale = var.file() == File::Scalar && structure.loops_left(defining_block, block).any(is_divergent);
        ensure!(!is_stale, "{vreg} is an SGPR, and is used after lanes have left its loop");
        Ok(())
    }
}
