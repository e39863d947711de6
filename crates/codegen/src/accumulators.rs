//! The passes that put the accumulators of matrix instructions in AGPRs, and allocate those.
//!
//! AGPRs are allocated before VGPRs, since copies among them may pass through VGPRs, and the AGPRs that are left over
//! hold spilled VGPRs. AGPRs never spill. Three things make the pipeline start again:
//!
//! 1. In a unified file, accumulators first stay in VGPRs. If those then spill, the next attempt uses AGPRs.
//! 2. If the AGPRs do not suffice, the next attempt copies into them as late as it can, and each later one puts fewer
//!    accumulators there.
//! 3. If the VGPRs do not suffice even with spills, the next attempt has every product overwrite its C.

use wavelift_mir::{File, Function};
use wavelift_regalloc::{self as regalloc, AccumulatorRoom, Request, Strategy};

use crate::error::Error;
use crate::job::{Job, Verdict};
use crate::shortage::{Shortage, allocation_error};

pub fn place(job: &mut Job, function: &mut Function) -> Result<Verdict, Error> {
    let budget = job.budget(function.enabled_inputs);
    let plan = job.attempt.plan;
    let room = AccumulatorRoom {
        processor: job.context.target.processor,
        vgprs: budget.vgprs.into(),
        agprs: plan.agpr_limit.unwrap_or(budget.agprs.into()),
        tries_vgprs: !plan.accumulators_overfill_vgprs,
        copies_early: plan.agpr_misses == 0,
        accumulates_in_place: plan.accumulates_in_place,
    };
    job.attempt.accumulators = regalloc::place_accumulators(function, room);
    Ok(Verdict::Continue)
}

pub fn agprs(job: &mut Job, function: &mut Function) -> Result<Verdict, Error> {
    if !function.names_agprs() {
        return Ok(Verdict::Continue);
    }
    let inputs = function.enabled_inputs;
    let peak = job.attempt.accumulator_peak();
    // With no accumulators placed, these are AGPRs that the input names. They may take the whole of a unified file.
    let budget = if peak > 0 { job.budget(inputs) } else { job.budget_with_agprs(inputs, u16::MAX) };
    let budget = u32::from(budget.agprs);
    let request = Request {
        processor: job.context.target.processor,
        callee_saved: &[],
        file: File::Accumulator,
        budget,
        occupancy_steps: &[],
        spill_base: 0,
        first_agpr: 0,
        spill_agprs: 0,
        overflow: None,
        // A splitter's copy could write an AGPR in whole-wave code, which saves only VGPRs.
        strategy: &Strategy { splitter: None, ..job.options.strategy.clone() },
        verify: job.options.verify,
        record: false,
        earlier_record: None,
    };
    match regalloc::allocate(function, &request) {
        Ok(outcome) => {
            job.usage.agprs = outcome.registers as u16;
            Ok(Verdict::Continue)
        }
        Err(regalloc::Error::BudgetTooSmall { needed }) if peak > 0 => {
            let plan = &mut job.attempt.plan;
            if plan.agpr_misses > 0 {
                // The steps grow, so that few attempts reach a limit of 0.
                let step = (needed - budget).max(1 << plan.agpr_misses.min(8));
                plan.agpr_limit = Some(peak.saturating_sub(step));
            }
            plan.agpr_misses += 1;
            Ok(Verdict::Retry)
        }
        Err(error) => {
            let shortage = Shortage { file: File::Accumulator, inputs, needed: 0, reserved: 0, budget };
            Err(allocation_error(job, &request, error, shortage))
        }
    }
}
