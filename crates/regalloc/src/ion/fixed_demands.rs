//! Sums up what a function's fixed operands and clobbers ask of one register file, before any value is placed.
//!
//! Ensures that each fixed operand, and each clobber that the function's own code writes, lies within the budget.

use std::collections::BTreeSet;

use wavelift_mir::{File, Function, Op};

use crate::error::Error;
use crate::fixed::{clobbers, fixed_operands};
use crate::index::RegNumber;
use crate::liveness::Liveness;
use crate::request::Request;
use crate::transfers;

/// A function with so many instructions for each fixed operand may copy them all.
const INSTS_PER_COPY: usize = 32;

#[derive(Clone, Copy)]
pub struct FixedDemands {
    /// Whether any instruction has a fixed operand or a clobber in this file.
    pub exist: bool,
    /// False if they are so many that Ion must be free to split live ranges round them.
    pub allow_whole_ranges: bool,
    /// The highest input, output, fixed operand or clobber, plus one.
    pub extent: u32,
    /// The fewest registers among which each instruction's clobbers leave room for the values that outlive it.
    pub extent_across_clobbers: u32,
}

impl FixedDemands {
    pub fn of(function: &Function, liveness: &Liveness, request: &Request) -> Result<Self, Error> {
        let file = request.file;
        let of_transfers = transfers::extent(function, file);
        Ok(match highest_fixed_register(function, request)? {
            None => Self { exist: false, allow_whole_ranges: true, extent: of_transfers, extent_across_clobbers: 0 },
            Some(highest) => Self {
                exist: true,
                allow_whole_ranges: has_only_rare_calls(function, file),
                extent: highest.extent(1).max(of_transfers),
                extent_across_clobbers: extent_across_clobbers(function, liveness, file),
            },
        })
    }
}

/// Ion honours a fixed register even if it was not offered, so the budget is checked here.
fn highest_fixed_register(function: &Function, request: &Request) -> Result<Option<RegNumber>, Error> {
    let mut highest = None;
    let insts = function.blocks.values().filter(|_| function.may_have_fixed_registers()).flat_map(|data| &data.insts);
    for inst in insts {
        // What a callee may overwrite is no register of its caller's, so it counts only as the lowest.
        let is_written = inst.writes_clobbers();
        let clobbered =
            clobbers(function, inst, request.file).map(|number| if is_written { number } else { RegNumber::FIRST });
        for number in fixed_operands(function, inst, 0..inst.args.len(), request.file).chain(clobbered) {
            if number.0 >= request.budget {
                return Err(Error::FixedBeyondBudget { line: inst.line, register: number.in_file(request.file) });
            }
            highest = highest.max(Some(number));
        }
    }
    Ok(highest)
}

fn extent_across_clobbers(function: &Function, liveness: &Liveness, file: File) -> u32 {
    let mut extent = 0;
    for (block, data) in &function.blocks {
        for (index, inst) in data.insts.iter().enumerate().filter(|(_, inst)| inst.names_fixed_registers()) {
            let results: usize = inst.results().iter().map(|result| function.vars_of(file, result).len()).sum();
            let mut needed = liveness.pressure_at(liveness.points.reading(block, index).writing()) - results as u32;
            // Each clobber below the highest survivor pushes that one register up.
            for RegNumber(clobbered) in BTreeSet::from_iter(clobbers(function, inst, file)) {
                needed += u32::from(clobbered < needed);
            }
            extent = extent.max(needed);
        }
    }
    extent
}

/// Whether only calls name fixed registers, and a copy for each of their operands would add little to the code.
fn has_only_rare_calls(function: &Function, file: File) -> bool {
    let insts = || function.blocks.values().flat_map(|data| &data.insts);
    let mut copies = 0;
    for inst in insts().filter(|inst| inst.names_fixed_registers()) {
        if inst.op != Op::Call {
            return false;
        }
        copies += 1 + fixed_operands(function, inst, 0..inst.args.len(), file).count();
    }
    copies * INSTS_PER_COPY <= insts().count()
}
