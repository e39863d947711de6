//! Register allocation for GCN, with its checker.
//!
//! One call allocates one register file. VGPRs go first, on the graph that a single lane follows, and SGPRs later, on
//! the graph that the wave follows; each is then an ordinary scalar problem. The steps:
//!
//! 1. `liveness` finds the ranges of every variable.
//! 2. `spill` brings their number under the budget, if it is over.
//! 3. `webs` joins the variables that should be adjacent or share a register.
//! 4. A [`Policy`] gives each web its registers. If they exceed the budget, step 2 runs again with a lower limit.
//! 5. `rewrite` puts the registers in, and adds moves where a join failed.
//! 6. `check` proves the result against the input, on request.
//! 7. `lower` turns the moves into instructions.

mod check;
mod first_fit;
mod liveness;
mod lower;
mod moves;
mod pressure;
mod problem;
mod rewrite;
mod slots;
mod spill;
mod vcc;
mod webs;
mod windows;

use wavelift_isa::{Processor, Reg};
use wavelift_mir::{File, Function};

use crate::liveness::Liveness;
pub use crate::pressure::Pressure;
pub use crate::problem::Policy;
use crate::rewrite::Assignment;
pub use crate::vcc::assign_vcc;

/// What to allocate, and within which limits.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub processor: &'static Processor,
    pub file: File,
    /// Registers `0..budget` may be used.
    pub budget: u32,
    /// Where the spill area starts: a byte of each lane's scratch for VGPRs, a VGPR for SGPRs. The caller must check
    /// that it has room for [`Outcome::slots`], and drop the code if not.
    pub spill_base: u32,
    pub policy: Policy,
    pub verify: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    /// The highest register used, plus one.
    pub registers: u32,
    /// The dwords of the spill area.
    pub slots: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// Even with everything spilled, the code needs this many registers.
    BudgetTooSmall { needed: u32 },
    /// regalloc2 or the checker found a fault, which is never the input's.
    Internal(String),
}

/// Replaces every variable of one file by a register.
pub fn allocate(function: &mut Function, request: &Request) -> Result<Outcome, Error> {
    let original = request.verify.then(|| function.clone());
    let liveness = Liveness::new(function, request.file);
    let assignment = fit(function, &liveness, request)?;
    let outcome = rewrite::rewrite(function, &assignment, request.file);
    if let Some(original) = original {
        check::check(&original, function, request).map_err(Error::Internal)?;
    }
    lower::lower_moves(function, request, outcome.slots);
    Ok(outcome)
}

/// Finds an assignment within the budget, replacing the function by one with spill code if need be.
fn fit(function: &mut Function, liveness: &Liveness, request: &Request) -> Result<Assignment, Error> {
    let peak = liveness.peak();
    // Moves between slots pass through a register, which the spilled code must leave free.
    let mut limit = request.budget.saturating_sub(1);
    if peak <= request.budget {
        let assignment = Assignment::new(function, liveness, request)?;
        if assignment.registers() <= request.budget {
            return Ok(assignment);
        }
        limit = limit.min(peak.saturating_sub(assignment.registers() - request.budget));
    }
    let mut least_step = 1;
    loop {
        let spilled = spill::spill(function, liveness, request.file, limit as usize);
        let assignment = Assignment::new(&spilled, &Liveness::new(&spilled, request.file), request)?;
        let needed = assignment.registers();
        if needed <= request.budget {
            *function = spilled;
            return Ok(assignment);
        } else if limit == 0 {
            return Err(Error::BudgetTooSmall { needed });
        }
        limit = limit.saturating_sub(least_step.max(needed - request.budget));
        least_step += least_step.div_ceil(2);
    }
}

/// The register of a file with this number.
fn register(file: File, number: u32) -> Reg {
    if file == File::Vector { Reg::vgpr(number as u16) } else { Reg::sgpr(number as u16) }
}

/// The number of a register, if it is of this file.
fn number_in(file: File, reg: Reg) -> Option<u32> {
    match file {
        File::Scalar => reg.as_sgpr().map(u32::from),
        File::Vector => reg.as_vgpr().map(u32::from),
        File::Slot => None,
    }
}
