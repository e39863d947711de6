//! A register or a slot for each web, and so one place for each variable's whole life.

use wavelift_mir::{Arg, File, Function, Var};

use crate::coalesce::{Coalescing, coalesce};
use crate::error::Error;
use crate::index::RegNumber;
use crate::liveness::Liveness;
use crate::policy::{Custom, CustomAnswer, CustomProblem};
use crate::problem::{Problem, Solution};
use crate::record::{Home, Stay};
use crate::request::Request;
use crate::webs::{Node, Webs};
use crate::{slots, transfers};

/// The webs of one file, with a first register or slot for each.
pub struct Assignment {
    pub webs: Webs,
    pub solution: Solution,
    /// The highest number that a web, an input or an output takes, plus one. It may be beyond the budget.
    pub count: u32,
}

impl Assignment {
    pub fn by_builtin(
        solve: fn(&Problem) -> Solution,
        function: &Function,
        liveness: &Liveness,
        request: &Request,
    ) -> Self {
        let webs = coalesce(function, liveness, request.file, request, Coalescing::Eager);
        let solution = solve(&webs.problem);
        Self::new(function, request.file, webs, solution)
    }

    pub fn by_custom(
        Custom(solve): &Custom,
        function: &Function,
        liveness: &Liveness,
        request: &Request,
    ) -> Result<Self, Error> {
        let file = request.file;
        let webs = coalesce(function, liveness, file, request, Coalescing::Eager);
        let view = &request.view(function, liveness);
        let firsts = solve(&CustomProblem::new(&webs, view));
        let solution = CustomAnswer { view, liveness, webs: &webs }.check(firsts)?;
        Ok(Self::new(function, file, webs, solution))
    }

    fn new(function: &Function, file: File, webs: Webs, solution: Solution) -> Self {
        let count = webs.problem.extent(&solution).max(transfers::extent(function, file));
        Self { webs, solution, count }
    }

    /// The register or slot of a variable or an anchor.
    #[inline]
    pub fn number(&self, node: impl Into<Node>) -> RegNumber {
        let place = self.webs.places[node.into()];
        self.solution[place.web] + place.offset
    }

    /// Where each variable is at each point of its life. `home` says whether the numbers are registers or slots.
    pub fn stays(&self, liveness: &Liveness, home: fn(u32) -> Home) -> Vec<Stay> {
        let stays_of = |var| {
            let intervals = liveness.range(var).iter();
            intervals.map(move |&interval| Stay { var, home: home(self.number(var).0), interval })
        };
        liveness.vars().flat_map(stays_of).collect()
    }
}

/// The places of the variables that the spiller has made in the spill area. No policy has a say in them.
pub struct Slots(Option<(Liveness, Assignment)>);

impl Slots {
    pub fn new(function: &Function, request: &Request) -> Self {
        if function.var_count(File::Slot) == 0 {
            return Self(None);
        }
        let liveness = Liveness::new(function, File::Slot);
        let webs = coalesce(function, &liveness, File::Slot, request, Coalescing::Eager);
        let mut solution = slots::solve(&webs.problem);
        if request.spill_agprs > 0 || request.overflow.is_some() {
            slots::put_busiest_first(function, &webs, &mut solution);
        }
        Self(Some((liveness, Assignment::new(function, File::Slot, webs, solution))))
    }

    /// The slots from this number on are free everywhere.
    pub fn count(&self) -> u32 {
        self.0.as_ref().map_or(0, |(_, assignment)| assignment.count)
    }

    /// Nothing for a variable of another file.
    #[inline]
    pub fn locate(&self, var: Var) -> Option<Arg> {
        let (_, assignment) = self.0.as_ref().filter(|_| var.file() == File::Slot)?;
        Some(Arg::Slot(assignment.number(var).0))
    }

    pub fn stays(&self) -> Vec<Stay> {
        self.0.as_ref().map_or(Vec::new(), |(liveness, assignment)| assignment.stays(liveness, Home::Slot))
    }
}
