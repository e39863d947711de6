//! What the caller asks of the allocator.

use wavelift_isa::{Processor, Reg};
use wavelift_mir::{File, Function};

use crate::hooks::{Spiller, Splitter};
use crate::index::RegNumber;
use crate::liveness::Liveness;
use crate::overflow::Overflow;
use crate::policy::Policy;
use crate::record::Record;
use crate::view::View;

/// Which variable leaves its register when there is no room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SpillHeuristic {
    /// The one whose next use is furthest away.
    #[default]
    Furthest,
    /// The one with the fewest uses for the length of its life, where a use in a loop counts eight times.
    Rarest,
    /// Those that regalloc2 leaves without a register. The spiller does not run.
    Ion,
}

/// The choices that bear on how good an allocation is, but never on whether it is right.
#[derive(Clone, Debug)]
pub struct Strategy {
    pub policy: Policy,
    pub spill: SpillHeuristic,
    /// Whether a constant is made again rather than stored and reloaded.
    pub rematerialises: bool,
    /// It chooses each victim in the place of the heuristic, which must then be [`SpillHeuristic::Furthest`].
    pub spiller: Option<Spiller>,
    pub splitter: Option<Splitter>,
}

impl Strategy {
    /// Whether any of its choices is made by the user's code.
    pub(crate) fn is_custom(&self) -> bool {
        matches!(self.policy, Policy::Custom(_)) || self.spiller.is_some() || self.splitter.is_some()
    }
}

impl Default for Strategy {
    fn default() -> Self {
        Self {
            policy: Policy::ION,
            spill: SpillHeuristic::default(),
            rematerialises: true,
            spiller: None,
            splitter: None,
        }
    }
}

/// What to allocate, and within which limits.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub processor: &'static Processor,
    /// The registers that cost a save and a restore, and so are the last choice.
    pub callee_saved: &'a [Reg],
    pub file: File,
    /// Registers `0..budget` may be used.
    pub budget: u32,
    /// In rising order, the register counts above which the function loses a wave.
    pub occupancy_steps: &'a [u32],
    /// Where the spill area starts: a byte of each lane's scratch for VGPRs, a VGPR for SGPRs. The caller must check
    /// that it has room for [`Outcome::slots`](crate::Outcome::slots), and drop the code if not.
    pub spill_base: u32,
    /// The first slots of VGPRs are this many AGPRs, and only the others are in scratch.
    pub spill_agprs: u32,
    /// The number of the first of those AGPRs.
    pub first_agpr: u32,
    /// Only for SGPRs. Without it, all their slots are lanes of VGPRs.
    pub overflow: Option<Overflow>,
    pub strategy: &'a Strategy,
    /// Whether to run the checker. It always runs for a custom policy, spiller or splitter.
    pub verify: bool,
    /// Whether to fill in [`Outcome::record`](crate::Outcome::record).
    pub record: bool,
    /// The record of the other file's allocation, if that has left its trail in the place of the instructions' lines.
    pub earlier_record: Option<&'a Record>,
}

impl Request<'_> {
    pub(crate) fn view<'a>(&self, function: &'a Function, liveness: &'a Liveness) -> View<'a> {
        View::new(function, liveness, self.file, self.budget, self.earlier_record)
    }

    /// The most registers of the budget that allow as many waves as `count` does.
    pub(crate) fn end_of_occupancy_step(&self, count: u32) -> u32 {
        self.occupancy_steps.iter().copied().find(|&end| end >= count).map_or(self.budget, |end| end.min(self.budget))
    }

    /// The first register of a tuple of this width must be a multiple of the result.
    pub(crate) fn tuple_alignment(&self, dwords: usize) -> u8 {
        self.processor.tuple_alignment(RegNumber::FIRST.in_file(self.file).tuple(dwords as u8))
    }
}

#[cfg(test)]
impl<'a> Request<'a> {
    /// Four VGPRs of gfx900.
    pub(crate) fn for_test(strategy: &'a Strategy) -> Self {
        Self {
            processor: Processor::by_name("gfx900").unwrap(),
            callee_saved: &[],
            file: File::Vector,
            budget: 4,
            occupancy_steps: &[],
            spill_base: 0,
            spill_agprs: 0,
            first_agpr: 0,
            overflow: None,
            strategy,
            verify: true,
            record: false,
            earlier_record: None,
        }
    }
}
