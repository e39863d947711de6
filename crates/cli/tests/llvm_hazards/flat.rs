//! Decides what LLVM is told of `flat_*` accesses, and excuses the one wait that it adds for them without need.

use std::ptr;

use crate::counts::Counts;
use crate::findings::{Finding, Wanted, run_passes};
use crate::listing::Function;
use crate::mir::Flat;
use crate::rdna;
use crate::tools::Processor;

/// Everything that LLVM finds missing from the functions, and that is not excused.
pub fn find(functions: &[Function], processor: Processor) -> Vec<Finding<'_>> {
    let functions: Vec<_> = functions.iter().collect();
    if processor.is_before_gfx9() {
        // Global memory is reached by `flat_*` too, and the assembly does not say which accesses those are.
        // So a missing `lgkmcnt` after a generic access goes unseen on these processors.
        return run_passes(&functions, processor, Flat::Global);
    }
    let all = run_passes(&functions, processor, Flat::Generic);
    if processor.is_rdna() {
        // Here a flat access stays in order on each counter.
        return all.into_iter().filter(|finding| !rdna::is_excused(finding)).collect();
    }
    let (excused, mut findings): (Vec<_>, Vec<_>) = all.into_iter().partition(is_excused);

    // The `vmcnt(0)` that LLVM put there hides later faults, so those functions are checked again. A count that is
    // too high whatever the flat accesses do shows then too.
    let mut again: Vec<_> = excused.iter().map(|finding| finding.function).collect();
    again.dedup_by(|a, b| ptr::eq(*a, *b));
    findings.extend(run_passes(&again, processor, Flat::Global));
    findings
}

/// While a generic access may be in flight, LLVM turns every `vmcnt(N)` into `vmcnt(0)`, as that access may finish
/// before earlier ones. But if the last N + 1 accesses are not flat, they finish in order, so `vmcnt(N)` proves that
/// the first of them is done, and all before it, whenever the flat one finishes.
fn is_excused(finding: &Finding) -> bool {
    let Finding { function, index, wanted } = finding;
    let Wanted::Wait(wanted) = *wanted else { return false };
    let Some(ours) = function.instructions.get(*index).and_then(Counts::of) else { return false };

    let last_label = function.labels.values().copied().filter(|place| place <= index).max().unwrap_or(0);
    let earlier = function.instructions[last_label..*index].iter().rev().map(|instruction| &instruction.opcode);
    let in_order = earlier.take_while(|opcode| !opcode.starts_with("FLAT_")).filter(|opcode| is_vector_access(opcode));
    wanted == Counts { vm: 0, ..ours } && in_order.count() > ours.vm
}

fn is_vector_access(opcode: &str) -> bool {
    let mut words = opcode.split('_');
    matches!(words.next(), Some("BUFFER" | "GLOBAL" | "SCRATCH"))
        && matches!(words.next(), Some("LOAD" | "STORE" | "ATOMIC"))
}
