//! What a custom policy is asked, and the check of its answer. A fault names webs and input lines.
//!
//! An answer that passes is safe to rewrite. The independent checker still runs on the result.

use cranelift_entity::SecondaryMap;
use wavelift_isa::Reg;
use wavelift_mir::{File, Var};

use crate::error::Error;
use crate::index::{RegNumber, WebId};
use crate::liveness::Liveness;
use crate::points::{Interval, Point};
use crate::problem::{Alignment, Problem, Solution};
use crate::view::View;
use crate::webs::{Place, Webs};

pub struct CustomProblem<'a> {
    pub problem: &'a Problem,
    pub view: &'a View<'a>,
    /// The variables of each web, each after its register's offset from the web's first.
    pub members: SecondaryMap<WebId, Vec<(u32, Var)>>,
}

impl<'a> CustomProblem<'a> {
    pub(crate) fn new(webs: &'a Webs, view: &'a View) -> Self {
        let mut members = SecondaryMap::<WebId, Vec<_>>::new();
        for var in view.vars() {
            let Place { web, offset } = webs.places[var.into()];
            members[web].push((offset, var));
        }
        Self { problem: &webs.problem, view, members }
    }
}

pub struct CustomAnswer<'a> {
    pub view: &'a View<'a>,
    pub liveness: &'a Liveness,
    pub webs: &'a Webs,
}

/// A segment of a web in its register. They sort by register, and then by time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PlacedSegment {
    register: RegNumber,
    interval: Interval,
    web: WebId,
}

impl CustomAnswer<'_> {
    /// `firsts` has the first register of each web.
    pub fn check(&self, firsts: Vec<u32>) -> Result<Solution, Error> {
        let web_count = self.webs.problem.webs.len();
        if firsts.len() != web_count {
            let fault = format!("it gave {} registers for {web_count} webs", firsts.len());
            return Err(Error::Policy { line: 0, fault });
        }
        let solution: Solution = firsts.into_iter().map(RegNumber).collect();
        self.check_each_web(&solution)?;
        self.check_overlaps(&solution)?;
        Ok(solution)
    }

    fn check_each_web(&self, solution: &Solution) -> Result<(), Error> {
        let problem = &self.webs.problem;
        // Room for each web on its own, above every input. No answer has a reason to go further.
        let padded_widths = problem.webs.values().map(|web| u32::from(web.width) + u32::from(web.alignment.step));
        let ceiling = RegNumber(u32::from(Reg::VGPRS) + padded_widths.sum::<u32>());
        for (web, &first) in solution {
            let alignment @ Alignment { step, phase } = problem.webs[web].alignment;
            let fault = if first > ceiling {
                format!("is in {}, far beyond the register file", self.name(first))
            } else if !alignment.allows(first.0) {
                let rule = format!("its first register must leave {phase} when divided by {step}");
                format!("is misaligned in {}: {rule}", self.name(first))
            } else {
                continue;
            };
            let segment = problem.segments(web)[0];
            return Err(self.fault(Place { web, offset: segment.offset }, segment.interval.start, fault));
        }
        Ok(())
    }

    fn check_overlaps(&self, solution: &Solution) -> Result<(), Error> {
        let problem = &self.webs.problem;
        let mut placed = Vec::with_capacity(problem.segments.len());
        for (web, &first) in solution {
            for segment in problem.segments(web) {
                placed.push(PlacedSegment { register: first + segment.offset, interval: segment.interval, web });
            }
        }
        placed.sort_unstable();
        let overlaps = |[earlier, later]: &&[PlacedSegment; 2]| {
            earlier.register == later.register && later.interval.start < earlier.interval.end
        };
        let Some(&[earlier, later]) = placed.array_windows().find(overlaps) else { return Ok(()) };

        let register = later.register;
        let point = later.interval.start;
        let place_in = |web| Place { web, offset: register.0 - solution[web].0 };
        let other = self.describe(place_in(earlier.web), point);
        let fault = format!("and {other} are both in {} at point {}", self.name(register), point.0);
        Err(self.fault(place_in(later.web), point, fault))
    }

    fn fault(&self, place: Place, point: Point, predicate: String) -> Error {
        Error::Policy { line: self.line(place, point), fault: format!("{} {predicate}", self.describe(place, point)) }
    }

    fn name(&self, register: RegNumber) -> String {
        let prefix = match self.view.file {
            File::Vector => 'v',
            File::Accumulator => 'a',
            File::Scalar | File::Slot => 's',
        };
        format!("{prefix}{}", register.0)
    }

    fn describe(&self, place: Place, point: Point) -> String {
        let web = place.web.as_u32();
        match self.line(place, point) {
            0 => format!("web {web} (a value of the compiler's own)"),
            line => format!("web {web} (the value of line {line})"),
        }
    }

    /// The line of the variable that is at a place then, or else of the instruction for which a copy is there.
    fn line(&self, place: Place, point: Point) -> u32 {
        let is_there = |&var: &Var| self.webs.places[var.into()] == place && self.liveness.is_live_at(var, point);
        if let Some(var) = self.liveness.vars().find(is_there) {
            return self.view.line_of(var);
        }
        self.view.insts[self.view.inst_from(point)].line
    }
}
