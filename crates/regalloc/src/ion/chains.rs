//! Finds the results that take over the register of a value that has died, for runs in which nothing is split.
//!
//! Ion takes the longest live ranges first and starts each search at another register, which scatters a sequence of
//! short ones. So such a sequence within a block is made a *chain*, which Ion sees as one value that is used again.
//! That packs more closely, gives Ion far fewer values, and allows two-address encodings.
//!
//! Ensures that the links of a chain are never live together, and that no variable of a preplaced web is in one.

use cranelift_entity::SecondaryMap;
use wavelift_mir::{File, Function, Inst, Var};

use crate::index::{VarMap, WebId};
use crate::liveness::Liveness;
use crate::points::Point;
use crate::webs::Webs;

pub struct Chains {
    /// For each result that continues a chain, the variable whose register it takes.
    pub predecessors: VarMap<Option<Var>>,
    /// Whether some result takes the variable's register in this way.
    pub is_continued: VarMap<bool>,
}

struct Chainer<'a> {
    function: &'a Function,
    liveness: &'a Liveness,
    file: File,
    webs: &'a Webs,
    is_preplaced: &'a SecondaryMap<WebId, bool>,
    member_counts: SecondaryMap<WebId, u32>,
    /// The ends of chains that have died in the block at hand, the latest last.
    dead: Vec<Var>,
    chains: Chains,
}

pub fn find(
    function: &Function,
    liveness: &Liveness,
    file: File,
    webs: &Webs,
    is_preplaced: &SecondaryMap<WebId, bool>,
) -> Chains {
    let mut member_counts = SecondaryMap::with_capacity(webs.problem.webs.len());
    for var in liveness.vars().filter(|&var| !liveness.range(var).is_empty()) {
        member_counts[webs.places[var.into()].web] += 1;
    }
    let var_count = liveness.var_count();
    let chains =
        Chains { predecessors: VarMap::filled(None, var_count), is_continued: VarMap::filled(false, var_count) };
    let mut chainer = Chainer { function, liveness, file, webs, is_preplaced, member_counts, dead: Vec::new(), chains };
    for (block, data) in &function.blocks {
        chainer.dead.clear();
        for (index, inst) in data.insts.iter().enumerate() {
            chainer.visit(inst, liveness.points.reading(block, index).writing());
        }
    }
    chainer.chains
}

impl Chainer<'_> {
    #[inline]
    fn visit(&mut self, inst: &Inst, writing: Point) {
        let Self { function, liveness, file, .. } = *self;
        let earlier_count = self.dead.len();
        for arg in inst.sources() {
            if let &[source] = function.vars_of(file, arg)
                && !self.is_preplaced[self.web(source)]
                && liveness.dies_before(source, writing)
                && !self.dead[earlier_count..].contains(&source)
            {
                self.dead.push(source);
            }
        }
        for &result in inst.results().iter().flat_map(|arg| function.vars_of(file, arg)) {
            // A result that is written to a fixed register becomes a value of its own in Ion.
            let may_follow = !inst.clobbers_early && !inst.names_fixed_registers();
            let position = if may_follow { self.choose(result, earlier_count) } else { None };
            if let Some(position) = position {
                let predecessor = self.dead.remove(position);
                self.chains.predecessors[result] = Some(predecessor);
                self.chains.is_continued[predecessor] = true;
            } else if !self.dead.is_empty() {
                // The result needs a register all the same, so one chain must not be kept waiting past this point.
                self.dead.remove(0);
            }
        }
        // A chain that waited here would have to avoid the clobbers.
        if inst.names_fixed_registers() {
            self.dead.clear();
        }
    }

    /// The position among the dead of the variable that a result should follow. Its own sources are from `own` on.
    #[inline]
    fn choose(&self, result: Var, own: usize) -> Option<usize> {
        let web = self.web(result);
        let own = own.min(self.dead.len());
        if self.is_preplaced[web] {
            return None;
        } else if let Some(offset) = self.dead[own..].iter().position(|&source| self.web(source) == web) {
            return Some(own + offset);
        }
        // A web with several members joins parameters and their arguments, which a stranger could keep apart.
        let is_alone = |var: Var| self.member_counts[self.web(var)] == 1;
        self.dead.iter().rposition(|&dead| is_alone(result) && is_alone(dead))
    }

    #[inline]
    fn web(&self, var: Var) -> WebId {
        self.webs.places[var.into()].web
    }
}
