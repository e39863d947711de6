//! Finds the registers that hold nothing on the edges that write slots.
//!
//! A constant or a slot reaches another slot only through a register. If every such edge has an idle one, the function
//! needs no register set aside for that.

use rustc_hash::FxHashMap;
use wavelift_mir::{Arg, File, Function, Terminator};

use super::program::{End, Move};
use super::run::Run;
use crate::index::{RegNumber, VarMap};
use crate::liveness::Liveness;
use crate::occupancy::Occupancy;

/// By the index of the step that has the edge's moves.
#[derive(Default)]
pub struct IdleRegisters(FxHashMap<usize, Vec<RegNumber>>);

impl IdleRegisters {
    /// Those below `count`. Assumes that every variable has a home.
    pub fn new(
        function: &Function,
        liveness: &Liveness,
        run: &Run,
        homes: &VarMap<Option<RegNumber>>,
        count: u32,
    ) -> Self {
        let occupancy = Occupancy::of_vars(liveness, homes);
        let writes_slot = |step: &Move| matches!(step.to, End::Arg(Arg::Var(var)) if var.file() == File::Slot);
        let mut idle = FxHashMap::default();
        for (block, data) in &function.blocks {
            let Terminator::Jump(target) = data.terminator else { continue };
            let sides = [liveness.points.terminator(block), liveness.points.block_start(target)];
            // The moves of an edge are the last step before the jump.
            let before_jump = run.program.blocks[block].steps.clone().rev().nth(1).map(|step| step as usize);
            let Some(step) = before_jump.filter(|&step| run.program.steps[step].point == sides[0]) else { continue };
            if run.program.moves_of(step).iter().any(writes_slot) {
                // The step's temporary copies belong to no variable.
                let operands =
                    run.output.allocs[run.program.operands_of(step)].iter().filter_map(|place| place.as_reg());
                let taken: Vec<RegNumber> = operands.map(|preg| run.window.number(preg)).collect();
                idle.insert(step, occupancy.free_at(count, sides).filter(|number| !taken.contains(number)).collect());
            }
        }
        Self(idle)
    }

    pub fn serve_every_edge(&self) -> bool {
        self.0.values().all(|registers| !registers.is_empty())
    }

    #[inline]
    pub fn of_step(&self, step: usize) -> &[RegNumber] {
        self.0.get(&step).map_or(&[], Vec::as_slice)
    }
}
