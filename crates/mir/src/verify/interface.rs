//! The rules for what a function finds in registers at its start, and leaves there at its end.

use rustc_hash::FxHashSet;
use wavelift_abi::{Convention, GlobalAccess, Input, RegisterFile};
use wavelift_cfg::Block;
use wavelift_isa::Reg;
use wavelift_text::{Error, Result};

use super::scope::{Scope, Stage, ensure};
use crate::function::{Function, Preload};
use crate::register::{File, Var};

pub fn check(function: &Function, stage: Stage, scope: &Scope) -> Result<()> {
    let line = function.blocks[Block::ENTRY].lines[0];
    check_preloads(function, stage, scope)
        .and_then(|()| check_registers(function, stage, scope))
        .map_err(|fault| Error::on_line(line, fault))
}

fn check_preloads(function: &Function, stage: Stage, scope: &Scope) -> std::result::Result<(), String> {
    let lanes = scope.interface.wave_size.lanes();
    ensure!(function.wave_size == scope.interface.wave_size, "the function's waves must have {lanes} lanes");
    let needs_prologue =
        !function.preloads.is_empty() || function.scratch_descriptor.is_some() || function.addr64_descriptor.is_some();
    ensure!(stage < Stage::PrologueAdded || !needs_prologue, "the prologue has yet to be added");
    let has_addr64 = matches!(scope.target.global_access(), GlobalAccess::Addr64 { .. });
    ensure!(function.addr64_descriptor.is_none() || has_addr64, "this target does not use addr64");
    for (index, (preload, vars)) in function.preloads.iter().enumerate() {
        let name = function.vreg_of(vars[0]);
        ensure!(vars[0].file() == File::Scalar, "{name} must be a parameter of the entry block, as it is a VGPR");
        ensure!(function.preloads[..index].iter().all(|(other, _)| other != preload), "{name} repeats a preload");
        match *preload {
            Preload::Input(input) => {
                let is_vector = Input::WORK_ITEM_IDS.contains(&input);
                ensure!(!is_vector && vars.len() == input.dwords().into(), "{name} has the wrong class or width");
                ensure!(input != Input::ScratchDescriptor, "the prologue loads the scratch descriptor itself");
            }
            Preload::Argument { file, index } => {
                let Convention::Shader(signature) = &scope.interface.convention else {
                    return Err("only a shader has arguments in registers".into());
                };
                let exists = signature.has_argument(file, index);
                ensure!(exists && file == RegisterFile::Scalar && vars.len() == 1, "{name} is no argument's register");
            }
        }
    }
    Ok(())
}

fn check_registers(function: &Function, stage: Stage, scope: &Scope) -> std::result::Result<(), String> {
    let file_of = |reg: Reg| match reg.as_sgpr() {
        Some(number) => (number < scope.target.processor.addressable_sgprs).then_some(File::Scalar),
        None => reg.is_vgpr().then_some(File::Vector),
    };
    let params: &[Var] = &function.blocks[Block::ENTRY].params;
    ensure!(params.len() == function.inputs.len(), "each parameter of the entry block must have its register");
    for (&param, &reg) in params.iter().zip(&function.inputs) {
        ensure!(file_of(reg) == Some(param.file()), "{} cannot arrive in {reg}", function.vreg_of(param));
        let is_early = param.file() == File::Scalar && stage < Stage::PrologueAdded;
        ensure!(!is_early, "{} must be a preload, as the prologue settles where SGPRs arrive", function.vreg_of(param));
    }
    for registers in [&function.inputs, &function.outputs] {
        let mut seen = FxHashSet::default();
        for &reg in registers {
            ensure!(seen.insert(reg), "{reg} holds two values at the function's start or end");
            ensure!(
                file_of(reg).is_some_and(|file| !stage.has_allocated(file)),
                "{reg} cannot be an input or output here"
            );
        }
    }
    Ok(())
}
