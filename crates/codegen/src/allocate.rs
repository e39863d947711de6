//! The passes that share out the register budget.
//!
//! VGPRs are allocated after AGPRs, and SGPRs some passes later. Three things come to light only after the pass that
//! should have allowed for them, and so make the pipeline start again from selection:
//!
//! 1. The scheduler only estimates pressure. If the allocator then needs more VGPRs than the schedule was meant to
//!    take, the next attempt schedules with less room. The scheduler gives up hiding latency after a few misses.
//! 2. SGPRs spill to lanes of VGPRs, and inactive lanes may need VGPRs: for the values that whole-wave code saves, and
//!    for the number of the block that they wait for. All these lie above the allocated ones. If they pass the budget,
//!    the next attempt reserves that many. Each time it reserves more, so this ends.
//! 3. If that leaves the function too few VGPRs, the next attempt reserves only one for SGPRs, and those that find no
//!    lane go through it to scratch. That takes some inputs, and the top SGPRs of the budget.
//!
//! ```text
//! v0                                                        budget
//! | allocated | for inactive lanes   | spilled SGPRs | free |
//! ```

use wavelift_abi::call::is_callee_saved;
use wavelift_abi::{Budget, Calls};
use wavelift_finish::{self as finish, Room, SpillDescriptor};
use wavelift_isa::Reg;
use wavelift_mir::{Arg, Block, File, Function, Inst, Op};
use wavelift_regalloc::{self as regalloc, Accumulators, Outcome, Overflow, OverflowSgprs, Request};
use wavelift_translate::Context;

use crate::error::{Error, ErrorKind};
use crate::frame::{callee_saved, stack_mark};
use crate::job::{Job, Verdict};
use crate::limits;
use crate::shortage::{Shortage, allocation_error};

pub fn schedule(job: &mut Job, function: &mut Function) -> Result<Verdict, Error> {
    let room = Room {
        target: job.context.target,
        budget: &job.budget(function.enabled_inputs),
        agprs: job.attempt.accumulator_peak() as u16,
        schedule: job.options.schedule,
        retries: job.attempt.plan.schedule_misses,
    };
    job.attempt.scheduled_vgprs = finish::schedule(function, room);
    Ok(Verdict::Continue)
}

pub fn vgprs(job: &mut Job, function: &mut Function) -> Result<Verdict, Error> {
    let outcome = match allocate_file(job, function, File::Vector, None) {
        Ok(outcome) => outcome,
        Err(error) if error.kind == ErrorKind::Limit => return retry_with_more_vgprs(job, error),
        Err(error) => return Err(error),
    };
    let has_spilled = outcome.slots > 0;
    if job.attempt.scheduled_vgprs.is_some_and(|intended| outcome.registers > intended || has_spilled) {
        job.attempt.plan.schedule_misses += 1;
        return Ok(Verdict::Retry);
    }
    if has_spilled && job.attempt.accumulators == Some(Accumulators::LeftInVgprs) {
        job.attempt.plan.accumulators_overfill_vgprs = true;
        job.attempt.plan.schedule_misses = 0;
        return Ok(Verdict::Retry);
    }
    // The first slots are AGPRs, where any are left. The others follow the stack objects in scratch memory.
    let agprs = spill_agprs(job, &job.budget(function.enabled_inputs));
    let scratch_slots = outcome.slots.saturating_sub(agprs.into());
    job.usage.scratch_bytes = job.usage.scratch_bytes.saturating_add(4 * scratch_slots);
    job.usage.spilled_vgprs = outcome.slots;
    job.usage.vgprs = outcome.registers as u16;
    if job.context.interface.is_callable() {
        job.usage.allocated_vgprs = job.usage.vgprs;
    }
    job.attempt.has_allocated_vgprs = true;
    if let Some(trace) = &mut job.trace {
        trace.accumulator_agprs = job.usage.agprs;
    }
    Ok(Verdict::Continue)
}

