//! Gives the `frame` pass its arguments, and tells the allocator what that pass needs of it.

use wavelift_abi::call::{STACK_POINTER, is_callee_saved};
use wavelift_finish::Frame;
use wavelift_isa::{Processor, Reg};
use wavelift_mir::{Function, Op};

use crate::error::Error;
use crate::job::{Job, Verdict};

/// The SGPR that is set aside for `raise_stack`, if the function has one: the highest that calls leave alone.
pub fn stack_mark(job: &Job, function: &Function) -> Result<Option<Reg>, Error> {
    if function.blocks.values().flat_map(|data| &data.insts).all(|inst| inst.op != Op::RaiseStack) {
        return Ok(None);
    }
    let candidates = (0..job.budget(function.enabled_inputs).sgprs).rev().map(Reg::sgpr);
    let mark = candidates
        .take_while(|&reg| reg != STACK_POINTER)
        .find(|&reg| is_callee_saved(reg, job.context.target.processor));
    mark.filter(|&mark| mark > STACK_POINTER)
        .map(Some)
        .ok_or_else(|| job.limit_error("needs more SGPRs for its dynamic stack"))
}

pub fn complete(job: &mut Job, function: &mut Function) -> Result<Verdict, Error> {
    let frame = Frame {
        processor: job.context.target.processor,
        is_callable: job.context.interface.is_callable(),
        bytes: job.usage.scratch_bytes,
        first_whole_vgpr: job.usage.allocated_vgprs,
        first_lane_vgpr: job.usage.first_lane_vgpr,
        spilled_sgprs: job.usage.spilled_sgprs,
        stack_mark: stack_mark(job, function)?,
    };
    job.usage.scratch_bytes =
        frame.complete(function).ok_or_else(|| job.limit_error("has no VGPR to save SGPRs in"))?;
    Ok(Verdict::Continue)
}

/// What a function must save if it writes it. That leaves out the registers that its outputs give back.
pub fn callee_saved(processor: &Processor) -> Vec<Reg> {
    let registers = (0..processor.addressable_sgprs).map(Reg::sgpr).chain((0..Reg::VGPRS).map(Reg::vgpr));
    registers.filter(|&reg| reg > STACK_POINTER && is_callee_saved(reg, processor)).collect()
}
