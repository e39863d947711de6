//! The passes, in the order in which they run.
//!
//! A new pass is one row of [`PASSES`]. The row gives it a name for `--stop-after` and the like, a timer, and a check of
//! its result under `--verify`. A released name must stay.

use std::ops::Range;

use wavelift_finish::{self as finish, Code, Machine};
use wavelift_lir::Stage::{Fitted, Placed, Raw, Selectable, Structured, Tidy, Uniform};
use wavelift_mir::{self as mir, Stage};
use wavelift_translate::OptLevel::{self, O0, O1, O2};

use crate::accumulators;
use crate::allocate;
use crate::body::Form;
use crate::error::Error;
use crate::frame;
use crate::job::{Job, Verdict};
use crate::low_passes::{self, LowFunction};
use crate::machine_passes;

/// What a pass does. The three without a function each turn one representation into the next.
#[derive(Clone, Copy)]
pub(crate) enum Action {
    Translate,
    OnLowIr(fn(&mut Job, &mut LowFunction) -> Result<(), Error>),
    Select,
    OnMachineIr(fn(&mut Job, &mut mir::Function) -> Result<Verdict, Error>),
    Emit,
    OnCode(fn(&mut Code, Machine)),
    RelaxBranches,
}

pub(crate) struct Row {
    pub name: &'static str,
    pub action: Action,
    /// What it leaves, which is what the next pass takes.
    pub gives: Form,
    /// Whether text may go on without it. That text is then verified as if the pass had given it.
    pub may_be_left_out: bool,
    pub may_run_again: bool,
    /// The least level at which it runs, unless it is run alone.
    pub level: OptLevel,
    /// Whether a function that has been through LLVM's optimiser goes without it, as that has done its work.
    pub is_for_raw_ir: bool,
}

impl Row {
    const fn from(self, level: OptLevel) -> Self {
        Self { level, ..self }
    }

    const fn on_raw_ir(self) -> Self {
        Self { is_for_raw_ir: true, ..self }
    }

    pub fn is_wanted_by(&self, job: &Job) -> bool {
        self.level <= job.options.level && !(self.is_for_raw_ir && job.context.module.functions[job.id].is_optimised)
    }
}

const fn required(name: &'static str, action: Action, gives: Form) -> Row {
    Row { name, action, gives, may_be_left_out: false, may_run_again: false, level: O0, is_for_raw_ir: false }
}

const fn optional(name: &'static str, action: Action, gives: Form) -> Row {
    Row { may_be_left_out: true, may_run_again: true, ..required(name, action, gives) }
}

const fn at_most_once(name: &'static str, action: Action, gives: Form) -> Row {
    Row { may_be_left_out: true, ..required(name, action, gives) }
}

use Action::{OnCode, OnLowIr, OnMachineIr};
use Form::LowIr;

