//! Checks a custom policy's answer in the terms of its problem, so that a fault names webs and input lines.
//!
//! An answer that passes is safe to rewrite. The independent checker still runs on the result.

use wavelift_isa::Reg;
use wavelift_mir::{File, Function, Var};

use crate::Error;
use crate::liveness::{Liveness, Point};
use crate::webs::Webs;

pub struct Answer<'a> {
    pub function: &'a Function,
    pub liveness: &'a Liveness,
    pub webs: &'a Webs,
    pub file: File,
    pub firsts: &'a [u32],
}

/// A register of a web at one point.
#[derive(Clone, Copy)]
struct Spot {
    web: usize,
    column: u32,
    point: Point,
}

impl Answer<'_> {
    pub fn check(&self) -> Result<(), Error> {
        let problem = &self.webs.problem;
        if self.firsts.len() != problem.webs.len() {
            let fault = format!("it gave {} registers for {} webs", self.firsts.len(), problem.webs.len());
            return Err(Error::Policy { line: 0, fault });
        }
        // Room for each web on its own, above every input. No answer has a reason to go further.
        let ceiling = problem
            .webs
            .iter()
            .fold(u32::from(Reg::VGPRS), |sum, web| sum + u32::from(web.width) + u32::from(web.alignment.step));
        let mut stays = Vec::with_capacity(problem.pieces.len());
        for (index, (web, &first)) in problem.webs.iter().zip(self.firsts).enumerate() {
            let pieces = problem.pieces(index);
            let start = Spot { web: index, column: pieces[0].column, point: pieces[0].range.start };
            if first > ceiling {
                return Err(self.fault(start, format!("is in {}, far beyond the register file", self.name(first))));
            } else if !web.alignment.allows(first) {
                let (step, phase) = (web.alignment.step, web.alignment.phase);
                let rule = format!("its first register must leave {phase} when divided by {step}");
                return Err(self.fault(start, format!("is misaligned in {}: {rule}", self.name(first))));
            }
            stays.extend(pieces.iter().map(|piece| (first + piece.column, piece.range.start, piece.range.end, index)));
        }
        stays.sort_unstable();
        let clash = stays.array_windows().find(|[earlier, later]| earlier.0 == later.0 && later.1 < earlier.2);
        let Some(&[(register, .., earlier), (_, point, _, later)]) = clash else { return Ok(()) };
        let [earlier, later] = [earlier, later].map(|web| Spot { web, column: register - self.firsts[web], point });
        let (other, register) = (self.describe(earlier), self.name(register));
        Err(self.fault(later, format!("and {other} are both in {register} at point {point}")))
    }

    fn fault(&self, spot: Spot, what: String) -> Error {
        Error::Policy { line: self.line(spot), fault: format!("{} {what}", self.describe(spot)) }
    }

    fn name(&self, register: u32) -> String {
        format!("{}{register}", if self.file == File::Vector { 'v' } else { 's' })
    }

    fn describe(&self, spot: Spot) -> String {
        match self.line(spot) {
            0 => format!("web {} (a value of the compiler's own)", spot.web),
            line => format!("web {} (the value of line {line})", spot.web),
        }
    }

    /// The line of the variable that is there, or else of the instruction for which a copy is.
    fn line(&self, Spot { web, column, point }: Spot) -> u32 {
        let is_there = |&var: &usize| {
            let place = self.webs.places[var];
            (place.web as usize, place.column) == (web, column)
                && self.liveness.ranges(var).iter().any(|range| range.contains(point))
        };
        let own =
            (0..self.liveness.var_count()).find(is_there).map(|var| self.function.line_of(Var::new(self.file, var)));
        own.filter(|&line| line > 0).unwrap_or_else(|| {
            let block = self.liveness.block_at(point);
            let index = (point - self.liveness.block_start(block)).checked_sub(1).filter(|_| own.is_none());
            index
                .and_then(|index| self.function.blocks[block].insts.get(index as usize / 2))
                .map_or(0, |inst| inst.line)
        })
    }
}
