//! Moves the accumulators of matrix instructions from VGPRs to AGPRs, before either file is allocated.
//!
//! 1. `webs` joins the results of matrix instructions with the addends and block parameters that they flow into.
//! 2. This file chooses the webs that go to AGPRs, those with the fewest copies for their products first.
//! 3. `rewrite` gives those new variables, and adds copies where other instructions define or use them. `sites` says
//!    where a copy goes.
//!
//! Where a matrix instruction takes only AGPRs, a web that finds no room stays in VGPRs, and is copied in and out round
//! each instruction.
//!
//! Assumes structured control flow in SSA form, and keeps it. The choice rests on pressure alone, so allocation may
//! still find the AGPRs too few. The caller then runs this again with a lower limit.

mod rewrite;
mod room;
mod sites;
mod webs;

use cranelift_entity::SecondaryMap;
use wavelift_isa::Feature;
use wavelift_mir::{Arg, File, Function, Inst};

use self::rewrite::Rewriter;
pub use self::room::AccumulatorRoom;
use self::sites::Sites;
use self::webs::{Web, Webs};
use crate::liveness::Liveness;
use crate::points::{Interval, Point, coverage, peak_coverage};

/// VGPRs count as full at this much below their budget, as tuples leave gaps.
const VGPR_MARGIN: u32 = 8;

/// What became of the accumulators of a function that has any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accumulators {
    /// Because of [`AccumulatorRoom::tries_vgprs`].
    LeftInVgprs,
    /// The webs that went to AGPRs have this peak pressure.
    Placed { peak: u32 },
}

/// Gives nothing for a function without matrix instructions.
pub fn place_accumulators(function: &mut Function, room: AccumulatorRoom) -> Option<Accumulators> {
    let mut insts = function.blocks.values().flat_map(|data| &data.insts);
    if !room.processor.has(Feature::Agprs) || !insts.any(|inst| inst.matrix().is_some()) {
        return None;
    }
    if room.accumulates_in_place {
        tie_products(function);
    }
    let needs_agprs = !room.processor.has(Feature::UnifiedVectorFile);
    if !needs_agprs && room.agprs == 0 {
        return Some(Accumulators::Placed { peak: 0 });
    }

    let liveness = Liveness::new(function, File::Vector);
    let sites = Sites::new(function);
    let webs = Webs::new(function, &sites);
    let all_intervals = webs.all.values().flat_map(|web| intervals(web, &liveness));
    let total_peak = peak_coverage(liveness.points.count(), all_intervals);
    if !needs_agprs && room.tries_vgprs && total_peak < room.vgprs {
        return Some(Accumulators::LeftInVgprs);
    }

    // The webs that stay behind must be able to pass through.
    let transit = if needs_agprs && total_peak > room.agprs { widest_result(function) } else { 0 };
    let mut chooser = Chooser {
        liveness: &liveness,
        agpr_pressure: vec![0; liveness.points.count()],
        agpr_limit: room.agprs.saturating_sub(transit),
        vgpr_limit: (!needs_agprs).then(|| room.vgprs.saturating_sub(VGPR_MARGIN)),
    };
    let mut is_chosen = SecondaryMap::new();
    for web in webs.best_first() {
        is_chosen[web] = chooser.try_take(&webs.all[web]);
    }
    let peak = chooser.agpr_pressure.into_iter().fold(0, u32::max);

    let in_agprs = |var| webs.of(var).is_some_and(|web| is_chosen[web]);
    Rewriter::new(function, &sites, room).rewrite(in_agprs);
    Some(Accumulators::Placed { peak })
}

/// Ties each product's D to its C, unless that is a constant.
fn tie_products(function: &mut Function) {
    for inst in function.blocks.values_mut().flat_map(|data| &mut data.insts) {
        let is_untied_product = inst.matrix().is_some() && !inst.is_tied && !inst.names_fixed_registers();
        if is_untied_product && !matches!(inst.args[Inst::ADDEND], Arg::Const(..)) {
            *inst = inst.accumulating_in_place();
        }
    }
}

fn intervals(web: &Web, liveness: &Liveness) -> impl Iterator<Item = Interval> + Clone {
    web.vars.iter().flat_map(|&var| liveness.range(var)).copied()
}

fn widest_result(function: &Function) -> u32 {
    let insts = function.blocks.values().flat_map(|data| &data.insts);
    insts.filter_map(Inst::matrix).map(|matrix| matrix.result_dwords() as u32).fold(0, u32::max)
}

/// Takes webs for as long as there is room.
struct Chooser<'a> {
    liveness: &'a Liveness,
    /// By point, of the webs that are taken.
    agpr_pressure: Vec<u32>,
    agpr_limit: u32,
    /// If a matrix instruction can take VGPRs, the pressure up to which they have room.
    vgpr_limit: Option<u32>,
}

impl Chooser<'_> {
    fn try_take(&mut self, web: &Web) -> bool {
        let intervals = intervals(web, self.liveness);
        let start = intervals.clone().map(|interval| interval.start).min().unwrap_or(Point::FIRST);
        let end = intervals.clone().map(|interval| interval.end).max().unwrap_or(Point::FIRST);
        let from_start = |point: Point| Point(point - start);
        let shifted =
            intervals.map(|interval| Interval { start: from_start(interval.start), end: from_start(interval.end) });
        let own = coverage((end - start) as usize, shifted);
        let taken = &mut self.agpr_pressure[start.index()..end.index()];

        let fits = taken.iter().zip(&own).all(|(taken, own)| taken + own <= self.agpr_limit);
        let mut vgpr_pressure =
            (start.0..).zip(&*taken).map(|(point, taken)| self.liveness.pressure_at(Point(point)) - taken);
        let is_better_in_vgprs = web.has_copies_beside_products()
            && self.vgpr_limit.is_some_and(|limit| vgpr_pressure.all(|pressure| pressure <= limit));
        if !fits || is_better_in_vgprs {
            return false;
        }
        for (taken, own) in taken.iter_mut().zip(own) {
            *taken += own;
        }
        true
    }
}
