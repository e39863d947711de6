//! The rules that make an instruction's ties, fixed operands and clobbers possible to meet.

use wavelift_isa::{Processor, Reg, RegRange};

use super::fault::{Checked, ensure};
use super::scope::{Stage, file_of};
use crate::fixed::FixedRegisters;
use crate::function::Function;
use crate::inst::Inst;
use crate::operand::Arg;
use crate::register::{Class, Var};

/// A source that is fixed to some registers.
#[derive(Clone, Copy, PartialEq)]
struct FixedSource<'a> {
    range: RegRange,
    vars: &'a [Var],
}

pub fn check(function: &Function, inst: &Inst, stage: Stage, processor: &Processor) -> Checked {
    if inst.is_tied {
        check_tie(function, inst)?;
    }
    match function.fixed_registers(inst) {
        Some(fixed) => check_fixed(function, inst, fixed, stage, processor),
        None => Ok(()),
    }
}

fn check_tie(function: &Function, inst: &Inst) -> Checked {
    let result = &inst.args[0];
    let source = &inst.args[Inst::TIED];
    let is_alike = match function.vars(result) {
        [] => matches!(result, Arg::Reg(_)) && result == source,
        vars => {
            let source_vars = function.vars(source);
            vars.len() == source_vars.len() && function.common_class(vars) == function.common_class(source_vars)
        }
    };
    ensure!(inst.result_count == 1 && is_alike, "a tied source must be like the one result");
    ensure!(!inst.clobbers_early, "a tied result cannot be an early clobber");
    ensure!(!inst.names_fixed_registers(), "an instruction with a tied result can have no fixed registers");
    Ok(())
}

fn check_fixed(
    function: &Function,
    inst: &Inst,
    fixed: &FixedRegisters,
    stage: Stage,
    processor: &Processor,
) -> Checked {
    let mut written = fixed.clobbers.clone();
    let mut sources: Vec<FixedSource> = Vec::new();
    // Results come first, so `written` is complete when the first source is met.
    for (index, arg) in inst.args.iter().enumerate() {
        let Some(first) = fixed.operands[index] else { continue };
        let vars = function.vars(arg);
        if vars.is_empty() {
            let is_met = *arg == Arg::Reg(first) && file_of(first).is_some_and(|file| stage.has_allocated(file));
            ensure!(is_met, "operand {index} is not in {first}");
            continue;
        }
        let range = allocatable_range(function.vreg_of(vars[0]).class, first.tuple(vars.len() as u8), processor)?;
        let is_written = written.iter().any(|other| other.overlaps(range));
        if index < inst.result_count.into() {
            ensure!(!is_written, "{range} is written twice");
            written.push(range);
        } else {
            let source = FixedSource { range, vars };
            let agrees = |other: &FixedSource| *other == source || !other.range.overlaps(range);
            ensure!(sources.iter().all(agrees), "{range} must hold two sources");
            ensure!(!(inst.clobbers_early && is_written), "{range} is a source, and an early clobber");
            sources.push(source);
        }
    }
    Ok(())
}

/// Gives the range back if the allocator could give it to a register of this class.
fn allocatable_range(class: Class, range: RegRange, processor: &Processor) -> Checked<RegRange> {
    let first = range.first;
    let (number, file_size) = match class {
        Class::Sgpr => (first.as_sgpr(), processor.addressable_sgprs),
        Class::Agpr => (first.as_agpr(), Reg::AGPRS),
        _ => (first.as_vgpr(), Reg::VGPRS),
    };
    let Some(number) = number else { return Err(format!("{first} is not of the operand's class")) };
    ensure!(number + u16::from(range.dwords) <= file_size, "{range} goes past the last register");
    ensure!(number % u16::from(processor.tuple_alignment(range)) == 0, "{range} is misaligned");
    Ok(range)
}