/// The AGPRs that take spilled VGPRs. Across a call they would need saving themselves.
fn spill_agprs(job: &Job, budget: &Budget) -> u16 {
    if job.takes_part_in_calls() { 0 } else { budget.agprs.saturating_sub(job.usage.agprs) }
}

pub fn inactive_lanes(job: &mut Job, function: &mut Function) -> Result<Verdict, Error> {
    let Some(saved_vgprs) = finish::protect_inactive_lanes(function, job.usage.vgprs.into()) else {
        let error = job.limit_error("needs more VGPRs, as whole-wave code cannot spill");
        return retry_with_sgprs_in_scratch(job, error);
    };
    job.attempt.inactive_lane_vgprs = saved_vgprs;
    job.usage.vgprs += saved_vgprs as u16;
    Ok(Verdict::Continue)
}

pub fn sgprs(job: &mut Job, function: &mut Function) -> Result<Verdict, Error> {
    let budget = job.budget(function.enabled_inputs);
    let overflow = job.attempt.plan.spills_sgprs_to_scratch.then(|| overflow(job, function, &budget));
    let outcome = allocate_file(job, function, File::Scalar, overflow)?;
    job.usage.spilled_sgprs = outcome.slots;

    let lanes = function.wave_size.lanes();
    let overflow = overflow.filter(|overflow| outcome.slots > overflow.first_slot);
    let mut lane_slots = outcome.slots;
    if job.context.interface.is_callable() {
        lane_slots +=
            finish::saved_sgprs(function, job.context.target.processor, stack_mark(job, function)?).len() as u32;
        job.usage.first_lane_vgpr = job.usage.vgprs;
    }
    let spill_vgprs = match overflow {
        Some(overflow) => overflow.first_slot / lanes + 1,
        None => lane_vgpr_span(function, job.usage.vgprs, lane_slots.div_ceil(lanes)),
    };
    let needed = u32::from(job.usage.vgprs) + spill_vgprs;
    if needed > budget.vgprs.into() {
        let cause = format_args!("({spill_vgprs} of them for spilled SGPRs)");
        let error = job.limit_error(format_args!("needs {needed} VGPRs {cause}, but its budget is {}", budget.vgprs));
        job.attempt.plan.inactive_lane_vgprs = job.attempt.inactive_lane_vgprs;
        job.attempt.plan.sgpr_spill_vgprs = spill_vgprs;
        if job.usage.calls != Calls::None && lane_slots > 0 {
            let shortage = Shortage {
                file: File::Vector,
                inputs: function.enabled_inputs,
                needed,
                reserved: 0,
                budget: budget.vgprs.into(),
            };
            let reserved = reserve_unclobbered(function, budget.vgprs, lane_slots.div_ceil(lanes));
            job.attempt.plan.sgpr_spill_vgprs = reserved.ok_or_else(|| shortage.error(job))?;
        }
        return if job.attempt.has_allocated_vgprs {
            Ok(Verdict::Retry)
        } else {
            retry_with_sgprs_in_scratch(job, error)
        };
    }
    job.usage.vgprs = needed as u16;
    if let Some(overflow) = overflow {
        let rows = (outcome.slots - overflow.first_slot).div_ceil(lanes);
        job.usage.scratch_bytes = job.usage.scratch_bytes.saturating_add(4 * rows);
        define_spill_descriptor(job, function, overflow.sgprs)?;
    }
    if let Some(trace) = &mut job.trace {
        trace.sgpr_spill_vgprs = spill_vgprs;
        trace.overflow_sgprs = overflow.map_or(0, |overflow| overflow.sgprs.count());
    }
    Ok(Verdict::Continue)
}

