//! Turns a register budget and the user's choice of schedule into limits on the register pressure.

use wavelift_abi::{Budget, Target};
use wavelift_mir::File;

use super::per_file::Counts;

/// SGPRs left for the masks of control flow, which do not exist yet.
const MASK_ALLOWANCE: u32 = 12;
/// Each retry takes an equal share of the VGPRs that the scheduler may add. After this many it adds none.
const MAX_RETRIES: u32 = 2;

/// What the scheduler gives up for what.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Schedule {
    /// Lowers the pressure as far as it can, and hides latency only with the registers that are needed anyway.
    Pressure,
    /// Hides latency with the registers that cost no wave, or gain more than it does.
    #[default]
    Occupancy,
    /// Hides latency with the whole budget.
    Latency,
}

/// What the scheduler has to work within.
#[derive(Clone, Copy)]
pub struct Room<'a> {
    pub target: &'a Target,
    pub budget: &'a Budget,
    /// The AGPRs that accumulators are expected to take.
    pub agprs: u16,
    pub schedule: Schedule,
    /// How often allocation has failed to fit the VGPRs that scheduling added.
    pub retries: u32,
}

/// The most registers to have live after moving an instruction up.
#[derive(Clone, Copy)]
pub struct Limits {
    /// For an instruction that a long latency depends on, such as a load or its address.
    pub critical: Counts,
    /// For an instruction that only fills a stall.
    pub filler: Counts,
}

impl Room<'_> {
    /// The part of the budget that keeps the occupancy which this many live VGPRs allow.
    pub(super) fn budget_at(self, live_vgprs: u32) -> Budget {
        let vgprs = (live_vgprs + fragmentation(live_vgprs)).min(self.budget.vgprs.into());
        let count = self.target.vector_count(vgprs as u16, self.agprs);
        let waves = if self.schedule == Schedule::Latency { 1 } else { self.target.occupancy(0, count) };
        self.budget.beside_agprs(self.target, waves, self.agprs)
    }

    /// The pressure that sinking tries to come down to.
    pub(super) fn pressure_goal(self, min_vgprs: u32) -> Counts {
        if self.schedule == Schedule::Pressure {
            return Counts::default();
        }
        let sgprs = max_live(self.budget)[File::Scalar];
        let vgprs = max_live(&self.budget_at(min_vgprs))[File::Vector];
        Counts::new(sgprs, vgprs, self.budget.agprs.into())
    }

    /// The most VGPRs that can be live without a spill.
    pub(super) fn most_vgprs(self) -> u32 {
        max_live(self.budget)[File::Vector]
    }

    /// `peaks` is the function's pressure so far.
    pub(super) fn limits(self, budget: &Budget, peaks: Counts) -> Limits {
        let most = if self.schedule == Schedule::Pressure { peaks } else { max_live(budget) };
        let sgprs = most[File::Scalar];
        let used_vgprs = most[File::Vector].min(peaks[File::Vector]);
        let spare_vgprs = most[File::Vector] - used_vgprs;
        let added_vgprs = spare_vgprs * MAX_RETRIES.saturating_sub(self.retries) / MAX_RETRIES;
        let agprs = peaks[File::Accumulator];
        Limits {
            critical: Counts::new(sgprs, used_vgprs + added_vgprs, agprs),
            filler: Counts::new(sgprs, used_vgprs, agprs),
        }
    }
}

/// The pressure that allocation can be expected to fit in a budget.
fn max_live(budget: &Budget) -> Counts {
    let sgprs = u32::from(budget.sgprs);
    let vgprs = u32::from(budget.vgprs);
    Counts::new(sgprs.saturating_sub(MASK_ALLOWANCE), vgprs.saturating_sub(fragmentation(vgprs)), budget.agprs.into())
}

/// Allocation takes a few more VGPRs than are live, as tuples leave gaps.
fn fragmentation(vgprs: u32) -> u32 {
    1 + (vgprs / 16).min(4)
}
