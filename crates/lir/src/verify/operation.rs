//! Checks each instruction by itself: its signature, and that the stage, the target and the interface allow it.

use wavelift_abi::call::argument_sgprs;
use wavelift_abi::{EntryKind, Input, StateField};
use wavelift_isa::{Feature, Opcode};

use super::context::{Context, Scope, Stage, Verdict};
use crate::access::Space;
use crate::dot::Dot;
use crate::entities::Inst;
use crate::matrix::Product;
use crate::op::{Op, Wave};
use crate::signature::{Check, check_signature, require, takes_boolean};

pub fn check(context: &Context, inst: Inst) -> Verdict {
    let function = context.function;
    let data = &function.insts[inst];
    let args = function.args(inst);
    check_signature(data.op, args.len())?;
    require(data.result_count == data.op.result_count(), "it has the wrong number of results")?;
    check_stage(data.op, context.stage)?;
    check_processor(data.op, context.scope)?;
    check_interface(data.op, context.scope)?;
    if let Op::Effect(Opcode::s_setreg_b32, field) = data.op
        && StateField(field).is_in_mode()
    {
        require(function.changes_float_mode, "a function that sets the mode must say `changes-float-mode`")?;
    }
    for (index, result) in (0..).zip(data.results()) {
        context.check_kind(result, function.implied_facts(data.op, args, index).is_boolean)?;
    }
    let gives_boolean = data.results().next().is_some_and(|result| function.facts(result).is_boolean);
    for (index, &arg) in args.iter().enumerate() {
        context.check_kind(arg, takes_boolean(data.op, index, gives_boolean))?;
    }
    Ok(())
}

fn check_stage(op: Op, stage: Stage) -> Check {
    match op {
        Op::Object(_) | Op::StaticLdsSize => require(stage < Stage::Placed, "objects must have been placed by now"),
        Op::ToFlat(_) => require(stage < Stage::Fitted, "casts must have been expanded by now"),
        Op::WholeWave(_) | Op::SetInactive => {
            require(stage < Stage::Selectable, "whole-wave code must have been expanded by now")
        }
        Op::EnterWholeWave | Op::LeaveWholeWave => {
            require(stage >= Stage::Selectable, "passes would still move code into and out of a whole-wave stretch")
        }
        _ if op.access().is_some_and(|access| access.is_indexed && access.space == Space::Global) => {
            require(stage >= Stage::Fitted, "a global access cannot be indexed before address modes are chosen")
        }
        _ => Ok(()),
    }
}

fn check_processor(op: Op, scope: &Scope) -> Verdict {
    let processor = scope.target.processor;
    let missing = match op {
        Op::Machine(opcode)
        | Op::Saturating(opcode)
        | Op::Dot(Dot { opcode, .. })
        | Op::Matrix(Product { opcode, .. })
        | Op::Convert(opcode, _)
        | Op::Effect(opcode, _)
        | Op::Wave(Wave::CountBelow(opcode) | Wave::Shuffle(opcode, _) | Wave::SwapRows(opcode, _))
        | Op::Wave(Wave::Gather(opcode, _))
            if !processor.supports(opcode) =>
        {
            opcode.name()
        }
        Op::Saturating(_) if !processor.has(Feature::IntegerClamp) => "integer clamp",
        Op::BitOp3(_) if !processor.supports(Opcode::v_bitop3_b32) => Opcode::v_bitop3_b32.name(),
        Op::Halves if !processor.has(Feature::PackedMath) => "packed math",
        Op::Wave(Wave::Dpp(dpp)) if !dpp.control.exists_on(processor) => "such DPP control",
        Op::Wave(Wave::Dpp8(_)) if !processor.has(Feature::Dpp8) => "DPP8",
        Op::WaveId if !processor.has(Feature::ArchitectedWorkGroupIds) => "register with a wave's number",
        Op::Aperture(_) if !processor.has(Feature::ApertureRegisters) => "aperture registers",
        Op::ToFlat(Space::Lds | Space::Private) if !processor.has(Feature::Flat) => "flat pointers to LDS or the stack",
        Op::Wait(wait) if let Some(counter) = wait.misfit(processor.generation) => {
            if counter.info(processor.generation).is_some() { "wait for so high a count" } else { "such counter" }
        }
        _ => return Ok(()),
    };
    Err(format!("{} has no {missing}", processor.name))
}

fn check_interface(op: Op, scope: &Scope) -> Verdict {
    let Scope { target, interface, symbol_count } = *scope;
    let check_input = |input| interface.check_input(target, input).map_err(|error| error.to_string());
    match op {
        Op::Input(input) => check_input(input)?,
        Op::WorkItemId { dimension, max } => {
            check_input(Input::WORK_ITEM_IDS[usize::from(dimension)])?;
            let highest = interface.work_group.max_id(dimension.into());
            if u32::from(max) < highest {
                return Err(format!("the id can be as high as {highest}"));
            }
        }
        Op::Matrix(product) => require(product.wave_size == interface.wave_size, "its `lanes` are not the wave's")?,
        Op::Argument { file, index } => {
            require(interface.has_argument(file, index), "the function has no such argument")?;
        }
        Op::Symbol(symbol, _) | Op::GotEntry(symbol) => {
            require(symbol < symbol_count, "the program has no such symbol")?;
        }
        Op::Call(call) => {
            require(call.callee < Some(symbol_count), "the program has no such symbol")?;
            require(interface.kind() == EntryKind::Kernel, "a shader can make no call")?;
            let sgprs = argument_sgprs(target.processor).count();
            require(usize::from(call.sgprs) <= sgprs, "a call has too many SGPRs")?;
        }
        _ => {}
    }
    Ok(())
}
