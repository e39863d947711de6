//! One run of Ion, and what can be read from its answer.

use regalloc2::{Edit, InstPosition, Output, ProgPoint};
use rustc_hash::FxHashMap;
use wavelift_mir::{File, Var};

use super::build::Builder;
use super::context::Context;
use super::program::{Program, StepKind};
use super::tuples::Tuples;
use super::window::{Mode, Window};
use crate::error::Error;
use crate::index::{RegNumber, VarMap};
use crate::lane_reads::LaneReads;
use crate::liveness::Liveness;
use crate::points::{Interval, Point};
use crate::record::{Home, Stay};

pub struct Run {
    pub file: File,
    pub window: Window,
    pub mode: Mode,
    pub program: Program,
    pub output: Output,
}

impl Run {
    /// Ion places the variables that have no home. Gives nothing if some step has no room for its own operands.
    pub fn new(
        context: &Context,
        tuples: &Tuples,
        homes: &VarMap<Option<RegNumber>>,
        window: Window,
        mode: Mode,
    ) -> Result<Option<Self>, Error> {
        if window.is_empty() {
            return Ok(None);
        }
        let program = Builder::new(context, tuples, homes, window, mode).build()?;
        let output = program.allocate(&context.edges, window, context.request)?;
        Ok(output.map(|output| Self { file: context.request.file, window, mode, program, output }))
    }

    /// A run in [`Mode::Whole`], in which every operand has room, since it may be on the stack.
    pub fn whole(
        context: &Context,
        tuples: &Tuples,
        homes: &VarMap<Option<RegNumber>>,
        window: Window,
    ) -> Result<Self, Error> {
        Self::new(context, tuples, homes, window, Mode::Whole)?
            .ok_or_else(|| Error::Internal("regalloc2 found two tuples in one register".to_owned()))
    }

    /// Notes the variables that have got a register, after a run in [`Mode::Whole`].
    pub fn note_homes(&self, homes: &mut VarMap<Option<RegNumber>>) {
        for (var, allocation) in self.program.operand_vars.iter().zip(&self.output.allocs) {
            if let (&Some(var), Some(preg)) = (var, allocation.as_reg()) {
                homes[var] = Some(self.window.number(preg));
            }
        }
        for link in &self.program.links {
            homes[link.result] = homes[link.source];
        }
    }

    /// Whether a run in [`Mode::Whole`] can be emitted.
    ///
    /// Nothing may be on the stack. And each move must come last in its block, because Ion leaves out a move that
    /// repeats an earlier one of the block, and does not know that a chain may have changed the value in between.
    pub fn is_complete(&self) -> bool {
        let is_last =
            |(point, _): &(ProgPoint, Edit)| self.program.steps[point.inst().index()].kind == StepKind::Branch;
        self.slot_count() == 0 && self.output.edits.iter().all(is_last)
    }

    pub fn slot_count(&self) -> u32 {
        self.output.num_spillslots as u32
    }

    /// The highest register that Ion has used, plus one.
    pub fn extent(&self) -> u32 {
        // After a whole run, the scratch registers of moves are not used.
        let edits = self.output.edits.iter().filter(|_| self.mode == Mode::Split);
        let moved_to = edits.map(|(_, Edit::Move { to, .. })| to);
        let pregs = self.output.allocs.iter().chain(moved_to).filter_map(|allocation| allocation.as_reg());
        pregs.map(|preg| self.window.number(preg).extent(1)).max().unwrap_or(0)
    }

    /// Whether each of these variables has one register for its whole life.
    pub fn keeps_in_place(&self, lane_reads: &LaneReads) -> bool {
        let mut places = FxHashMap::default();
        let mut parts = self.output.debug_locations.iter().filter(|&&(label, ..)| lane_reads.contains(self.var(label)));
        parts.all(|&(label, _, _, place)| place.is_reg() && *places.entry(label).or_insert(place) == place)
    }

    /// Where each part of each live range has gone, after a run in [`Mode::Split`].
    pub fn stays(&self, liveness: &Liveness, first_slot: u32) -> Vec<Stay> {
        let point = |at: ProgPoint| match self.program.steps.get(at.inst().index()) {
            Some(step) if step.kind == StepKind::Inst && at.pos() == InstPosition::After => step.point.writing(),
            Some(step) => step.point,
            None => Point(liveness.points.count() as u32),
        };
        let stay = |&(label, from, to, place): &(u32, ProgPoint, ProgPoint, regalloc2::Allocation)| {
            let interval = Interval { start: point(from), end: point(to) };
            Stay { var: self.var(label), home: self.home(place, first_slot), interval }
        };
        self.output.debug_locations.iter().map(stay).collect()
    }

    /// Ion's slots are numbered from `first_slot`.
    #[inline]
    pub fn home(&self, place: regalloc2::Allocation, first_slot: u32) -> Home {
        match place.as_reg() {
            Some(preg) => Home::Register(self.window.number(preg).0),
            None => Home::Slot(first_slot + place.index() as u32),
        }
    }

    fn var(&self, label: u32) -> Var {
        Var::new(self.file, label as usize)
    }
}
