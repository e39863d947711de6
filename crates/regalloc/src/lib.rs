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

mod assignment;
mod check;
mod liveness;
mod lower;
mod moves;
mod occupancy;
mod policy;
mod pressure;
mod problem;
pub mod record;
mod rewrite;
mod slots;
mod spill;
mod trail;
mod vcc;
mod webs;

use wavelift_isa::{Processor, Reg};
pub use wavelift_mir::File;
use wavelift_mir::{Function, Loop};

use crate::assignment::{Assignment, Placed};
use crate::liveness::Liveness;
pub use crate::policy::{BUILTIN_POLICIES, Builtin, Custom, Policy};
pub use crate::pressure::Pressure;
pub use crate::problem::Problem;
use crate::record::{Record, Recorder};
use crate::spill::Origins;
pub use crate::spill::SpillHeuristic;
pub use crate::trail::Origin;
pub use crate::vcc::assign_vcc;

/// The choices that bear on how good an allocation is, but never on whether it is right.
#[derive(Clone, Debug)]
pub struct Strategy {
    pub policy: Policy,
    pub spill: SpillHeuristic,
    /// Whether a constant is made again rather than stored and reloaded.
    pub rematerialises: bool,
}

impl Default for Strategy {
    fn default() -> Self {
        Self { policy: Policy::Builtin(&BUILTIN_POLICIES[0]), spill: SpillHeuristic::default(), rematerialises: true }
    }
}

/// What to allocate, and within which limits.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub processor: &'static Processor,
    pub file: File,
    /// Registers `0..budget` may be used.
    pub budget: u32,
    /// Where the spill area starts: a byte of each lane's scratch for VGPRs, a VGPR for SGPRs. The caller must check
    /// that it has room for [`Outcome::slots`], and drop the code if not.
    pub spill_base: u32,
    /// The first slots of VGPRs are this many AGPRs, and only the others are in scratch.
    pub agprs: u32,
    pub strategy: &'a Strategy,
    /// Whether to run the checker. It always runs for a custom policy.
    pub verify: bool,
    /// Whether to fill in [`Outcome::record`].
    pub record: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The highest register used, plus one.
    pub registers: u32,
    /// The dwords of the spill area, AGPRs included.
    pub slots: u32,
    pub record: Option<Record>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// Even with everything spilled, the code needs this many registers.
    BudgetTooSmall { needed: u32 },
    /// A custom policy's answer is wrong. The line is that of a value at fault, or 0.
    Policy { line: u32, fault: String },
    /// regalloc2 or the checker found a fault, which is never the input's.
    Internal(String),
}

/// Replaces every variable of one file by a register.
pub fn allocate(function: &mut Function, request: &Request) -> Result<Outcome, Error> {
    let original = (request.verify || matches!(request.strategy.policy, Policy::Custom(_))).then(|| function.clone());
    let liveness = Liveness::new(function, request.file);
    let mut recorder = request.record.then(|| Recorder::new(function, &liveness, request.file));
    let (registers, origins) = fit(function, liveness, request)?;
    let assignment = Assignment::new(function, registers, request);
    if let Some(recorder) = &mut recorder {
        recorder.add_assignment(function, &origins, &assignment);
        trail::number(function);
    }
    let mut record = recorder.map(|recorder| recorder.record);
    let slots =
        rewrite::rewrite(function, &assignment, request.file, record.as_mut().map(|record| &mut record.insertions));
    if let Some(original) = original {
        check::check(&original, function, request).map_err(Error::Internal)?;
    }
    record.iter_mut().for_each(|record| trail::note_origins(function, record));
    lower::lower_moves(function, request, slots);
    Ok(Outcome { registers: assignment.registers.count + u32::from(assignment.slots.is_some()), slots, record })
}

/// Places the variables within the budget, replacing the function by one with spill code if need be.
fn fit(function: &mut Function, mut liveness: Liveness, request: &Request) -> Result<(Placed, Origins), Error> {
    let peak = liveness.peak();
    // Moves between slots pass through a register, which the spilled code must leave free.
    let mut limit = request.budget.saturating_sub(1);
    if peak <= request.budget {
        let placed = Placed::in_registers(function, liveness, request)?;
        if placed.count <= request.budget {
            return Ok((placed, Origins::default()));
        }
        limit = limit.min(lowered(peak, placed.count - request.budget, 1));
        liveness = placed.liveness;
    }
    let facts = spill::Facts::new(function, &liveness, request);
    let mut least_step = 1;
    loop {
        let (spilled, origins) = spill::spill(&facts, limit as usize);
        let placed = Placed::in_registers(&spilled, Liveness::new(&spilled, request.file), request)?;
        let needed = placed.count + u32::from(spilled.var_count(File::Slot) > 0);
        if needed <= request.budget {
            *function = spilled;
            return Ok((placed, origins));
        } else if limit == 0 {
            return Err(Error::BudgetTooSmall { needed });
        }
        limit = lowered(limit, needed - request.budget, least_step);
        least_step += least_step.div_ceil(2);
    }
}

/// A large excess comes from a bad packing, which a little more spilling can change entirely.
fn lowered(limit: u32, excess: u32, least_step: u32) -> u32 {
    limit.saturating_sub(excess.min(limit / 8).max(least_step))
}

/// A guess at how often a block in this loop runs.
fn frequency(around: Option<Loop>) -> u64 {
    8u64.pow(around.map_or(0, |inner| inner.depth.min(8)))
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
