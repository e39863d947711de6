//! Decides which policy and spill heuristic a function gets. They are those that were asked for, unless those cannot
//! take it.

use wavelift_mir::{File, Function, Inst, Op};

use crate::ion;
use crate::lane_reads::LaneReads;
use crate::liveness::Liveness;
use crate::policy::Policy;
use crate::record::Substitution;
use crate::request::{Request, SpillHeuristic, Strategy};

/// Gives a reason if the strategy is not that of the request.
pub fn choose_strategy(function: &Function, request: &Request) -> (Strategy, Option<Substitution>) {
    choose_within(ion::MOST_VARS, function, request)
}

/// regalloc2 can take a function with `most_vars` variables.
fn choose_within(most_vars: usize, function: &Function, request: &Request) -> (Strategy, Option<Substitution>) {
    let mut strategy = request.strategy.clone();
    let mut substitution = None;
    if strategy.spill == SpillHeuristic::Ion && has_lane_reads(function, request.file) {
        substitution = Some(Substitution::LaneReads);
        strategy.spill = SpillHeuristic::Furthest;
    }
    let spills_by_ion = strategy.spill == SpillHeuristic::Ion;
    if has_fixed_registers(function) {
        substitution = (!strategy.policy.is_ion()).then_some(Substitution::FixedRegisters).or(substitution);
        strategy.policy = Policy::ION;
    } else if function.var_count(request.file) > most_vars && (strategy.policy.is_ion() || spills_by_ion) {
        let strategy = Strategy { policy: Policy::BEST_FIT, spill: SpillHeuristic::Furthest, ..strategy };
        return (strategy, Some(Substitution::TooManyValues));
    } else if spills_by_ion && !strategy.policy.is_ion() {
        substitution = Some(Substitution::SpillsByIon);
        strategy.policy = Policy::ION;
    }
    (strategy, substitution)
}

fn has_lane_reads(function: &Function, file: File) -> bool {
    let mut insts = function.blocks.values().flat_map(|data| &data.insts);
    let has_whole_wave_code = file == File::Vector && insts.any(|inst| inst.op == Op::EnterWholeWave);
    has_whole_wave_code || !LaneReads::new(function, &Liveness::new(function, file), file).is_empty()
}

fn has_fixed_registers(function: &Function) -> bool {
    function.may_have_fixed_registers()
        && function.blocks.values().flat_map(|data| &data.insts).any(Inst::names_fixed_registers)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The real limit takes gigabytes to reach.
    #[test]
    fn too_many_values_go_to_best_fit() {
        let mut function = Function::default();
        function.new_pair(File::Vector);
        let choose = |most_vars, policy: &str, spill| {
            let asked = Strategy { policy: Policy::named(policy).unwrap(), spill, ..Strategy::default() };
            let (strategy, substitution) = choose_within(most_vars, &function, &Request::for_test(&asked));
            (strategy.policy.name(), strategy.spill, substitution)
        };
        let substituted = ("best-fit", SpillHeuristic::Furthest, Some(Substitution::TooManyValues));
        assert_eq!(choose(1, "ion", SpillHeuristic::Furthest), substituted);
        assert_eq!(choose(1, "first-fit", SpillHeuristic::Ion), substituted);
        assert_eq!(choose(1, "first-fit", SpillHeuristic::Rarest), ("first-fit", SpillHeuristic::Rarest, None));
        assert_eq!(choose(2, "ion", SpillHeuristic::Furthest), ("ion", SpillHeuristic::Furthest, None));
    }
}
