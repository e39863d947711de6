//! Orders each block so that loads are issued early and their users wait as little as registers allow.
//!
//! `graph` finds what must come before what. `sink` lowers the pressure where that may gain a wave or save spills, `order`
//! spends the registers that are left on latency, and `clause` keeps runs of loads replayable.
//!
//! Ensures that the pressure passes neither its old peak nor the limit that [`Schedule`] sets, whichever is higher.

mod clause;
mod graph;
mod order;
mod sink;

use wavelift_abi::{Budget, Target};
use wavelift_mir::{File, Function};
use wavelift_regalloc::Pressure;

use self::graph::Graph;
use self::order::Orderer;
use self::sink::Sinker;

const FILES: [File; 2] = [File::Scalar, File::Vector];
/// SGPRs left for the masks of control flow, which do not exist yet.
const MASK_ALLOWANCE: u32 = 12;

/// What the scheduler gives up for what.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Schedule {
    /// Lowers the pressure as far as it can, and hides latency only with the registers that are needed anyway.
    Pressure,
    /// Hides latency with the registers that cost no wave.
    #[default]
    Occupancy,
    /// Hides latency with the whole budget.
    Latency,
}

/// A number of SGPRs and of VGPRs.
type Counts = [u32; 2];

/// The most registers to have live after moving an instruction up.
#[derive(Clone, Copy)]
struct Limits {
    /// If it leads to a load.
    urgent: Counts,
    /// If it only fills a wait.
    idle: Counts,
}

/// What the scheduler has to work within.
#[derive(Clone, Copy)]
pub struct Room<'a> {
    pub target: &'a Target,
    pub budget: &'a Budget,
    pub schedule: Schedule,
    /// How often allocation could not fit the VGPRs that it added. After once it adds half as many, after twice none.
    pub setbacks: u32,
}

/// Allocation takes a few more VGPRs than are live, as tuples leave gaps.
fn gaps(vgprs: u32) -> u32 {
    1 + (vgprs / 16).min(4)
}

impl Room<'_> {
    /// The part of the budget that keeps the waves which this many live VGPRs allow.
    fn around(self, vgprs: u32) -> Budget {
        let waves = self.target.occupancy(0, (vgprs + gaps(vgprs)).min(self.budget.vgprs.into()) as u16);
        self.budget.for_waves(self.target, if self.schedule == Schedule::Latency { 1 } else { waves })
    }

    fn live_within(budget: &Budget) -> Counts {
        let (sgprs, vgprs) = (u32::from(budget.sgprs), u32::from(budget.vgprs));
        [sgprs.saturating_sub(MASK_ALLOWANCE), vgprs.saturating_sub(gaps(vgprs))]
    }

    /// The pressure to come down to.
    fn aim(self, least_vgprs: u32) -> Counts {
        if self.schedule == Schedule::Pressure {
            [0; 2]
        } else {
            [Self::live_within(self.budget)[0], Self::live_within(&self.around(least_vgprs))[1]]
        }
    }

    fn limits(self, kept: &Budget, peaks: Counts) -> Limits {
        let [sgprs, vgprs] = if self.schedule == Schedule::Pressure { peaks } else { Self::live_within(kept) };
        let idle = vgprs.min(peaks[1]);
        Limits { urgent: [sgprs, idle + (vgprs - idle) * 2u32.saturating_sub(self.setbacks) / 2], idle: [sgprs, idle] }
    }
}

/// If it may have added VGPRs, gives the number that allocation should stay within.
pub fn schedule(function: &mut Function, room: Room) -> Option<u32> {
    let mut graph = Graph::new(function, room.target.processor);
    let mut pressure = Pressure::new(function);
    // Waves are not bought with more than a quarter of the values in flight.
    let least_vgprs = pressure.peaks()[1] * 3 / 4;
    if relieve(function, &mut graph, &pressure, room.aim(least_vgprs)) {
        pressure = Pressure::new(function);
    }
    let kept = room.around(pressure.peaks()[1].max(least_vgprs));
    let limits = room.limits(&kept, pressure.peaks());
    let (mut orderer, mut highest) = (Orderer::default(), 0);
    for block in function.blocks.keys() {
        let data = &function.blocks[block];
        if !graph.has_waits(&data.insts) {
            continue;
        }
        graph.build(function, data);
        let order = orderer.order(&mut graph, |inst| pressure.before(block, inst), limits);
        highest = order.iter().fold(highest, |highest, unit| unit.live[1].max(highest));
        function.blocks[block].insts = clause::arrange(function, &data.insts, order, room.target, limits.urgent);
    }
    (highest > limits.idle[1] && limits.urgent[1] > limits.idle[1]).then_some(kept.vgprs.into())
}

/// Sinks instructions in the blocks whose pressure is above the aim, and tells whether any moved.
fn relieve(function: &mut Function, graph: &mut Graph, pressure: &Pressure, aim: Counts) -> bool {
    if (0..2).all(|file| pressure.peaks()[file] <= aim[file]) {
        return false;
    }
    let (mut sinker, mut has_moved) = (Sinker::new(function), false);
    for block in function.blocks.keys() {
        let data = &function.blocks[block];
        let is_crowded =
            [0, 1].map(|file| (0..data.insts.len()).any(|inst| pressure.before(block, inst)[file] > aim[file]));
        if is_crowded.contains(&true) && data.insts.len() > 2 {
            graph.build(function, data);
            if let Some(insts) = sinker.sink(graph, &data.insts, is_crowded) {
                (function.blocks[block].insts, has_moved) = (insts, true);
            }
        }
    }
    has_moved
}
