//! Asks a custom spiller for a victim, and checks its answer.

use wavelift_mir::Var;

use crate::error::Error;
use crate::hooks::{Candidate, Eviction, Spiller};
use crate::points::Point;
use crate::view::View;

pub struct CustomSpiller<'a> {
    pub spiller: &'a Spiller,
    pub view: View<'a>,
}

impl CustomSpiller<'_> {
    /// Room is needed at `point`.
    pub fn choose(&self, point: Point, candidates: &[Candidate]) -> Result<Var, Error> {
        let Spiller(choose) = self.spiller;
        let inst = self.view.inst_from(point);
        let index = choose(&Eviction { view: &self.view, inst, candidates });
        let Some(victim) = candidates.get(index) else {
            let fault = format!("the spiller chose candidate {index}, but the last is {}", candidates.len() - 1);
            return Err(Error::Policy { line: self.view.insts[inst].line, fault });
        };
        Ok(victim.var)
    }
}
