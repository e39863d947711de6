//! Gives up a wave or two where the registers that this frees let a loop issue all its loads together.
//!
//! A loop that waits for memory makes progress in proportion to its waves, over the time that a round takes.

use wavelift_abi::Budget;
use wavelift_mir::{Block, File, Function};
use wavelift_regalloc::Pressure;

use super::alias::format;
use super::graph::Graph;
use super::limits::{Room, Schedule};
use super::order::ListScheduler;
use super::per_file::Counts;

const MOST_WAVES_GIVEN_UP: usize = 2;
/// Fewer waves than this hide too little of all other latency.
const LEAST_WAVES: u16 = 4;
/// The gain in percent that is worth a wave. The estimate leaves out that waves compete to issue.
const LEAST_GAIN: u64 = 25;

/// `budget` is the one that costs no wave.
pub fn best_budget(function: &Function, graph: &mut Graph, pressure: &Pressure, room: Room, budget: Budget) -> Budget {
    let peaks: Counts = pressure.peaks().into();
    let waves = *budget.waves.start();
    if room.schedule != Schedule::Occupancy || room.retries > 0 || waves <= LEAST_WAVES {
        return budget;
    }
    let spare_vgprs = room.limits(&budget, peaks).critical[File::Vector].saturating_sub(peaks[File::Vector]);
    let loops = function.loops();
    let is_cramped = |&block: &Block| loops[block].is_some() && loaded_vgprs(function, block) > spare_vgprs;
    let blocks: Vec<Block> = function.blocks.keys().filter(is_cramped).collect();
    if blocks.is_empty() {
        return budget;
    }
    let mut scheduler = ListScheduler::default();
    let mut time_within = |budget: &Budget| -> u64 {
        let time_of = |&block: &Block| {
            graph.build(function, &function.blocks[block]);
            scheduler.order(graph, |inst| pressure.before(block, inst).into(), room.limits(budget, peaks));
            for node in graph.nodes.keys() {
                graph.restore_sources(node);
            }
            u64::from(scheduler.elapsed())
        };
        blocks.iter().map(time_of).sum()
    };
    let mut time = time_within(&budget);
    let mut best = budget;
    for fewer_waves in (LEAST_WAVES..waves).rev().take(MOST_WAVES_GIVEN_UP) {
        let larger = room.budget.beside_agprs(room.target, fewer_waves, room.agprs);
        let new_time = time_within(&larger);
        if 100 * u64::from(fewer_waves) * time >= (100 + LEAST_GAIN) * u64::from(*best.waves.start()) * new_time {
            time = new_time;
            best = larger;
        } else if new_time >= time {
            break;
        }
    }
    best
}

fn loaded_vgprs(function: &Function, block: Block) -> u32 {
    let loads = function.blocks[block].insts.iter().filter(|inst| format(inst).is_some_and(|format| format.is_vmem()));
    loads.flat_map(|inst| inst.results()).map(|result| function.vars_of(File::Vector, result).len() as u32).sum()
}
