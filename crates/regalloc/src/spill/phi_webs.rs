//! Phi webs: the block parameters that carry one value round a loop and out of it.
//!
//! The members of a web are best spilled together, or each edge between them would store some values and reload others.

use wavelift_mir::Var;

use crate::index::VarMap;
use crate::liveness::Liveness;

/// A larger web would spill too much at once.
const MOST_MEMBERS: usize = 8;

pub struct PhiWebs {
    /// Each web is a circular list.
    next: VarMap<Var>,
}

impl PhiWebs {
    /// Each variable starts in a web of its own.
    pub fn new(liveness: &Liveness) -> Self {
        Self { next: liveness.vars().collect() }
    }

    /// The variable, and then the rest of its web.
    pub fn members(&self, var: Var) -> impl Iterator<Item = Var> {
        std::iter::successors(Some(var), move |&member| Some(self.next[member]).filter(|&next| next != var))
    }

    /// Merges the webs of two parameters, unless the result would be too large or have two parameters of one block.
    pub fn merge(&mut self, one: Var, other: Var, liveness: &Liveness) {
        if self.members(one).count() + self.members(other).count() > MOST_MEMBERS {
            return;
        }
        let shares_a_block =
            self.members(one).any(|a| self.members(other).any(|b| liveness.definition(a) == liveness.definition(b)));
        if !shares_a_block {
            // Exchanging a link of each splices two circular lists into one.
            let after_one = self.next[one];
            self.next[one] = self.next[other];
            self.next[other] = after_one;
        }
    }
}
