//! What all the runs of Ion on one function share.

use std::collections::BTreeSet;
use std::ops::Range;

use cranelift_entity::SecondaryMap;
use wavelift_cfg::Graph;
use wavelift_isa::RegRange;
use wavelift_mir::{File, Function, Inst, Op, Var};

use super::chains::{self, Chains};
use super::program::Edges;
use super::skipped::SkippedDefinitions;
use super::window::Window;
use crate::coalesce::{Coalescing, coalesce};
use crate::error::Error;
use crate::index::{RegNumber, WebId};
use crate::lane_reads::LaneReads;
use crate::liveness::Liveness;
use crate::policy::first_fit::Order;
use crate::problem::Alignment;
use crate::request::Request;
use crate::transfers;
use crate::webs::Webs;

/// A function with so many instructions for each fixed operand may copy them all.
const INSTS_PER_COPY: usize = 32;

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
    /// In which the preplaced webs are placed.
    pub order: Order,
    pub webs: Webs,
    /// The webs that are placed before Ion runs. Ion coalesces the variables of the others for itself.
    pub is_preplaced: SecondaryMap<WebId, bool>,
    pub chains: Chains,
    /// Whether the function has spill code already.
    pub has_spilled: bool,
    pub has_fixed_registers: bool,
    /// False if fixed registers are so many that Ion must be free to split live ranges round them.
    pub may_stay_whole: bool,
    /// The highest input, output, fixed operand or clobber, plus one.
    pub fixed_extent: u32,
    /// The fewest registers among which each instruction's clobbers leave room for the values that outlive it.
    pub extent_across_clobbers: u32,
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
        let highest_fixed = highest_fixed_register(function, request)?;
        let pinned = highest_fixed.map(|_| LaneReads::new(function, liveness, file)).unwrap_or_default();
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
            has_fixed_registers: highest_fixed.is_some(),
            may_stay_whole: highest_fixed.is_none() || has_only_rare_calls(function, file),
            fixed_extent: highest_fixed.map_or(0, |highest| highest.extent(1)).max(transfers::extent(function, file)),
            extent_across_clobbers: highest_fixed.map_or(0, |_| extent_across_clobbers(function, liveness, file)),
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

fn extent_across_clobbers(function: &Function, liveness: &Liveness, file: File) -> u32 {
    let mut extent = 0;
    for (block, data) in &function.blocks {
        for (index, inst) in data.insts.iter().enumerate().filter(|(_, inst)| inst.names_fixed_registers()) {
            let results: usize = inst.results().iter().map(|result| function.vars_of(file, result).len()).sum();
            let mut needed = liveness.pressure_at(liveness.points.reading(block, index).writing()) - results as u32;
            // Each clobber below the highest survivor pushes that one register up.
            for RegNumber(clobbered) in BTreeSet::from_iter(clobbers(function, inst, file)) {
                needed += u32::from(clobbered < needed);
            }
            extent = extent.max(needed);
        }
    }
    extent
}

/// Whether only calls name fixed registers, and a copy for each of their operands would add little to the code.
fn has_only_rare_calls(function: &Function, file: File) -> bool {
    let insts = || function.blocks.values().flat_map(|data| &data.insts);
    let mut copies = 0;
    for inst in insts().filter(|inst| inst.names_fixed_registers()) {
        if inst.op != Op::Call {
            return false;
        }
        copies += 1 + fixed_operands(function, inst, 0..inst.args.len(), file).count();
    }
    copies * INSTS_PER_COPY <= insts().count()
}

/// Those with tuples, tied operands, inputs or outputs, and those whose variables come in several versions or are pinned.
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

/// The registers of this file that are fixed for some of an instruction's operands.
pub fn fixed_operands(
    function: &Function,
    inst: &Inst,
    indices: Range<usize>,
    file: File,
) -> impl Iterator<Item = RegNumber> {
    let fixed = function.fixed_registers(inst).into_iter();
    let operands = fixed.flat_map(move |fixed| fixed.operands[indices.clone()].iter().zip(&inst.args[indices.clone()]));
    let ranges = operands.filter_map(|(first, arg)| Some(first.as_ref()?.tuple(function.vars(arg).len() as u8)));
    ranges.flat_map(RegRange::regs).filter_map(move |reg| RegNumber::of(reg, file))
}

pub fn clobbers(function: &Function, inst: &Inst, file: File) -> impl Iterator<Item = RegNumber> {
    let ranges = function.fixed_registers(inst).into_iter().flat_map(|fixed| &fixed.clobbers);
    ranges.flat_map(|range| range.regs()).filter_map(move |reg| RegNumber::of(reg, file))
}

/// Ion honours a fixed register even if it was not offered, so the budget is checked here.
fn highest_fixed_register(function: &Function, request: &Request) -> Result<Option<RegNumber>, Error> {
    let mut highest = None;
    let insts = function.blocks.values().filter(|_| function.may_have_fixed_registers()).flat_map(|data| &data.insts);
    for inst in insts {
        // What a callee may overwrite is no register of its caller's, so it counts only as the lowest.
        let is_written = inst.writes_clobbers();
        let clobbered =
            clobbers(function, inst, request.file).map(|number| if is_written { number } else { RegNumber::FIRST });
        for number in fixed_operands(function, inst, 0..inst.args.len(), request.file).chain(clobbered) {
            if number.0 >= request.budget {
                return Err(Error::FixedBeyondBudget { line: inst.line, register: number.in_file(request.file) });
            }
            highest = highest.max(Some(number));
        }
    }
    Ok(highest)
}
