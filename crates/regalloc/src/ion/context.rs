//! What all the runs of Ion on one function share.
//!
//! Ensures that the chains always agree with the webs and with the set of those that are preplaced. `Tuples` that were
//! placed before a change to either must not be used in a later run.

use cranelift_entity::SecondaryMap;
use wavelift_cfg::Graph;
use wavelift_mir::{File, Function, Var};

use super::chains::{self, Chains};
use super::fixed_demands::FixedDemands;
use super::program::Edges;
use super::skipped::SkippedDefinitions;
use super::window::Window;
use crate::coalesce::{Coalescing, coalesce};
use crate::error::Error;
use crate::index::WebId;
use crate::lane_reads::LaneReads;
use crate::liveness::Liveness;
use crate::policy::first_fit::Order;
use crate::problem::Alignment;
use crate::request::Request;
use crate::webs::Webs;

pub struct Context<'a> {
    pub function: &'a Function,
    pub liveness: &'a Liveness,
    pub request: &'a Request<'a>,
    pub edges: Edges,
    pub skipped: SkippedDefinitions,
    /// Beside fixed registers, the variables that are read by lane number. Ion would move them out of a call's way, so
    /// they are placed with the tuples.
    pub pinned: LaneReads,
    coalescing: Coalescing,
    /// The order in which the preplaced webs are placed.
    pub order: Order,
    pub webs: Webs,
    /// The webs that are placed before Ion runs. Ion coalesces the variables of the others for itself.
    pub is_preplaced: SecondaryMap<WebId, bool>,
    pub chains: Chains,
    /// Whether the function has spill code already.
    pub has_spilled: bool,
    pub fixed: FixedDemands,
}

impl<'a> Context<'a> {
    pub fn new(function: &'a Function, liveness: &'a Liveness, request: &'a Request) -> Result<Self, Error> {
        let file = request.file;
        let predecessors = function.predecessors();
        // A lane passes every definition that it uses.
        let skipped = match file {
            File::Scalar => SkippedDefinitions::new(liveness, &predecessors),
            _ => SkippedDefinitions::default(),
        };
        let webs = coalesce(function, liveness, file, request, Coalescing::Eager);
        let fixed = FixedDemands::of(function, liveness, request)?;
        let pinned = if fixed.exist { LaneReads::new(function, liveness, file) } else { LaneReads::default() };
        let is_preplaced = preplaced_webs(&webs, &skipped, &pinned);
        let has_spilled = function.var_count(File::Slot) > 0;
        Ok(Self {
            function,
            liveness,
            request,
            edges: Edges::new(function, &predecessors),
            skipped,
            pinned,
            chains: chains::find(function, liveness, file, &webs, &is_preplaced),
            has_spilled,
            order: Order::WidestFirst,
            coalescing: Coalescing::Eager,
            webs,
            is_preplaced,
            fixed,
        })
    }

    /// Makes the webs again, without the long live ranges in tuples. Tells whether that is a change.
    pub fn coalesce_cautiously(&mut self) -> bool {
        if self.coalescing == Coalescing::Cautious {
            return false;
        }
        let Self { function, liveness, request, .. } = *self;
        self.coalescing = Coalescing::Cautious;
        self.webs = coalesce(function, liveness, request.file, request, self.coalescing);
        self.is_preplaced = preplaced_webs(&self.webs, &self.skipped, &self.pinned);
        self.find_chains();
        true
    }

    /// Has the webs of these variables placed along with the tuples. Tells whether that is a change.
    pub fn preplace(&mut self, vars: impl Iterator<Item = Var>) -> bool {
        let mut has_changed = false;
        for var in vars {
            has_changed |= !std::mem::replace(&mut self.is_preplaced[self.webs.places[var.into()].web], true);
        }
        if has_changed {
            self.find_chains();
        }
        has_changed
    }

    fn find_chains(&mut self) {
        self.chains = chains::find(self.function, self.liveness, self.request.file, &self.webs, &self.is_preplaced);
    }
}

/// Whether each register that is wasted costs much, and a run little. It is then worth many runs to save one.
pub fn is_short_of_vgprs(request: &Request) -> bool {
    request.file == File::Vector && request.budget <= Window::MOST_REGISTERS
}

/// The webs with tuples, tied operands, inputs or outputs, and those with a variable that is pinned or has a skipped
/// definition.
fn preplaced_webs(webs: &Webs, skipped: &SkippedDefinitions, pinned: &LaneReads) -> SecondaryMap<WebId, bool> {
    let mut is_preplaced = SecondaryMap::with_capacity(webs.problem.webs.len());
    for (id, web) in &webs.problem.webs {
        is_preplaced[id] = web.width > 1 || web.alignment != Alignment::ANY || web.hint.is_some();
    }
    let anchors = webs.gatherings.values().map(|gathering| gathering.anchor);
    for node in anchors.chain(skipped.vars.iter().copied().chain(pinned.vars()).map(Into::into)) {
        is_preplaced[webs.places[node].web] = true;
    }
    is_preplaced
}