/// How many VGPRs from `first` on it takes to find so many that no call clobbers.
fn lane_vgpr_span(function: &Function, first: u16, count: u32) -> u32 {
    let Some(earlier) = count.checked_sub(1) else { return 0 };
    let last = function.unclobbered_vgprs(first).nth(earlier as usize).and_then(Reg::as_vgpr);
    last.map_or(count.max(u32::from(Reg::VGPRS + 1 - first)), |last| (last + 1 - first).into())
}

/// How many of the top VGPRs of a budget it takes to have so many that no call clobbers.
fn reserve_unclobbered(function: &Function, budget: u16, count: u32) -> Option<u32> {
    let numbers = function.unclobbered_vgprs(0).filter_map(Reg::as_vgpr);
    let within: Vec<u16> = numbers.take_while(|&number| number < budget).collect();
    within.iter().nth_back(count as usize - 1).map(|&lowest| (budget - lowest).into())
}

/// Retries with the next remedy for too few VGPRs. If none is left, it gives the error back.
fn retry_with_more_vgprs(job: &mut Job, error: Error) -> Result<Verdict, Error> {
    let plan = &mut job.attempt.plan;
    match job.attempt.accumulators {
        Some(Accumulators::LeftInVgprs) => plan.accumulators_overfill_vgprs = true,
        Some(Accumulators::Placed { .. }) if !plan.accumulates_in_place => plan.accumulates_in_place = true,
        _ => return retry_with_sgprs_in_scratch(job, error),
    }
    Ok(Verdict::Retry)
}

/// Retries with SGPRs spilling to scratch, if that frees a VGPR. Otherwise it gives the error back.
fn retry_with_sgprs_in_scratch(job: &mut Job, error: Error) -> Result<Verdict, Error> {
    let takes_part_in_calls = job.takes_part_in_calls();
    let plan = &mut job.attempt.plan;
    if plan.sgpr_spill_vgprs <= 1 || takes_part_in_calls {
        return Err(error);
    }
    plan.sgpr_spill_vgprs = 1;
    plan.spills_sgprs_to_scratch = true;
    Ok(Verdict::Retry)
}

/// The free VGPRs give their lanes to the first slots, except the last VGPR, through which the others reach scratch.
fn overflow(job: &Job, function: &Function, budget: &Budget) -> Overflow {
    let last_vgpr = budget.vgprs.saturating_sub(1);
    Overflow {
        first_slot: u32::from(last_vgpr.saturating_sub(job.usage.vgprs)) * function.wave_size.lanes(),
        address: job.usage.scratch_bytes,
        vgpr: Reg::vgpr(last_vgpr),
        sgprs: OverflowSgprs::at_top_of(budget.sgprs.into(), job.context.target.processor),
    }
}

fn define_spill_descriptor(job: &Job, function: &mut Function, sgprs: OverflowSgprs) -> Result<(), Error> {
    let Some(first) = sgprs.descriptor else { return Ok(()) };
    let Context { target, interface, .. } = job.context;
    let descriptor = SpillDescriptor {
        first,
        spare_pair: sgprs.saved_exec,
        setup: interface.scratch_setup(target),
        layout: &interface.input_layout(target, function.enabled_inputs),
        scratch_symbols: job.context.symbols.scratch(),
    };
    // Only code that was read as text after `prologue` can lack the inputs for scratch.
    let code =
        descriptor.code().ok_or_else(|| job.limit_error("spills SGPRs to scratch, but lacks the inputs for it"))?;
    function.blocks[Block::ENTRY].insts.splice(..0, code);
    Ok(())
}

