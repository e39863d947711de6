//! A finished answer of Ion, for all the windows.

use wavelift_mir::{File, Function, Var};

use super::context::Context;
use super::emit::Emitter;
use super::idle::IdleRegisters;
use super::run::Run;
use super::tuples::Tuples;
use super::window::Mode;
use crate::assignment::Slots;
use crate::index::{RegNumber, VarMap};
use crate::liveness::Liveness;
use crate::mover::Mover;
use crate::record::{Home, Stay};

pub struct Allocation {
    pub(super) tuples: Tuples,
    /// The register of each variable that keeps one for its whole life.
    pub(super) homes: VarMap<Option<RegNumber>>,
    /// The run whose moves are emitted. The earlier ones have only filled in `homes`.
    last_run: Run,
    idle: IdleRegisters,
    /// The highest register that holds a value or is clobbered, plus one.
    pub value_extent: u32,
    /// Whether the next register must be kept free, for moves to slots.
    pub needs_spare: bool,
    /// Ion's own spill slots, which follow those of the spiller.
    pub slots: u32,
}

impl Allocation {
    pub(super) fn new(context: &Context, tuples: Tuples, homes: VarMap<Option<RegNumber>>, last_run: Run) -> Self {
        let Context { function, liveness, fixed, .. } = *context;
        let of_homes = liveness.vars().filter_map(|var| homes[var]).max().map_or(0, |home| home.extent(1));
        let value_extent = of_homes.max(last_run.extent()).max(tuples.extent).max(fixed.extent);
        let slots = last_run.slot_count();
        let has_slots = slots > 0 || function.var_count(File::Slot) > 0;
        // Which registers are idle is known only if every variable has a home.
        let knows_idle = has_slots && last_run.mode == Mode::Whole;
        let idle = knows_idle.then(|| IdleRegisters::new(function, liveness, &last_run, &homes, value_extent));
        let needs_spare = has_slots && !idle.as_ref().is_some_and(IdleRegisters::serve_every_edge);
        Self { tuples, homes, last_run, idle: idle.unwrap_or_default(), value_extent, needs_spare, slots }
    }

    /// The registers that it takes.
    pub(super) fn count(&self) -> u32 {
        self.value_extent + u32::from(self.needs_spare)
    }

    /// How many of the live variables have a register of regalloc2's choice.
    pub fn chosen_count(&self, live: impl Iterator<Item = Var>) -> usize {
        live.filter(|&var| self.tuples.registers[var].is_none()).count() + self.tuples.in_pairs
    }

    /// Where each variable is at each point of its life. Ion's slots are numbered from `first_slot`.
    pub fn stays(&self, liveness: &Liveness, first_slot: u32) -> Vec<Stay> {
        let mut stays = self.last_run.stays(liveness, first_slot);
        for var in liveness.vars() {
            if let Some(RegNumber(number)) = self.homes[var] {
                let home = Home::Register(number);
                stays.extend(liveness.range(var).iter().map(|&interval| Stay { var, home, interval }));
            }
        }
        stays
    }

    /// Puts the registers in, and adds Ion's moves and those between windows.
    pub fn rewrite(self, function: &mut Function, liveness: &Liveness, slots: &Slots, mover: &mut Mover) {
        Emitter::new(&self.last_run, &self.tuples, self.homes, &self.idle, liveness, slots, mover).emit(function);
    }
}
