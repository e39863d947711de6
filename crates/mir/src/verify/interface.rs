//! The rules for what a function finds in registers at its start, and leaves there at its end.

use rustc_hash::FxHashSet;
use wavelift_abi::{GlobalAccess, Input, InputLayout, RegisterFile, ScratchSetup};
use wavelift_cfg::Block;
use wavelift_isa::Reg;
use wavelift_text::Result;

use super::fault::{Checked, at_label, counted, ensure, on_line};
use super::scope::{Scope, Stage};
use crate::function::{Function, Preload};
use crate::register::{File, Var};

const LEFT_AFTER_PROLOGUE: &str = "no preload or descriptor is left after `prologue`";

struct Checker<'a> {
    function: &'a Function,
    stage: Stage,
    scope: &'a Scope<'a>,
    layout: InputLayout,
}

pub fn check(function: &Function, stage: Stage, scope: &Scope) -> Result<()> {
    let layout = scope.interface.input_layout(scope.target, function.enabled_inputs);
    let checker = Checker { function, stage, scope, layout };
    let at_definition = |vars: &[Var]| on_line(function.line_of(vars[0]));
    for (index, (_, vars)) in function.preloads.iter().enumerate() {
        checker.check_preload(index).map_err(at_definition(vars))?;
    }
    if let Some(words) = &function.scratch_descriptor {
        checker.check_scratch_descriptor().map_err(at_definition(words))?;
    }
    if let Some(words) = &function.addr64_descriptor {
        checker.check_addr64_descriptor().map_err(at_definition(words))?;
    }
    // The other statements before the blocks do not keep their lines.
    let at_entry = at_label(function, Block::ENTRY);
    checker.check_wave().map_err(&at_entry)?;
    checker.check_inputs().map_err(&at_entry)?;
    checker.check_outputs().map_err(&at_entry)
}

impl Checker<'_> {
    fn check_preload(&self, index: usize) -> Checked {
        let (preload, vars) = &self.function.preloads[index];
        let name = self.function.vreg_of(vars[0]);
        ensure!(self.stage < Stage::PrologueAdded, "{LEFT_AFTER_PROLOGUE}");
        ensure!(vars[0].file() == File::Scalar, "{name} must be a parameter of the entry block, as it is a VGPR");
        ensure!(self.function.preloads[..index].iter().all(|(other, _)| other != preload), "{name} repeats a preload");
        match *preload {
            Preload::Input(input) => {
                ensure!(!Input::WORK_ITEM_IDS.contains(&input), "a work-item id arrives in a VGPR");
                ensure!(input != Input::ScratchDescriptor, "the prologue loads the scratch descriptor itself");
                ensure!(vars.len() == input.dwords().into(), "{name} must have {}", counted(input.dwords(), "dword"));
                self.check_allowed(input)?;
                ensure!(self.function.enabled_inputs.contains(input), "the input in {name} is not enabled");
            }
            Preload::Argument { file, index } => {
                let exists = file == RegisterFile::Scalar && self.scope.interface.has_argument(file, index);
                ensure!(exists && vars.len() == 1, "{name} is no argument's register");
            }
        }
        Ok(())
    }

    /// Fails if the function's calling convention or its target rules the input out.
    fn check_allowed(&self, input: Input) -> Checked {
        self.scope.interface.check_input(self.scope.target, input).map_err(|error| error.to_string())
    }

    fn check_scratch_descriptor(&self) -> Checked {
        ensure!(self.stage < Stage::PrologueAdded, "{LEFT_AFTER_PROLOGUE}");
        let is_architected = matches!(self.scope.interface.scratch_setup(self.scope.target), ScratchSetup::Architected);
        ensure!(!is_architected, "this target reaches scratch memory without a descriptor");
        Ok(())
    }

    fn check_addr64_descriptor(&self) -> Checked {
        ensure!(self.stage < Stage::PrologueAdded, "{LEFT_AFTER_PROLOGUE}");
        let has_addr64 = matches!(self.scope.target.global_access(), GlobalAccess::Addr64 { .. });
        ensure!(has_addr64, "this target does not use addr64");
        Ok(())
    }

    fn check_wave(&self) -> Checked {
        let wave_size = self.scope.interface.wave_size;
        ensure!(self.function.wave_size == wave_size, "the function's waves must have {} lanes", wave_size.lanes());
        for input in self.function.enabled_inputs.iter() {
            self.check_allowed(input)?;
        }
        Ok(())
    }

    /// Checks the parameters of the entry block.
    fn check_inputs(&self) -> Checked {
        let params = &self.function.blocks[Block::ENTRY].params;
        let inputs = &self.function.inputs;
        ensure!(params.len() == inputs.len(), "each parameter of the entry block must have its register");
        let mut seen = FxHashSet::default();
        for (&param, &reg) in params.iter().zip(inputs) {
            let name = self.function.vreg_of(param);
            let (number, filled) = match param.file() {
                File::Scalar => (reg.as_sgpr(), self.layout.sgprs),
                File::Vector => (reg.as_vgpr(), self.layout.vgprs),
                File::Accumulator | File::Slot => (None, 0),
            };
            let Some(number) = number else { return Err(format!("{name} cannot arrive in {reg}")) };
            let is_early = param.file() == File::Scalar && self.stage < Stage::PrologueAdded;
            ensure!(!is_early, "{name} must be a preload, as the prologue settles where SGPRs arrive");
            ensure!(number < filled, "nothing arrives in {reg} with the inputs that are enabled");
            ensure!(seen.insert(reg), "two parameters arrive in {reg}");
        }
        Ok(())
    }

    fn check_outputs(&self) -> Checked {
        let is_pair = |first: Reg| first.as_sgpr().is_some_and(|number| number % 2 == 0);
        let can_return = self.function.returns_through.is_some_and(is_pair);
        ensure!(can_return == self.scope.interface.is_callable(), "an ordinary function alone returns through a pair");
        let mut seen = FxHashSet::default();
        for &reg in &self.function.outputs {
            let Some(file) = self.file_of_output(reg) else { return Err(format!("{reg} cannot be an output")) };
            ensure!(!self.stage.has_allocated(file), "{reg} cannot be an output once its file is allocated");
            ensure!(seen.insert(reg), "two outputs are left in {reg}");
        }
        Ok(())
    }

    fn file_of_output(&self, reg: Reg) -> Option<File> {
        match reg.as_sgpr() {
            Some(number) => (number < self.scope.target.processor.addressable_sgprs).then_some(File::Scalar),
            None => reg.is_vgpr().then_some(File::Vector),
        }
    }
}
