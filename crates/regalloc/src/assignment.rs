//! Where each variable of a function lives.

use wavelift_mir::{File, Function, Var};

use crate::liveness::Liveness;
use crate::webs::{self, Webs};
use crate::{Error, Request, number_in, slots};

/// The webs of one file, with a first register or slot for each.
pub struct Placed {
    file: File,
    pub liveness: Liveness,
    pub webs: Webs,
    pub firsts: Vec<u32>,
    /// The highest number that a web, an input or an output takes, plus one.
    pub count: u32,
}

impl Placed {
    fn new(function: &Function, file: File, liveness: Liveness, webs: Webs, firsts: Vec<u32>) -> Self {
        let boundary = function.inputs.iter().chain(&function.outputs).filter_map(|&reg| number_in(file, reg));
        let count = boundary.map(|number| number + 1).fold(webs.problem.extent(&firsts), u32::max);
        Self { file, liveness, webs, firsts, count }
    }

    /// Asks the policy, whose answer may be beyond the budget.
    pub fn in_registers(function: &Function, liveness: Liveness, request: &Request) -> Result<Self, Error> {
        let mut webs = webs::build(function, &liveness, request.file, request.processor);
        webs.problem.budget = request.budget;
        let firsts = request.strategy.policy.solve(function, &liveness, &webs, request)?;
        Ok(Self::new(function, request.file, liveness, webs, firsts))
    }

    fn in_slots(function: &Function, request: &Request) -> Self {
        let liveness = Liveness::new(function, File::Slot);
        let webs = webs::build(function, &liveness, File::Slot, request.processor);
        let mut firsts = slots::solve(&webs.problem);
        if request.agprs > 0 {
            slots::put_busiest_first(function, &webs, &mut firsts);
        }
        Self::new(function, File::Slot, liveness, webs, firsts)
    }

    #[inline]
    pub fn number(&self, node: usize) -> u32 {
        let place = self.webs.places[node];
        self.firsts[place.web as usize] + place.column
    }

    /// Each variable that is defined, with its number.
    pub fn vars(&self) -> impl Iterator<Item = (Var, u32)> {
        let defined = (0..self.liveness.var_count()).filter(|&index| !self.liveness.ranges(index).is_empty());
        defined.map(|index| (Var::new(self.file, index), self.number(index)))
    }
}

pub struct Assignment {
    pub registers: Placed,
    pub slots: Option<Placed>,
}

impl Assignment {
    pub fn new(function: &Function, registers: Placed, request: &Request) -> Self {
        Self { registers, slots: (function.var_count(File::Slot) > 0).then(|| Placed::in_slots(function, request)) }
    }

    /// For code that spills, a register and a slot that no variable has.
    pub fn spares(&self) -> Option<(u32, u32)> {
        self.slots.as_ref().map(|slots| (self.registers.count, slots.count))
    }
}
