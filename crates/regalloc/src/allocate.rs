//! The steps of one allocation.
//!
//! 1. `liveness` finds the live range of every variable. `split` cuts those that a custom splitter names.
//! 2. `spill` lowers the pressure to a limit, if the function does not fit as it is.
//! 3. The policy chooses registers. If they exceed the budget, step 2 runs again with another limit.
//! 4. The registers are put in, with the moves that they need: by `ion` for regalloc2's answer, and by `rewrite` for
//!    that of any other policy.
//! 5. `check` proves the result against the input, on request.
//! 6. `lower` turns the moves into instructions.
//!
//! Assumes verified machine IR. Ensures that no variable of the file is left, and no register beyond the budget is used.

use wavelift_mir::{File, Function};

use crate::assignment::{Assignment, Slots};
use crate::error::Error;
use crate::index::RegNumber;
use crate::ion::{self, CriticalEdges};
use crate::liveness::Liveness;
use crate::mover::Mover;
use crate::policy::{Builtin, Policy};
use crate::record::{Home, Method, Record};
use crate::recorder::Recorder;
use crate::request::{Request, SpillHeuristic};
use crate::rewrite::Rewriter;
use crate::spill::{self, Origins, Spilled};
use crate::substitution::choose_strategy;
use crate::{check, lower, split, transfers};

/// A longer function keeps the first limit on pressure that fits, as each further try would take a tenth of a second.
const MOST_POINTS_TO_BISECT: usize = 100_000;

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The highest register that is used or clobbered, plus one.
    pub registers: u32,
    /// The dwords of the spill area, AGPRs included.
    pub slots: u32,
    pub record: Option<Record>,
}

/// Replaces every variable of one file by a register.
pub fn allocate(function: &mut Function, request: &Request) -> Result<Outcome, Error> {
    let (strategy, substitution) = choose_strategy(function, request);
    let request = &Request { strategy: &strategy, ..*request };
    let critical_edges = strategy.policy.is_ion().then(|| CriticalEdges::split(function));
    let must_check = request.verify || strategy.is_custom();
    let original = must_check.then(|| function.clone());

    let mut liveness = Liveness::new(function, request.file);
    let mut recorder = request.record.then(|| Recorder::new(function, &liveness, request.file));
    if let Some(splitter) = &strategy.splitter {
        let originals = split::split(function, &liveness, request, splitter)?;
        liveness = Liveness::new(function, request.file);
        if let Some(recorder) = &mut recorder {
            recorder.note_copies(&originals);
        }
    }
    let fit = fit(function, liveness, request)?;
    let method = Method { policy: strategy.policy.name(), substitution, ..fit.count_values(request) };
    let outcome = fit.rewrite(function, request, recorder.as_mut());
    if strategy.splitter.is_some() {
        split::remove_idle_copies(function, |copy| {
            if let Some(recorder) = &mut recorder {
                recorder.note_idle_copy(copy);
            }
        });
    }

    if let Some(original) = original {
        check::check(&original, function, request).map_err(Error::Internal)?;
    }
    if let Some(edges) = critical_edges {
        edges.remove_empty_blocks(function);
    }
    let record = recorder.map(|recorder| recorder.finish(function, method));
    lower::lower_moves(function, request, outcome.slots);
    Ok(Outcome { record, ..outcome })
}

/// A policy's answer.
enum Registers {
    OfWebs(Assignment),
    OfIon(Box<ion::Allocation>),
}

/// Gives an answer within the budget, or else [`Error::BudgetTooSmall`].
fn ask_policy(function: &Function, liveness: &Liveness, request: &Request) -> Result<Registers, Error> {
    let assignment = match &request.strategy.policy {
        // `ion` has no solver over webs.
        Policy::Builtin(Builtin { solve: None, .. }) => {
            return ion::allocate(function, liveness, request).map(Box::new).map(Registers::OfIon);
        }
        Policy::Builtin(Builtin { solve: Some(solve), .. }) => {
            Assignment::by_builtin(*solve, function, liveness, request)
        }
        Policy::Custom(custom) => Assignment::by_custom(custom, function, liveness, request)?,
    };
    // Code that spills keeps one register free, for moves between slots.
    let needed = assignment.count + u32::from(function.var_count(File::Slot) > 0);
    if needed <= request.budget { Ok(Registers::OfWebs(assignment)) } else { Err(Error::BudgetTooSmall { needed }) }
}

/// Registers within the budget, for a function that may have spill code.
struct Fit {
    registers: Registers,
    liveness: Liveness,
    /// What the variables of the spill code stand for.
    origins: Origins,
}

