//! The default policy, in which regalloc2's Ion allocator works on the function's blocks, parameters and operands.
//!
//! Ion differs from what GCN needs in three ways, and each has its answer here:
//!
//! - It has no tuples. So `tuples` places those first, and Ion sees their dwords as fixed operands. Only `pairs` can
//!   be left to Ion, in a run of their own.
//! - It has at most 64 registers in a class. So it runs once for each [`Window`] of the file, and a value that it
//!   sends to the stack goes on to the next window.
//! - It spreads values over all that it is offered, while GCN pays for the highest register used. So it is offered
//!   the peak pressure, and a few more registers that it must not prefer.
//!
//! Ion first runs with every live range kept `whole`, which is quick and needs moves only on edges. If the gaps that
//! this leaves would cost a wave or a spill, it runs again in the lowest window, free to split live ranges and evict
//! them. For each run, `build` describes the function, and `emit` carries out the answer of the last. `chains` and
//! `mentions` keep a whole run short, and `calls` makes one possible where a long function has a few calls.

mod allocation;
mod build;
mod calls;
mod chains;
mod context;
mod critical_edges;
mod emit;
mod fixed_demands;
mod idle;
mod mentions;
mod pairs;
mod program;
mod run;
mod skipped;
mod tuples;
mod whole;
mod window;

use wavelift_mir::Function;

pub use self::allocation::Allocation;
use self::context::Context;
pub use self::context::is_short_of_vgprs;
pub use self::critical_edges::CriticalEdges;
use self::run::Run;
use self::tuples::Tuples;
use self::whole::Whole;
use self::window::{Mode, Window};
use crate::error::Error;
use crate::index::RegNumber;
use crate::lane_reads::LaneReads;
use crate::liveness::Liveness;
use crate::request::{Request, SpillHeuristic};

/// regalloc2 numbers its values in 21 bits, and copies and reloads add to those of the function.
pub const MOST_VARS: usize = regalloc2::VReg::MAX / 4;

/// Gives an allocation within the budget, or else [`Error::BudgetTooSmall`]. Assumes that no edge is critical.
pub fn allocate(function: &Function, liveness: &Liveness, request: &Request) -> Result<Allocation, Error> {
    let mut context = Context::new(function, liveness, request)?;
    let needed = match allocate_without_stack(&mut context) {
        Err(Error::BudgetTooSmall { needed }) => needed,
        outcome => return outcome,
    };
    // Lowering the pressure everywhere is a poor way to save what lives across a clobber, so Ion goes first.
    let may_spill = request.strategy.spill == SpillHeuristic::Ion || context.fixed.exist;
    if !may_spill {
        return Err(Error::BudgetTooSmall { needed });
    }
    context.coalesce_cautiously();
    // One register stays free, for moves to slots.
    let allocation = allocate_split(&context, request.budget.saturating_sub(1))?;
    allocation.ok_or(Error::BudgetTooSmall { needed: request.budget + 1 })
}

/// Goes up the occupancy steps from that of the peak pressure, since a wave is worth more than the moves of some splits.
fn allocate_without_stack(context: &mut Context) -> Result<Allocation, Error> {
    let request = context.request;
    let least = context.liveness.peak().max(context.fixed.extent).max(context.fixed.extent_across_clobbers);
    if least > request.budget {
        return Err(Error::BudgetTooSmall { needed: least });
    }
    let has_spilled = context.has_spilled;
    let mut limit = if has_spilled { request.budget } else { request.end_of_occupancy_step(least) };
    let whole = whole::allocate(context, limit)?;
    loop {
        let needed = match whole {
            Whole::Found(allocation) if allocation.count() <= limit => return Ok(*allocation),
            Whole::Found(ref allocation) => allocation.count(),
            Whole::OverBudget { needed } => needed,
            Whole::Absent => limit + 1,
        };
        // Ion splits well only where some registers are idle. In spill code, a lower limit on pressure is the remedy.
        let is_worth_a_try = context.fixed.exist || least < limit && !has_spilled;
        let split =
            if is_worth_a_try { allocate_split(context, limit.saturating_sub(has_spilled.into()))? } else { None };
        if let Some(split) = split.filter(|split| split.slots == 0 && split.count() <= limit) {
            return Ok(split);
        }
        if limit == request.budget {
            return Err(Error::BudgetTooSmall { needed });
        }
        limit = request.end_of_occupancy_step(limit + 1);
    }
}

/// Lets Ion split and spill in the lowest window, with `limit` registers in all. Gives nothing if some instruction has
/// no room for its own operands, or if Ion has moved a value that must stay.
fn allocate_split(context: &Context, limit: u32) -> Result<Option<Allocation>, Error> {
    if limit < context.fixed.extent {
        return Ok(None);
    }
    let Some(tuples) = Tuples::place_within(context, limit) else { return Ok(None) };
    let lowest = Window::up_to(RegNumber::FIRST, limit);

    // The higher windows take whole live ranges first, and so get the longest.
    let mut homes = tuples.registers.clone();
    let mut first = lowest.end();
    while first.0 < limit {
        let window = Window::up_to(first, limit);
        Run::whole(context, &tuples, &homes, window)?.note_homes(&mut homes);
        first = window.end();
    }
    let is_pinned = |var| tuples.are_disjoint && context.pinned.contains(var);
    for var in context.liveness.vars().filter(|&var| !is_pinned(var)) {
        homes[var].take_if(|home| home.0 < Window::MOST_REGISTERS);
    }

    let Some(run) = Run::new(context, &tuples, &homes, lowest, Mode::Split)? else { return Ok(None) };
    let lane_reads = LaneReads::new(context.function, context.liveness, context.request.file);
    Ok(run.keeps_in_place(&lane_reads).then(|| Allocation::new(context, tuples, homes, run)))
}
