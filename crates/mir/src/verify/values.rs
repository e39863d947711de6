//! The rules of SSA form.

use rustc_hash::FxHashMap;
use wavelift_cfg::{Block, Structure};
use wavelift_text::{Error, Result};

use super::scope::{Stage, ensure};
use crate::function::{Condition, Function, Terminator};
use crate::operand::Arg;
use crate::register::{File, Var};

struct Checker<'a> {
    function: &'a Function,
    stage: Stage,
    /// Absent on the wave's path.
    structure: Option<&'a Structure>,
    /// The block that defines each dword that has been met.
    homes: FxHashMap<Var, Block>,
}

pub fn check(function: &Function, stage: Stage, structure: Option<&Structure>) -> Result<()> {
    let mut checker = Checker { function, stage, structure, homes: FxHashMap::default() };
    let on_line = |line: u32| move |fault: String| Error::on_line(line, fault);
    let descriptors = [&function.scratch_descriptor, &function.addr64_descriptor].into_iter().flatten();
    let preloads = function.preloads.iter().map(|(_, vars)| &vars[..]);
    for vars in preloads.chain(descriptors.map(|words| &words[..])) {
        checker.define(vars, Block::ENTRY).map_err(on_line(function.line_of(vars[0])))?;
    }
    for (block, data) in &function.blocks {
        checker.define(&data.params, block).map_err(on_line(data.lines[0]))?;
        for inst in &data.insts {
            let in_inst =
                |fault| Error::on_line(inst.line, format_args!("in `{}`: {fault}", function.display_inst(inst)));
            checker.check_uses(inst.sources(), block).map_err(in_inst)?;
            for result in inst.results() {
                checker.define_result(result, block).map_err(in_inst)?;
            }
        }
        checker.check_uses(&data.args, block).map_err(on_line(data.lines[1]))?;
        if let Terminator::Branch { condition: Condition::Lanes { mask, .. }, .. } = data.terminator {
            checker.check_uses(&[mask], block).map_err(on_line(data.lines[1]))?;
        }
    }
    Ok(())
}

impl Checker<'_> {
    fn define_result(&mut self, result: &Arg, block: Block) -> std::result::Result<(), String> {
        let vars = self.function.vars(result);
        let is_one_register = vars.first().is_none_or(|&first| self.function.vreg_of(first).vars().len() == vars.len());
        ensure!(is_one_register, "a result must be one whole register");
        self.define(vars, block)
    }

    /// Defines whole registers, one after another.
    fn define(&mut self, mut vars: &[Var], block: Block) -> std::result::Result<(), String> {
        while let Some(&first) = vars.first() {
            let vreg = self.function.vreg_of(first);
            ensure!(!self.stage.has_allocated(first.file()), "{vreg} should have been allocated by now");
            let own = vars.split_off(..usize::from(vreg.dwords)).unwrap_or_default();
            ensure!(own.iter().copied().eq(vreg.vars()), "{vreg} must be defined as a whole");
            for &var in own {
                ensure!(self.homes.insert(var, block).is_none(), "{vreg} is defined twice");
            }
        }
        Ok(())
    }

    fn check_uses(&self, args: &[Arg], block: Block) -> std::result::Result<(), String> {
        for &var in args.iter().flat_map(|arg| self.function.vars(arg)) {
            let vreg = self.function.vreg_of(var);
            let Some(&home) = self.homes.get(&var) else { return Err(format!("{vreg} is used before it is defined")) };
            let Some(structure) = self.structure else { continue };
            ensure!(structure.dominates(home, block), "{vreg} is not defined on every path to {block}");
            let is_stale = var.file() == File::Scalar
                && structure.loops_left(home, block).any(|header| self.function.blocks[header].is_divergent_loop);
            ensure!(!is_stale, "{vreg} is an SGPR, and is used after lanes have left its loop");
        }
        Ok(())
    }
}
