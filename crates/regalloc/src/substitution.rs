//! Decides which policy and spill heuristic a function gets. They are those that were asked for, unless those cannot
//! take it.

use wavelift_mir::{Function, Inst};

use crate::ion;
use crate::lane_reads::LaneReads;
use crate::liveness::Liveness;
use crate::policy::Policy;
use crate::record::Substitution;
use crate::request::{Request, SpillHeuristic, Strategy};

/// Gives a reason if the strategy is not that of the request.
pub fn choose_strategy(function: &Function, request: &Request) -> (Strategy, Option<Substitution>) {
    let mut strategy = request.strategy.clone();
    let mut substitution = None;
    let spills_by_ion = strategy.spill == SpillHeuristic::Ion;
    if has_fixed_registers(function) {
        substitution = (!strategy.policy.is_ion()).then_some(Substitution::FixedRegisters);
        strategy.policy = Policy::ION;
    } else if function.var_count(request.file) > ion::MOST_VARS && (strategy.policy.is_ion() || spills_by_ion) {
        let strategy = Strategy { policy: Policy::BEST_FIT, spill: SpillHeuristic::Furthest, ..strategy };
        return (strategy, Some(Substitution::TooManyValues));
    } else if spills_by_ion && !strategy.policy.is_ion() {
        substitution = Some(Substitution::SpillsByIon);
        strategy.policy = Policy::ION;
    }
    if spills_by_ion && !LaneReads::new(function, &Liveness::new(function, request.file), request.file).is_empty() {
        substitution = Some(Substitution::LaneReads);
        strategy.spill = SpillHeuristic::Furthest;
    }
    (strategy, substitution)
}

fn has_fixed_registers(function: &Function) -> bool {
    function.may_have_fixed_registers()
        && function.blocks.values().flat_map(|data| &data.insts).any(Inst::names_fixed_registers)
}
