//! What crosses the end of the block that the spiller is in, and whether in a register or in its slot.
//!
//! That also ranks the victims, since evicting a variable that is live out makes a global spill and costs another sweep.
//!
//! Ensures that a global spill stays one, so that the sweeps come to an end.

use wavelift_mir::{Block, Var};

use super::analysis::{Analysis, Distance};
use super::working_set::Priority;
use crate::index::VarMap;

/// How a variable was last seen to leave a block.
#[derive(Clone, Copy, Default)]
struct Leaving {
    /// The latest block that it was found to be live out of.
    live_out_of: Option<Block>,
    /// The parameter that it was last passed to.
    passed_to: Option<Var>,
}

/// It serves one sweep.
pub struct Boundary<'a> {
    analysis: &'a Analysis<'a>,
    is_global_spill: &'a mut VarMap<bool>,
    is_first_sweep: bool,
    has_new_global_spill: bool,
    /// The block at hand.
    block: Block,
    leaving: VarMap<Leaving>,
}

impl<'a> Boundary<'a> {
    pub fn new(analysis: &'a Analysis, is_global_spill: &'a mut VarMap<bool>, is_first_sweep: bool) -> Self {
        let leaving = VarMap::filled(Leaving::default(), analysis.liveness.var_count());
        Self { analysis, is_global_spill, is_first_sweep, has_new_global_spill: false, block: Block::ENTRY, leaving }
    }

    /// Notes which variables leave the block, by staying live or as arguments.
    pub fn start_block(&mut self, block: Block) {
        self.block = block;
        for successor in self.analysis.function.blocks[block].terminator.successors() {
            for &var in &self.analysis.live_in[successor] {
                self.leaving[var].live_out_of = Some(block);
            }
        }
        for passed in self.analysis.passed_by(block) {
            self.leaving[passed.arg].passed_to = Some(passed.param);
        }
    }

    pub fn is_first_sweep(&self) -> bool {
        self.is_first_sweep
    }

    pub fn has_new_global_spill(&self) -> bool {
        self.has_new_global_spill
    }

    #[inline]
    pub fn is_live_out(&self, var: Var) -> bool {
        self.leaving[var].live_out_of == Some(self.block)
    }

    #[inline]
    pub fn is_global_spill(&self, var: Var) -> bool {
        self.is_global_spill[var]
    }

    /// Makes a global spill of the variable, and of its phi web: the parameters and arguments that carry it on.
    pub fn spill_globally(&mut self, var: Var) {
        for member in self.analysis.phi_webs.members(var) {
            if !self.is_global_spill[member] {
                self.is_global_spill[member] = true;
                self.has_new_global_spill = true;
            }
        }
    }

    /// The parameter that a variable is passed to, if the block's jump is its only remaining use.
    #[inline]
    pub fn only_passed_to(&self, var: Var, next_use: Distance) -> Option<Var> {
        let is_next_used_by_jump = next_use == Distance::to(self.analysis.liveness.points.terminator(self.block));
        self.leaving[var].passed_to.filter(|_| is_next_used_by_jump && !self.is_live_out(var))
    }

    /// After the first sweep, a new global spill is the last resort, so that the sweeps soon come to an end.
    #[inline]
    pub fn is_last_resort(&self, var: Var) -> bool {
        !self.is_first_sweep && self.is_live_out(var) && !self.is_global_spill[var]
    }

    /// How good a victim the variable is.
    #[inline]
    pub fn priority(&self, var: Var, next_use: Distance) -> Priority {
        if self.analysis.lane_reads.contains(var) {
            return Priority::PINNED;
        }
        let distance = match self.only_passed_to(var, next_use) {
            // The jump would store it anyway.
            Some(param) if self.is_global_spill[param] => Distance::MAX,
            _ => self.analysis.rarity(var).unwrap_or(next_use),
        };
        Priority::new(distance, self.is_last_resort(var))
    }
}
