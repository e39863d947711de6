//! Orders each block so that loads are issued early and their users wait as little as registers allow.
//!
//! 1. `graph` finds what must come before what, with the help of `alias`, `barriers` and `latency`.
//! 2. `products` and `sink` lower the register pressure, where that may gain a wave or save spills.
//! 3. `order` spends the registers that are left on hiding latency. `limits` and `occupancy` say how many those are.
//! 4. `clause` keeps runs of loads replayable.
//! 5. `pipelines` follows the program's own hints.
//!
//! Assumes that no register is allocated yet. Ensures that the pressure passes neither its old peak nor the limit that
//! [`Schedule`] sets, whichever is higher. For a hint, that limit is the whole budget.

mod alias;
mod barriers;
mod clause;
mod graph;
mod kind;
mod latency;
mod limits;
mod occupancy;
mod order;
mod per_file;
mod pipelines;
mod products;
mod sink;

use wavelift_mir::{Block, File, Function, Inst};
use wavelift_regalloc::Pressure;

use self::graph::Graph;
use self::latency::Latencies;
pub use self::limits::{Room, Schedule};
use self::order::ListScheduler;
use self::per_file::{Counts, FILES, PerFile};
use self::sink::Sinker;

/// Blocks with fewer instructions are left as they are.
const MIN_INSTS: usize = 3;

/// If it may have added VGPRs, gives the number that allocation should stay within.
pub fn schedule(function: &mut Function, room: Room) -> Option<u32> {
    let latencies = Latencies::of(room.target.processor);
    let mut graph = Graph::new(function, latencies);
    let mut pressure = Pressure::new(function);

    // Gaining a wave is not worth giving up more than a quarter of the values in flight.
    let min_vgprs = peaks(&pressure)[File::Vector] * 3 / 4;
    let goal = room.pressure_goal(min_vgprs);
    if pair_products_with_loads(function, &mut graph, &pressure, goal[File::Vector]) {
        pressure = Pressure::new(function);
    }
    if lower_pressure(function, &mut graph, &pressure, goal) {
        pressure = Pressure::new(function);
    }

    let budget = room.budget_at(peaks(&pressure)[File::Vector].max(min_vgprs));
    let budget = occupancy::best_budget(function, &mut graph, &pressure, room, budget);
    let limits = room.limits(&budget, peaks(&pressure));
    let mut scheduler = ListScheduler::default();
    let mut peak_vgprs = 0;
    for block in function.blocks.keys() {
        let data = &function.blocks[block];
        if data.insts.len() < MIN_INSTS || !data.insts.iter().any(|inst| latencies.may_stall_users(inst)) {
            continue;
        }
        graph.build(function, data);
        let order = scheduler.order(&mut graph, |inst| pressure.before(block, inst).into(), limits);
        for node in order {
            peak_vgprs = peak_vgprs.max(node.live[File::Vector]);
        }
        function.blocks[block].insts = clause::arrange(function, &data.insts, order, room.target, limits.critical);
    }

    if graph.has_seen_hint && follow_pipelines(function, latencies, room.most_vgprs()) {
        return None;
    }

    let old_vgprs = limits.filler[File::Vector];
    let may_have_added = peak_vgprs > old_vgprs && limits.critical[File::Vector] > old_vgprs;
    may_have_added.then_some(budget.vgprs.into())
}

fn peaks(pressure: &Pressure) -> Counts {
    pressure.peaks().into()
}

/// The most VGPRs that are live in a block.
fn block_peak(function: &Function, pressure: &Pressure, block: Block) -> u32 {
    let insts = &function.blocks[block].insts;
    let live_before = |index| Counts::from(pressure.before(block, index))[File::Vector];
    // An early clobber is live together with all the sources.
    let early_results =
        |inst: &Inst| if inst.clobbers_early { function.vars_of(File::Vector, &inst.args[0]).len() as u32 } else { 0 };
    let at_insts = insts.iter().enumerate().map(|(index, inst)| live_before(index) + early_results(inst));
    at_insts.fold(live_before(insts.len()), u32::max)
}

/// A block that has been given a new order on trial.
struct Trial {
    block: Block,
    old_insts: Vec<Inst>,
    /// The new order stays if the block's peak is no higher than this.
    most_vgprs: u32,
}

/// Gives the old order back to each block that needs too many VGPRs, and tells whether any keeps the new one.
fn settle(function: &mut Function, trials: Vec<Trial>) -> bool {
    if trials.is_empty() {
        return false;
    }
    let pressure = Pressure::new(function);
    let mut has_changed = false;
    for trial in trials {
        if block_peak(function, &pressure, trial.block) <= trial.most_vgprs {
            has_changed = true;
        } else {
            function.blocks[trial.block].insts = trial.old_insts;
        }
    }
    has_changed
}

/// Tries `products` on the blocks whose pressure is above the goal, and tells whether it lowered that in any.
fn pair_products_with_loads(function: &mut Function, graph: &mut Graph, pressure: &Pressure, goal: u32) -> bool {
    if peaks(pressure)[File::Vector] <= goal {
        return false;
    }
    let mut trials = Vec::new();
    for block in function.blocks.keys() {
        let data = &function.blocks[block];
        if data.insts.iter().any(Inst::is_product)
            && let peak = block_peak(function, pressure, block)
            && peak > goal
        {
            graph.build(function, data);
            let insts = products::pair_with_loads(graph, &data.insts);
            let old_insts = std::mem::replace(&mut function.blocks[block].insts, insts);
            trials.push(Trial { block, old_insts, most_vgprs: peak - 1 });
        }
    }
    settle(function, trials)
}

/// Follows the hints that cause no spill, and tells whether there were any.
fn follow_pipelines(function: &mut Function, latencies: Latencies, most_vgprs: u32) -> bool {
    let mut graph = Graph::new(function, latencies);
    let mut trials = Vec::new();
    for block in function.blocks.keys() {
        let data = &function.blocks[block];
        if data.insts.iter().any(pipelines::asks_for_pipeline) {
            graph.build(function, data);
            let insts = pipelines::follow(&graph, &data.insts);
            let old_insts = std::mem::replace(&mut function.blocks[block].insts, insts);
            trials.push(Trial { block, old_insts, most_vgprs });
        }
    }
    settle(function, trials)
}

/// Sinks instructions in the blocks whose pressure is above the goal, and tells whether any moved.
fn lower_pressure(function: &mut Function, graph: &mut Graph, pressure: &Pressure, goal: Counts) -> bool {
    if FILES.into_iter().all(|file| peaks(pressure)[file] <= goal[file]) {
        return false;
    }
    let mut sinker = Sinker::new(function);
    let mut has_moved = false;
    for block in function.blocks.keys() {
        let data = &function.blocks[block];
        let live_before = |inst| Counts::from(pressure.before(block, inst));
        let is_over = PerFile::from_fn(|file| (0..data.insts.len()).any(|inst| live_before(inst)[file] > goal[file]));
        if data.insts.len() < MIN_INSTS || !FILES.into_iter().any(|file| is_over[file]) {
            continue;
        }
        graph.build(function, data);
        if let Some(insts) = sinker.sink(graph, &data.insts, is_over) {
            function.blocks[block].insts = insts;
            has_moved = true;
        }
    }
    has_moved
}
