//! Checks the invariants of the low IR that later passes rely on.
//!
//! With no replacements pending and blocks numbered so that dominators come first:
//! - every value is defined once, and its definition dominates its uses;
//! - an edge has an argument of the right kind for each parameter;
//! - once variance is known, no result has less than its arguments give it, and only the result of an
//!   `Op::PerLane` leaves a divergent loop.

use cranelift_entity::{EntityRef, SecondaryMap};
use wavelift_cfg::{Dominators, Graph, Structure};

use super::{Block, Function, Value};

/// With a `structure`, variance must be known.
pub fn verify(function: &Function, structure: Option<&Structure>) -> Result<(), String> {
    let has_variance = structure.is_some();
    let dominators = Dominators::new(&function.predecessors());
    let mut homes = SecondaryMap::<Value, Option<Block>>::new();
    for (block, data) in &function.blocks {
        let check_use = |homes: &SecondaryMap<Value, Option<Block>>, &value: &Value| {
            let is_available = homes[value].is_some_and(|home| dominators.dominates(home, block));
            let is_stale = homes[value].zip(structure).is_some_and(|(home, structure)| {
                !function.is_lane_copy(value) && function.leaves_divergent_loop(structure, home, block)
            });
            if is_stale {
                Err(format!("value {} is used in {block}, after lanes left its loop", value.index()))
            } else if is_available || function.as_constant(value).is_some() {
                Ok(())
            } else {
                Err(format!("value {} is not available in {block}", value.index()))
            }
        };
        let define = |homes: &mut SecondaryMap<Value, Option<Block>>, value: Value| match homes[value].replace(block) {
            None => Ok(()),
            Some(_) => Err(format!("value {} is defined twice", value.index())),
        };
        data.params.iter().try_for_each(|&param| define(&mut homes, param))?;
        for &inst in &data.insts {
            function.args(inst).iter().try_for_each(|arg| check_use(&homes, arg))?;
            function.insts[inst].results().try_for_each(|result| define(&mut homes, result))?;
            let least = function.variance_from_args(inst);
            if let Some(result) =
                function.insts[inst].results().find(|&result| has_variance && function.facts(result).variance < least)
            {
                return Err(format!("value {} varies more than is recorded", result.index()));
            }
        }
        data.terminator.operands().iter().try_for_each(|operand| check_use(&homes, operand))?;
        for edge in data.terminator.edges() {
            edge.args.iter().try_for_each(|arg| check_use(&homes, arg))?;
            let kinds =
                |values: &[Value]| values.iter().map(|&value| function.facts(value).is_boolean).collect::<Vec<_>>();
            if kinds(&edge.args) != kinds(&function.blocks[edge.to].params) {
                return Err(format!("the arguments from {block} do not match the parameters of {}", edge.to));
            }
        }
    }
    Ok(())
}
