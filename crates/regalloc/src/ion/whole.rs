//! Allocations in which each variable keeps one register for its whole life.
//!
//! Ion places such live ranges in one greedy pass, longest first. That nearly always stays within the occupancy step of
//! the peak pressure. Where it does not, it runs again after each of a few [`remedies`], until one does.

use wavelift_mir::File;

use super::allocation::Allocation;
use super::context::{Context, is_short_of_vgprs};
use super::pairs;
use super::run::Run;
use super::tuples::Tuples;
use super::window::Window;
use crate::error::Error;
use crate::index::{RegNumber, VarMap};
use crate::liveness::Liveness;
use crate::points::peak_coverage;
use crate::policy::first_fit::Order;

#[derive(Clone, Copy)]
enum Remedy {
    /// If the tuples alone are too many, long live ranges are copied into them rather than coalesced.
    TrimTuples,
    /// What ended up past the goal is placed ahead. It often spans two crowded places, and Ion came to it too late.
    PreplaceOverflow,
    /// What is placed ahead goes by length, and no longer by width.
    LongestFirst,
    /// Tuples are trimmed, and all long live ranges are placed ahead of them, so that they go in the gaps.
    PreplaceLong,
}

/// In the order in which they are tried. Each stays in force for those after it.
fn remedies(context: &Context) -> &'static [Remedy] {
    use Remedy::*;
    if !context.has_spilled {
        &[TrimTuples, PreplaceOverflow, PreplaceOverflow, PreplaceOverflow]
    } else if is_short_of_vgprs(context.request) {
        &[
            TrimTuples,
            PreplaceOverflow,
            PreplaceOverflow,
            LongestFirst,
            PreplaceOverflow,
            PreplaceOverflow,
            PreplaceLong,
            PreplaceOverflow,
        ]
    } else {
        &[TrimTuples, PreplaceOverflow]
    }
}

/// With fewer variables than this, Ion takes little time whatever it sees.
const MANY_VARS: usize = 48;

/// The points from which a live range counts as long.
const LONG_RANGE: u32 = 256;

pub enum Whole {
    /// The first allocation within the goal, or else the smallest.
    Found(Box<Allocation>),
    OverBudget {
        needed: u32,
    },
    /// Fixed registers rule one out.
    Absent,
}

pub fn allocate(context: &mut Context, goal: u32) -> Result<Whole, Error> {
    if !context.fixed.allow_whole_ranges {
        return Ok(Whole::Absent);
    }
    if let Some(allocation) = allocate_with_pairs(context, goal)? {
        return Ok(Whole::Found(allocation.into()));
    }
    // Ion need not be asked where the tuples alone pass the budget.
    let Some(mut tuples) = Tuples::place(context, &[]) else { return Ok(Whole::Absent) };
    if tuples.extent > context.request.budget && !is_short_of_vgprs(context.request) {
        context.coalesce_cautiously();
        let Some(trimmed) = Tuples::place(context, &[]) else { return Ok(Whole::Absent) };
        if trimmed.extent > context.request.budget {
            return Ok(Whole::OverBudget { needed: trimmed.extent.min(tuples.extent) });
        }
        tuples = trimmed;
    }
    let mut latest = allocate_round(context, tuples)?;
    let mut smaller: Option<Allocation> = None;
    for &remedy in remedies(context) {
        if latest.count() <= goal {
            break;
        }
        if apply(remedy, context, &latest, goal)
            && let Some(next) = allocate_once(context)?
        {
            let earlier = std::mem::replace(&mut latest, next);
            smaller = smaller.into_iter().chain([earlier]).min_by_key(Allocation::count);
        }
    }
    Ok(Whole::Found(smaller.filter(|smaller| smaller.count() <= latest.count()).unwrap_or(latest).into()))
}

/// Tells whether it has changed anything.
fn apply(remedy: Remedy, context: &mut Context, latest: &Allocation, goal: u32) -> bool {
    let liveness = context.liveness;
    match remedy {
        Remedy::TrimTuples => latest.tuples.extent > goal && context.coalesce_cautiously(),
        Remedy::PreplaceOverflow => {
            let first_beyond = RegNumber(goal.saturating_sub(latest.needs_spare.into()));
            context.preplace(liveness.vars().filter(|&var| latest.homes[var].is_some_and(|home| home >= first_beyond)))
        }
        Remedy::LongestFirst => {
            context.order = Order::LongestFirst;
            true
        }
        Remedy::PreplaceLong => {
            let span = |var| liveness.range(var).last().map_or(0, |last| last.end - liveness.definition(var));
            context.coalesce_cautiously() | context.preplace(liveness.vars().filter(|&var| span(var) >= LONG_RANGE))
        }
    }
}

/// Lets Ion place the plain pairs too. That packs less closely, so it gives nothing where registers are scarce.
fn allocate_with_pairs(context: &Context, goal: u32) -> Result<Option<Allocation>, Error> {
    let peak = context.liveness.peak();
    let has_room = !context.has_spilled && peak + peak / 8 <= goal;
    let pairs = if has_room { pairs::place(context)? } else { Vec::new() };
    if pairs.is_empty() {
        return Ok(None);
    }
    let Some(tuples) = Tuples::place(context, &pairs).filter(|tuples| tuples.extent <= goal) else { return Ok(None) };
    Ok(Some(allocate_round(context, tuples)?).filter(|allocation| allocation.count() <= goal))
}

fn allocate_once(context: &Context) -> Result<Option<Allocation>, Error> {
    Tuples::place(context, &[]).map(|tuples| allocate_round(context, tuples)).transpose()
}

/// Places the other values round the tuples, in as many windows as that takes.
fn allocate_round(context: &Context, tuples: Tuples) -> Result<Allocation, Error> {
    let mut homes = tuples.registers.clone();
    let mut first = first_window(context, &tuples);
    loop {
        let taken_anyway = tuples.extent.max(context.fixed.extent_across_clobbers).saturating_sub(first.0);
        let demand = pressure_from(first, &homes, context.liveness).max(taken_anyway);
        let window = Window::for_demand(first, demand);
        let run = Run::whole(context, &tuples, &homes, window)?;
        run.note_homes(&mut homes);
        if run.is_complete() {
            return Ok(Allocation::new(context, tuples, homes, run));
        }
        first = window.end();
    }
}

/// Ion is much quicker above the tuples, where it need not see them. That leaves their gaps unused, which in a kernel's
/// SGPRs costs nothing unless it costs a wave.
fn first_window(context: &Context, tuples: &Tuples) -> RegNumber {
    let Context { request, liveness, .. } = *context;
    let is_on_its_own = request.callee_saved.is_empty() && !context.fixed.exist;
    if request.file != File::Scalar || !is_on_its_own || liveness.var_count() < MANY_VARS {
        return RegNumber::FIRST;
    }
    let above = RegNumber(tuples.extent);
    let window = Window::for_demand(above, pressure_from(above, &tuples.registers, liveness));
    if window.end().0 < request.end_of_occupancy_step(liveness.peak()) { above } else { RegNumber::FIRST }
}

/// The peak pressure of the variables that have no home below this register.
fn pressure_from(first: RegNumber, homes: &VarMap<Option<RegNumber>>, liveness: &Liveness) -> u32 {
    if first == RegNumber::FIRST {
        return liveness.peak();
    }
    let vars = liveness.vars().filter(|&var| homes[var].is_none_or(|home| home >= first));
    let intervals = vars.flat_map(|var| liveness.range(var).iter().copied());
    peak_coverage(liveness.points.count(), intervals)
}
