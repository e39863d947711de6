//! The default policy, in which regalloc2's Ion allocator works on the function's blocks, parameters and operands.
//!
//! Ion differs from what GCN needs in three ways, and each has its answer here:
//!
//! - It has no tuples. So `tuples` places those first, and Ion sees their dwords as fixed operands.
//! - It has at most 64 registers in a class. So it runs once for each [`Window`] of the file, and a value that it
//!   sends to the stack goes on to the next window.
//! - It spreads values over all that it is offered, while GCN pays for the highest register used. So it is offered
//!   the peak pressure, and a few more registers that it must not prefer.
//!
//! Ion first runs with every live range kept whole, which is quick and needs moves only on edges. If the gaps that this
//! leaves would cost a wave or a spill, it runs again in the lowest window, free to split live ranges and evict them.

mod build;
mod chains;
mod context;
mod critical_edges;
mod emit;
mod program;
mod run;
mod skipped;
mod tuples;
mod window;

use wavelift_mir::{File, Function, Var};

use self::context::Context;
pub use self::critical_edges::CriticalEdges;
use self::emit::Emitter;
use self::run::Run;
use self::tuples::Tuples;
use self::window::{Mode, Window};
use crate::assignment::Slots;
use crate::error::Error;
use crate::index::{RegNumber, VarMap};
use crate::lane_reads::LaneReads;
use crate::liveness::Liveness;
use crate::mover::Mover;
use crate::points::coverage;
use crate::record::{Home, Stay};
use crate::request::{Request, SpillHeuristic};

/// regalloc2 numbers its values in 21 bits, and copies and reloads add to those of the function.
pub const MOST_VARS: usize = regalloc2::VReg::MAX / 4;

/// The register of each variable that keeps one for its whole life.
type Homes = VarMap<Option<RegNumber>>;

pub struct Allocation {
    tuples: Tuples,
    homes: Homes,
    /// The run whose moves are emitted. The earlier ones have only filled in `homes`.
    last_run: Run,
    /// The highest register that is used or clobbered, plus one.
    pub count: u32,
    /// Ion's own spill slots, which follow those of the spiller.
    pub slots: u32,
}

/// Gives an allocation within the budget, or else [`Error::BudgetTooSmall`]. Assumes that no edge is critical.
pub fn allocate(function: &Function, liveness: &Liveness, request: &Request) -> Result<Allocation, Error> {
    let context = Context::new(function, liveness, request)?;
    // Code that spills keeps one register free, for moves between slots.
    let spare = u32::from(function.var_count(File::Slot) > 0);
    let budget = request.budget.saturating_sub(spare);
    let least = liveness.peak().max(context.fixed_extent);
    let without_losing_a_wave = (request.end_of_occupancy_step(least + spare) - spare).min(budget);
    let mut needed = least.max(budget + 1);

    if least <= budget {
        // Fixed operands and clobbers take splits, so a function with any has no whole allocation.
        let mut whole = if context.has_fixed_registers { None } else { Some(allocate_whole(&context)?) };
        let mut limits = vec![without_losing_a_wave, budget];
        limits.dedup();
        for limit in limits {
            if let Some(whole) = whole.take_if(|whole| whole.count <= limit) {
                return Ok(whole);
            }
            if let Some(split) = allocate_split(&context, limit)?.filter(|split| split.slots == 0) {
                return Ok(split);
            }
        }
        needed = whole.map_or(needed, |whole| whole.count);
    }

    // The spiller knows nothing of clobbers, so Ion must be the one to save what lives across them.
    let may_spill = request.strategy.spill == SpillHeuristic::Ion || context.has_fixed_registers;
    if may_spill {
        let limit = request.budget.saturating_sub(1);
        let spilled = if context.fixed_extent <= limit { allocate_split(&context, limit)? } else { None };
        return spilled.ok_or(Error::BudgetTooSmall { needed: request.budget + 1 });
    }
    Err(Error::BudgetTooSmall { needed: needed + spare })
}

/// Gives each variable one register for its whole life, and takes as many windows as that needs.
fn allocate_whole(context: &Context) -> Result<Allocation, Error> {
    let tuples = Tuples::place(context);
    let mut homes = tuples.registers.clone();
    let mut first = RegNumber::FIRST;
    loop {
        let demand = pressure_from(first, &homes, context.liveness).max(tuples.extent.saturating_sub(first.0));
        let window = Window::for_demand(first, demand);
        let run = Run::whole(context, &tuples, &homes, window)?;
        run.note_homes(&mut homes);
        if run.is_complete() {
            return Ok(Allocation::new(context, tuples, homes, run));
        }
        first = window.end();
    }
}

/// The peak pressure of the variables that have no home below this register.
fn pressure_from(first: RegNumber, homes: &Homes, liveness: &Liveness) -> u32 {
    if first == RegNumber::FIRST {
        return liveness.peak();
    }
    let vars = liveness.vars().filter(|&var| homes[var].is_none_or(|home| home >= first));
    let intervals = vars.flat_map(|var| liveness.range(var).iter().copied());
    coverage(liveness.points.count(), intervals).into_iter().fold(0, u32::max)
}

/// Lets Ion split and spill in the lowest window, with `limit` registers in all. Gives nothing if some instruction has
/// no room for its own operands, or if Ion has moved a value that must stay.
fn allocate_split(context: &Context, limit: u32) -> Result<Option<Allocation>, Error> {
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
    for var in context.liveness.vars() {
        homes[var].take_if(|home| home.0 < Window::MOST_REGISTERS);
    }

    let Some(run) = Run::new(context, &tuples, &homes, lowest, Mode::Split)? else { return Ok(None) };
    let lane_reads = LaneReads::new(context.function, context.liveness, context.request.file);
    Ok(run.keeps_in_place(&lane_reads).then(|| Allocation::new(context, tuples, homes, run)))
}

impl Allocation {
    fn new(context: &Context, tuples: Tuples, homes: Homes, last_run: Run) -> Self {
        let of_homes = context.liveness.vars().filter_map(|var| homes[var]).max().map_or(0, |home| home.extent(1));
        let count = of_homes.max(last_run.extent()).max(tuples.extent).max(context.fixed_extent);
        Self { tuples, homes, count, slots: last_run.slot_count(), last_run }
    }

    /// Whether the variable's register was regalloc2's choice.
    pub fn chose(&self, var: Var) -> bool {
        self.tuples.registers[var].is_none()
    }

    /// Where each variable is at each point of its life. Ion's slots are numbered from `first_slot`.
    pub fn stays(&self, liveness: &Liveness, first_slot: u32) -> Vec<Stay> {
        let mut stays = self.last_run.stays(liveness, first_slot);
        for var in liveness.vars() {
            if let Some(RegNumber(number)) = self.homes[var] {
                let home = Home::Register(number);
                stays.extend(liveness.range(var).iter().map(|&interval| Stay { var, home, interval }));
            }
        }
        stays
    }

    /// Puts the registers in, and adds Ion's moves and those between windows.
    pub fn rewrite(self, function: &mut Function, liveness: &Liveness, slots: &Slots, mover: &mut Mover) {
        Emitter::new(&self.last_run, &self.tuples, self.homes, self.count, liveness, slots, mover).emit(function);
    }
}