#[rustfmt::skip]
const PASSES: &[Row] = &[
    required("translate", Action::Translate, LowIr(Raw)),
    required("tidy", OnLowIr(low_passes::tidy), LowIr(Tidy)),
    optional("thread", OnLowIr(low_passes::thread), LowIr(Tidy)).from(O1).on_raw_ir(),
    optional("unroll", OnLowIr(low_passes::unroll), LowIr(Tidy)).from(O2).on_raw_ir(),
    optional("promote", OnLowIr(low_passes::promote), LowIr(Tidy)),
    optional("rotate", OnLowIr(low_passes::rotate), LowIr(Tidy)).from(O1).on_raw_ir(),
    optional("address-spaces", OnLowIr(low_passes::address_spaces), LowIr(Tidy)).from(O1),
    optional("read-only", OnLowIr(low_passes::read_only), LowIr(Tidy)).from(O1).on_raw_ir(),
    required("place", OnLowIr(low_passes::place), LowIr(Placed)),
    required("structure", OnLowIr(low_passes::structure), LowIr(Structured)),
    required("simplify", OnLowIr(low_passes::simplify), LowIr(Structured)),
    optional("forward", OnLowIr(low_passes::forward), LowIr(Structured)).from(O1).on_raw_ir(),
    optional("flatten", OnLowIr(low_passes::flatten), LowIr(Structured)).from(O1).on_raw_ir(),
    optional("dead-stores", OnLowIr(low_passes::dead_stores), LowIr(Structured)).from(O1).on_raw_ir(),
    optional("hoist-loads", OnLowIr(low_passes::hoist_loads), LowIr(Structured)).from(O1).on_raw_ir(),
    optional("bound-counters", OnLowIr(low_passes::bound_counters), LowIr(Structured)).from(O1),
    optional("reduce", OnLowIr(low_passes::reduce), LowIr(Structured)).from(O1),
    optional("dead-code", OnLowIr(low_passes::dead_code), LowIr(Structured)),
    optional("partial-unroll", OnLowIr(low_passes::partial_unroll), LowIr(Structured)).from(O2).on_raw_ir(),
    optional("overlap-loads", OnLowIr(low_passes::overlap_loads), LowIr(Structured)).from(O1),
    required("lane-reads", OnLowIr(low_passes::lane_reads), LowIr(Structured)),
    optional("recompute", OnLowIr(low_passes::recompute), LowIr(Structured)),
    optional("hoist", OnLowIr(low_passes::hoist), LowIr(Structured)),
    optional("exit-test", OnLowIr(low_passes::exit_test), LowIr(Structured)),
    optional("stability", OnLowIr(low_passes::stability), LowIr(Structured)),
    required("waterfall", OnLowIr(low_passes::waterfall), LowIr(Structured)),
    required("uniformity", OnLowIr(low_passes::uniformity), LowIr(Uniform)),
    optional("merge", OnLowIr(low_passes::merge), LowIr(Uniform)),
    optional("dot", OnLowIr(low_passes::dot), LowIr(Uniform)).from(O1),
    optional("pair", OnLowIr(low_passes::pair), LowIr(Uniform)).from(O1),
    required("memory", OnLowIr(low_passes::memory), LowIr(Fitted)),
    optional("late-dead-code", OnLowIr(low_passes::dead_code), LowIr(Fitted)),
    required("whole-wave", OnLowIr(low_passes::whole_wave), LowIr(Selectable)),

    required("select", Action::Select, Form::MachineIr(Stage::Selected)),
    at_most_once("accumulators", OnMachineIr(accumulators::place), Form::MachineIr(Stage::AccumulatorsPlaced)),
    optional("schedule", OnMachineIr(allocate::schedule), Form::MachineIr(Stage::AccumulatorsPlaced)),
    required("allocate-agprs", OnMachineIr(accumulators::agprs), Form::MachineIr(Stage::AgprsAllocated)),
    required("allocate-vgprs", OnMachineIr(allocate::vgprs), Form::MachineIr(Stage::VgprsAllocated)),
    required("inactive-lanes", OnMachineIr(allocate::inactive_lanes), Form::MachineIr(Stage::LanesProtected)),
    required("linearise", OnMachineIr(machine_passes::linearise), Form::MachineIr(Stage::Linear)),
    required("prologue", OnMachineIr(machine_passes::prologue), Form::MachineIr(Stage::PrologueAdded)),
    optional("vcc", OnMachineIr(machine_passes::vcc), Form::MachineIr(Stage::PrologueAdded)),
    required("allocate-sgprs", OnMachineIr(allocate::sgprs), Form::MachineIr(Stage::Allocated)),
    at_most_once("frame", OnMachineIr(frame::complete), Form::MachineIr(Stage::Framed)),

    required("emit", Action::Emit, Form::Code),
    at_most_once("release-vgprs", OnCode(finish::release_vgprs), Form::Code).from(O1),
    optional("tidy-branches", OnCode(|code, _| finish::tidy_branches(code)), Form::Code),
    required("shifts", OnCode(finish::move_shift_amounts), Form::Code),
    required("waits", OnCode(finish::insert_waits), Form::Code),
    optional("combine-waits", OnCode(finish::combine_waits), Form::Code).from(O1),
    at_most_once("dual-issue", OnCode(finish::pair_instructions), Form::Code).from(O1),
    required("hazards", OnCode(finish::pad_hazards), Form::Code),
    optional("clauses", OnCode(finish::form_clauses), Form::Code),
    optional("delays", OnCode(finish::insert_delays), Form::Code).from(O1),
    required("branches", Action::RelaxBranches, Form::Listing),
];

/// A pass, by its place in the order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pass(usize);

impl Pass {
    pub const COUNT: usize = PASSES.len();

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(Self)
    }

    pub fn named(name: &str) -> Option<Self> {
        PASSES.iter().position(|row| row.name == name).map(Self)
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn index(self) -> usize {
        self.0
    }

    /// Nothing for the first pass.
    pub fn previous(self) -> Option<Self> {
        self.0.checked_sub(1).map(Self)
    }

    pub(crate) fn row(self) -> &'static Row {
        &PASSES[self.0]
    }
}

/// Some passes in a row, or none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Span(Range<usize>);

impl Span {
    /// Without a pass to start after or to stop after, it reaches that end of the list.
    pub fn between(start_after: Option<Pass>, stop_after: Option<Pass>) -> Self {
        let start = start_after.map_or(0, |pass| pass.0 + 1);
        let end = stop_after.map_or(Pass::COUNT, |pass| pass.0 + 1);
        Self(start..end)
    }

    pub fn passes(&self) -> impl ExactSizeIterator<Item = Pass> + DoubleEndedIterator + use<> {
        self.0.clone().map(Pass)
    }

    pub fn contains(&self, pass: Pass) -> bool {
        self.0.contains(&pass.0)
    }

    /// The parts that give low IR, machine IR and finished code.
    pub fn split(&self) -> [Self; 3] {
        let machine_ir = Self::machine_ir().0;
        let clamp = |index: usize| index.min(self.0.end).max(self.0.start);
        let [first_border, second_border] = [machine_ir.start, machine_ir.end].map(clamp);
        [self.0.start..first_border, first_border..second_border, second_border..self.0.end].map(Self)
    }

    /// From this span's start to the last pass that gives machine IR.
    pub fn through_machine_ir(&self) -> Self {
        Self(self.0.start..Self::machine_ir().0.end)
    }

    fn machine_ir() -> Self {
        let start = PASSES.partition_point(|row| row.gives < Form::MachineIr(Stage::Selected));
        let end = PASSES.partition_point(|row| row.gives < Form::Code);
        Self(start..end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_only_advance() {
        assert!(PASSES.is_sorted_by_key(|row| row.gives));
    }

    #[test]
    fn released_names_stay_in_their_order() {
        let released = "translate promote structure simplify uniformity memory select schedule allocate-vgprs \
                        linearise allocate-sgprs waits hazards branches";
        let passes: Vec<Pass> = released.split(' ').map(|name| Pass::named(name).expect(name)).collect();
        assert!(passes.is_sorted());
    }
}
