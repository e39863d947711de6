//! Records what a loop's exit test tells of its counter: the bits that stay zero, and that its step does not wrap.
//!
//! Addresses then need no 64-bit arithmetic, and products no 32-bit multiplier. Assumes structured control flow and no
//! pending replacements, and changes only what is known of values.

use wavelift_cfg::Structure;
use wavelift_lir::{Block, Def, Facts, Function, Relation, Sign};

use crate::loops::counter::CountedExit;

pub fn bound_counters(function: &mut Function, structure: &Structure) {
    // The last block of the outermost loop whose counter was bounded.
    let mut refined_until = None;
    for block in function.blocks.keys() {
        if structure.is_header(block) && bound_counter(function, structure, block) {
            refined_until = refined_until.max(Some(structure.latch(block)));
        }
        if Some(block) <= refined_until {
            for index in 0..function.blocks[block].insts.len() {
                function.refine_facts(function.blocks[block].insts[index]);
            }
        }
    }
}

/// Tells whether any bits were found.
fn bound_counter(function: &mut Function, structure: &Structure, header: Block) -> bool {
    let Some(exit) = CountedExit::find(function, structure, header).filter(|exit| exit.step > 0) else { return false };
    let (&[param], &[start], &[next]) = (&exit.counter.params[..], &exit.counter.start[..], &exit.counter.next[..])
    else {
        return false;
    };
    let sign = exit.relation.sign();
    let step = exit.step.unsigned_abs();
    let start_facts = function.facts(start);
    let highest_start = u64::from(start_facts.max());
    let highest_bound = u64::from(function.facts(exit.bound[0]).max());
    let limit = if sign == Sign::Signed { i32::MAX as u64 } else { u32::MAX.into() };

    // The highest value with which the test lets the loop go on. A negative bound lets none.
    let highest_tested = match (exit.relation, function.as_constant(start), function.as_constant(exit.bound[0])) {
        (Relation::Less(_), ..) => highest_bound.min(limit).saturating_sub(1),
        (Relation::AtMost(_), ..) => highest_bound.min(limit),
        (Relation::Unequal, Some(start), Some(bound)) if start < bound && u64::from(bound - start) % step == 0 => {
            highest_bound - step
        }
        _ => return false,
    };
    let highest = highest_start.max(if exit.tests_next { highest_tested } else { highest_tested + step });
    let Def::Result(increment) = function.values[next].def else { return false };
    let no_wrap = &mut function.insts[increment].no_wrap;
    if highest + step <= limit {
        no_wrap.unsigned = true;
        no_wrap.signed |= sign == Sign::Signed;
    } else if highest > limit || sign == Sign::Signed && !no_wrap.signed {
        return false;
    }
    let trailing_zeros = start_facts.trailing_zeros().min(step.trailing_zeros());
    function.strengthen_facts(param, Facts::at_most(highest, trailing_zeros, 32));
    true
}