/// Finds registers within the budget. If that takes spill code, the function is replaced by one that has it.
///
/// A pressure within the budget is not enough, since tuples and alignment leave gaps that nothing fits in. Only the
/// policy's answer shows how many, so this searches for the highest limit on pressure at which the answer fits.
fn fit(function: &mut Function, liveness: Liveness, request: &Request) -> Result<Fit, Error> {
    let budget = request.budget;
    let peak = liveness.peak();
    let spills_by_ion = request.strategy.spill == SpillHeuristic::Ion;
    if request.file == File::Accumulator {
        return fit_without_spills(function, liveness, request);
    }
    // Only `ion` can do without a free register, and that is worth its many tries only where registers are few.
    let may_fill_budget = request.strategy.policy.is_ion() && ion::is_short_of_vgprs(request);
    let mut search = LimitSearch::below(peak.min(budget + u32::from(may_fill_budget)));

    // Most functions fit as they are.
    if peak <= budget || spills_by_ion {
        match ask_policy(function, &liveness, request) {
            Ok(registers) => return Ok(Fit { registers, liveness, origins: Origins::default() }),
            Err(Error::BudgetTooSmall { needed }) if !spills_by_ion => search.note_excess(peak, needed - budget),
            Err(error) => return Err(error),
        }
    }

    // Each round starts from the original function.
    let analysis = spill::Analysis::new(function, &liveness, request);
    let mut best = Err(Error::BudgetTooSmall { needed: budget + 1 });
    while let Some(limit) = search.next_limit() {
        let Spilled { function, origins } = spill::spill(&analysis, limit)?;
        let liveness = Liveness::new(&function, request.file);
        match ask_policy(&function, &liveness, request) {
            Ok(registers) => {
                search.note_fit(limit);
                let is_long = liveness.points.count() > MOST_POINTS_TO_BISECT;
                best = Ok((function, Fit { registers, liveness, origins }));
                if is_long {
                    break;
                }
            }
            Err(Error::BudgetTooSmall { needed }) => {
                search.note_excess(limit, needed - budget);
                best = best.or(Err(Error::BudgetTooSmall { needed }));
            }
            Err(error) => return Err(error),
        }
    }
    let (spilled, fit) = best?;
    *function = spilled;
    Ok(fit)
}

/// For AGPRs, which have no slots.
fn fit_without_spills(function: &Function, liveness: Liveness, request: &Request) -> Result<Fit, Error> {
    if liveness.peak() > request.budget {
        return Err(Error::BudgetTooSmall { needed: liveness.peak() });
    }
    match ask_policy(function, &liveness, request)? {
        Registers::OfIon(allocation) if allocation.slots > 0 => {
            Err(Error::BudgetTooSmall { needed: request.budget + 1 })
        }
        registers => Ok(Fit { registers, liveness, origins: Origins::default() }),
    }
}

/// The search for the highest limit that fits. It goes down in growing steps until one does, and then bisects.
struct LimitSearch {
    /// The lowest limit that is known to be too high.
    too_high: u32,
    /// The highest limit that is known to fit.
    fitting: Option<u32>,
    /// How far to go down next.
    step: u32,
    failures: u32,
}

impl LimitSearch {
    fn below(too_high: u32) -> Self {
        Self { too_high: too_high.max(1), fitting: None, step: 1, failures: 0 }
    }

    fn next_limit(&self) -> Option<u32> {
        match self.fitting {
            Some(fitting) => Some(fitting.midpoint(self.too_high)).filter(|&middle| middle > fitting),
            None => (self.too_high > 0).then(|| self.too_high.saturating_sub(self.step)),
        }
    }

    fn note_fit(&mut self, limit: u32) {
        self.fitting = Some(limit);
    }

    /// At this limit, the answer had `excess` registers too many.
    fn note_excess(&mut self, limit: u32, excess: u32) {
        // A large excess comes from a bad packing, which a little more spilling can change entirely.
        let least_step = 1 << (self.failures / 2).min(8);
        self.step = excess.min(limit / 8).max(least_step);
        self.too_high = limit;
        self.failures += 1;
    }
}

impl Fit {
    /// Counts the values, and those that regalloc2 placed. Both stay zero unless a record is asked for.
    fn count_values(&self, request: &Request) -> Method {
        if !request.record {
            return Method::default();
        }
        let live = || self.liveness.vars().filter(|&var| !self.liveness.range(var).is_empty());
        let chosen = match &self.registers {
            Registers::OfIon(allocation) => allocation.chosen_count(live()),
            Registers::OfWebs(_) => 0,
        };
        Method { values: live().count() as u32, values_by_regalloc2: chosen as u32, ..Method::default() }
    }

    /// Puts the registers and the slots in.
    fn rewrite(self, function: &mut Function, request: &Request, mut recorder: Option<&mut Recorder>) -> Outcome {
        let Self { registers, liveness, origins } = self;
        let file = request.file;
        let slots = Slots::new(function, request);
        if let Some(recorder) = &mut recorder {
            let mut stays = match &registers {
                Registers::OfWebs(assignment) => assignment.stays(&liveness, Home::Register),
                Registers::OfIon(allocation) => allocation.stays(&liveness, slots.count()),
            };
            stays.extend(slots.stays());
            recorder.note_assignment(function, &liveness, &origins, &stays);
        }

        let (count, needs_spare, slot_count) = match &registers {
            Registers::OfWebs(assignment) => (assignment.count, slots.count() > 0, slots.count()),
            Registers::OfIon(ion) => (ion.value_extent, ion.needs_spare, slots.count() + ion.slots),
        };
        let spare = needs_spare.then(|| RegNumber(count).in_file(file));
        let mut mover = Mover::new(spare, slot_count, recorder.map(Recorder::insertions));
        match registers {
            Registers::OfWebs(assignment) => {
                let points = &liveness.points;
                Rewriter { file, points, registers: &assignment, slots: &slots, mover: &mut mover }.rewrite(function);
            }
            Registers::OfIon(allocation) => allocation.rewrite(function, &liveness, &slots, &mut mover),
        }
        transfers::remove(function, file);
        Outcome { registers: count + u32::from(needs_spare), slots: mover.slot_count(), record: None }
    }
}
