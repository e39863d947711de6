//! Turns the allocator's failures into errors for the user.
//!
//! Ensures that where the user's own limits are too low, the error has the next limits to try.

use wavelift_abi::{Calls, Inputs};
use wavelift_ir::Position;
use wavelift_mir::File;
use wavelift_regalloc::{self as regalloc, Request};

use crate::error::{Error, ErrorKind};
use crate::job::Job;
use crate::limits::Limits;

/// The least budget is sought one register at a time, from at most this far below what a failed attempt needed.
const SEARCH_WIDTH: u32 = 4;

/// `shortage` is for a budget that is too small, but does not yet say by how much.
pub fn allocation_error(job: &Job, request: &Request, error: regalloc::Error, shortage: Shortage) -> Error {
    match error {
        regalloc::Error::BudgetTooSmall { needed } => {
            Shortage { needed: needed + shortage.reserved, ..shortage }.error(job)
        }
        // The convention names it, and not the input.
        regalloc::Error::FixedBeyondBudget { register, .. } if job.usage.calls != Calls::None => {
            let number = register.as_vgpr().or(register.as_sgpr()).unwrap_or(0);
            Shortage { needed: u32::from(number) + 1 + shortage.reserved, ..shortage }.error(job)
        }
        regalloc::Error::FixedBeyondBudget { line, register } => {
            let budget = shortage.budget;
            let line = regalloc::record::input_line(request.earlier_record, line);
            on_line(job.limit_error(format_args!("names {register}, which is beyond its budget of {budget}")), line)
        }
        regalloc::Error::TooLarge => job.limit_error("has more values than regalloc2 can number"),
        regalloc::Error::Policy { line, fault } => policy_error(job, line, &fault),
        regalloc::Error::Internal(fault) => job.internal_error(fault),
    }
}

/// Moves an error from the function's line to this one, unless that is 0.
fn on_line(error: Error, line: u32) -> Error {
    if line == 0 { error } else { Error { position: Position { line, column: 1 }, ..error } }
}

fn policy_error(job: &Job, line: u32, fault: &str) -> Error {
    let message = format!("the allocation policy is wrong in function '{}': {fault}", job.name());
    on_line(Error::new(ErrorKind::Policy, job.position, message), line)
}

/// A register file whose budget is too small, even with everything spilled.
pub struct Shortage {
    pub file: File,
    pub inputs: Inputs,
    /// The reserved registers included.
    pub needed: u32,
    pub reserved: u32,
    pub budget: u32,
}

impl Shortage {
    pub fn error(&self, job: &Job) -> Error {
        let Self { needed, reserved, budget, .. } = *self;
        let registers = match self.file {
            File::Vector => "VGPRs",
            File::Accumulator => "AGPRs",
            File::Scalar | File::Slot => "SGPRs",
        };
        let cause = match job.options.strategy.policy {
            _ if reserved > 0 && self.file == File::Vector && job.attempt.plan.inactive_lane_vgprs > 0 => {
                format!(" ({reserved} of them for whole-wave code or spilled SGPRs)")
            }
            _ if reserved > 0 => format!(" ({reserved} of them for spilled SGPRs)"),
            regalloc::Policy::Custom(_) => " with this policy".to_owned(),
            regalloc::Policy::Builtin(_) => String::new(),
        };
        let error =
            job.limit_error(format_args!("needs at least {needed} {registers}{cause}, but its budget is {budget}"));
        Error { eased_limits: self.eased_limits(job), ..error }
    }

    /// The next limits to try in the search for the least that work, if it is the user's limits that bind.
    fn eased_limits(&self, job: &Job) -> Option<Limits> {
        let limits = job.options.limits;
        let ease = |file: File, step: u32| {
            let rule = limits.rule(job.context.interface, job.context.target, job.needs(self.inputs), file);
            limits.eased(rule, file, step as u16)
        };
        if self.file == File::Scalar && self.reserved > 0 {
            // With more of either file, the SGPRs may no longer need scratch.
            return ease(File::Scalar, 1).or_else(|| ease(File::Vector, 1));
        }
        let step = self.needed.saturating_sub(self.budget + SEARCH_WIDTH).clamp(1, 256);
        // With more SGPRs, fewer VGPRs are reserved for their spills.
        let file = if self.file == File::Scalar { File::Scalar } else { File::Vector };
        ease(file, step).or_else(|| ease(File::Scalar, 1).filter(|_| self.reserved > 0))
    }
}
