//! Finds the results that update a source in place, for runs in which no live range is split.
//!
//! Ion takes the longest live ranges first and starts each search at another register, which scatters a sequence of
//! short ones. So where a source dies, the result takes over its register, and Ion sees the *chain* as one value that
//! is used again. That packs more closely, gives Ion a third as many values, and allows two-address encodings.

use cranelift_entity::SecondaryMap;
use wavelift_mir::{File, Function, Var};

use crate::index::{VarMap, WebId};
use crate::liveness::Liveness;
use crate::webs::Webs;

/// A longer chain would no longer fit in the gaps between tuples.
const MOST_POINTS: u32 = 256;

/// For each result, the source whose register it takes. Variables of `is_preplaced` webs are in no chain.
pub fn find(
    function: &Function,
    liveness: &Liveness,
    file: File,
    webs: &Webs,
    is_preplaced: &SecondaryMap<WebId, bool>,
) -> VarMap<Option<Var>> {
    let web_of = |var: Var| webs.places[var.into()].web;
    let mut member_counts = SecondaryMap::<WebId, u32>::with_capacity(webs.problem.webs.len());
    for var in liveness.vars().filter(|&var| !liveness.range(var).is_empty()) {
        member_counts[web_of(var)] += 1;
    }

    let mut sources = VarMap::filled(None, liveness.var_count());
    let mut starts: VarMap<u32> =
        liveness.vars().map(|var| liveness.range(var).first().map_or(0, |i| i.start.0)).collect();
    for (block, data) in &function.blocks {
        for (index, inst) in data.insts.iter().enumerate().filter(|(_, inst)| !inst.clobbers_early) {
            let Some(&result) = inst.results().iter().find_map(|arg| function.vars_of(file, arg).first()) else {
                continue;
            };
            if is_preplaced[web_of(result)] {
                continue;
            }
            let writing = liveness.points.reading(block, index).writing();
            let may_chain = |&source: &Var| {
                // A web with several members joins parameters and their arguments, which a stranger could keep apart.
                let is_alone = |var: Var| member_counts[web_of(var)] == 1 && !is_preplaced[web_of(var)];
                let is_short = liveness.range(result)[0].end.0 - starts[source] <= MOST_POINTS;
                let is_related = web_of(source) == web_of(result) || is_alone(source) && is_alone(result) && is_short;
                is_related && liveness.dies_before(source, writing)
            };
            let singles = inst.sources().iter().filter_map(|arg| match function.vars_of(file, arg) {
                &[source] => Some(source),
                _ => None,
            });
            sources[result] = singles.into_iter().find(may_chain);
            if let Some(source) = sources[result] {
                starts[result] = starts[source];
            }
        }
    }
    sources
}