fn allocate_file(
    job: &mut Job,
    function: &mut Function,
    file: File,
    overflow: Option<Overflow>,
) -> Result<Outcome, Error> {
    let Context { target, interface, .. } = job.context;
    let inputs = function.enabled_inputs;
    let whole_budget = job.budget(inputs);
    let budget = limits::registers(&whole_budget, file);
    let is_vector = file == File::Vector;
    let mark = if is_vector { None } else { stack_mark(job, function)?.and_then(Reg::as_sgpr) };
    let for_mark = mark.map(|mark| budget - u32::from(mark));
    let reserved_sgprs = for_mark.or(overflow.map(|overflow| overflow.sgprs.reserved)).unwrap_or(0);
    let reserved = if is_vector { job.attempt.plan.reserved_vgprs() } else { reserved_sgprs };
    let shortage = |needed: u32| Shortage { file, inputs, needed, reserved, budget };

    // Inputs arrive whether or not the code reads them.
    let layout = interface.input_layout(target, inputs);
    let preloaded = u32::from(if is_vector { layout.vgprs } else { layout.sgprs });
    if preloaded + reserved_sgprs > budget {
        return Err(shortage(preloaded + reserved_sgprs).error(job));
    }
    if reserved > budget {
        return Err(shortage(reserved).error(job));
    }

    let trace = job.trace.as_ref().filter(|_| !is_vector && job.attempt.has_allocated_vgprs);
    let earlier_record = trace.map(|trace| &trace.vector.record);
    let callee_saved = if interface.is_callable() { callee_saved(target.processor) } else { Vec::new() };
    let request = Request {
        processor: target.processor,
        callee_saved: &callee_saved,
        file,
        budget: budget - reserved,
        occupancy_steps: &occupancy_steps(job, function, &whole_budget, file),
        spill_base: if is_vector { job.usage.scratch_bytes } else { job.usage.vgprs.into() },
        spill_agprs: if is_vector { spill_agprs(job, &whole_budget).into() } else { 0 },
        first_agpr: job.usage.agprs.into(),
        overflow,
        strategy: &job.options.strategy,
        verify: job.options.verify,
        record: job.trace.is_some(),
        earlier_record,
    };
    let mut outcome =
        regalloc::allocate(function, &request).map_err(|error| allocation_error(job, &request, error, shortage(0)))?;

    let needs = job.needs(inputs);
    if let Some(trace) = &mut job.trace
        && let Some(record) = outcome.record.take()
    {
        let rule = job.options.limits.rule(interface, target, needs, file);
        trace.note_allocation(file, budget, rule, record);
    }
    Ok(outcome)
}

/// In rising order, the most registers of a file for each number of waves that the function can still have.
fn occupancy_steps(job: &Job, function: &Function, budget: &Budget, file: File) -> Vec<u32> {
    let target = job.context.target;
    // Fewer VGPRs than a callee takes would gain the function no wave.
    let vgprs = job.usage.vgprs.max(most_callee_vgprs(job, function));
    let most_waves = target.occupancy(0, target.vector_count(vgprs, job.usage.agprs));
    let waves = budget.waves.clone().rev().filter(|&waves| waves <= most_waves);
    let steps = waves.map(|waves| limits::registers(&budget.beside_agprs(target, waves, job.usage.agprs), file));
    // Each run of callee-saved SGPRs that a function stays below is one that it need not save.
    let is_saved = |number: u32| is_callee_saved(Reg::sgpr(number as u16), target.processor);
    let may_save = job.context.interface.is_callable() && file == File::Scalar;
    let runs = (1..budget.sgprs.into()).filter(|&number| may_save && is_saved(number) && !is_saved(number - 1));
    let mut steps: Vec<u32> = runs.chain(steps).collect();
    steps.sort_unstable();
    steps
}

/// The most VGPRs that any function takes which this one calls by name.
fn most_callee_vgprs(job: &Job, function: &Function) -> u16 {
    if job.usage.calls == Calls::None {
        return 0;
    }
    let callee_of = |inst: &Inst| match (inst.op, inst.args[1]) {
        // Only the address that is made for a call is ordered.
        (Op::Address, Arg::Symbol(named)) if inst.is_ordered => job.callees.get(named.symbol),
        _ => None,
    };
    let callees = function.blocks.values().flat_map(|data| &data.insts).filter_map(callee_of);
    callees.map(|callee| callee.usage.vgprs).max().unwrap_or(0)
}
