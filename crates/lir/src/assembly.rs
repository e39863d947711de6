//! Inline assembly, with its operands gathered into the few that a machine instruction can have.

use cranelift_entity::entity_impl;
use wavelift_isa::{MAX_OPERANDS, Processor, Reg, RegRange};

/// The dwords of the widest operand.
pub const WIDEST_OPERAND: u8 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StatementId(u32);
entity_impl!(StatementId);

/// Besides its results and clobbers, every statement may overwrite SCC, VCC and M0.
#[derive(Clone, Debug, Default)]
pub struct Statement {
    /// With a hole for each mention of an operand, as the assembler's `template` has it. Results count first.
    pub text: String,
    /// Unless `is_fixed`, these only stand for their file and width.
    pub results: Vec<RegRange>,
    pub sources: Vec<RegRange>,
    pub is_fixed: bool,
    /// The one result takes the registers of the last source.
    pub is_tied: bool,
    /// No result may share a register with a source.
    pub clobbers_early: bool,
    pub clobbers: Vec<RegRange>,
    /// Whether it does more than compute its results.
    pub has_effect: bool,
    /// Whether it has no instructions, so that its clobbers destroy nothing.
    pub is_blank: bool,
}

/// What passes need to know of a [`Statement`]. It has an argument and a result for each dword of its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Assembly {
    pub statement: StatementId,
    pub args: u8,
    pub results: u8,
    pub has_effect: bool,
    /// Whether all its results are in SGPRs. If not, they all count as divergent.
    pub is_scalar: bool,
}

impl Statement {
    /// Assumes that [`Self::check`] holds.
    pub fn summary(&self, statement: StatementId) -> Assembly {
        let dwords = |operands: &[RegRange]| operands.iter().map(|range| range.dwords).sum();
        Assembly {
            statement,
            args: dwords(&self.sources),
            results: dwords(&self.results),
            has_effect: self.has_effect,
            is_scalar: self.results.iter().all(|range| !range.first.is_vector()),
        }
    }

    /// Gives the rule that keeps it from being one machine instruction, if any.
    pub fn check(&self, processor: &Processor) -> Result<(), String> {
        if self.results.len() + self.sources.len() > MAX_OPERANDS {
            return Err(format!("it has more than {MAX_OPERANDS} operands"));
        }
        for &range in self.results.iter().chain(&self.sources).chain(&self.clobbers) {
            if !processor.can_allocate(range) || range.dwords > WIDEST_OPERAND {
                return Err(format!("{} cannot give it {range}", processor.name));
            }
        }
        let is_misaligned = |range: &&RegRange| !processor.is_aligned(**range);
        if let Some(range) = self.results.iter().chain(&self.sources).find(is_misaligned) {
            return Err(format!("{range} is misaligned"));
        }
        if self.is_fixed {
            self.check_fixed()?;
        }
        let shape = |range: &RegRange| (range.first.is_vgpr(), range.first.is_agpr(), range.dwords);
        let can_tie = self.results.len() == 1 && self.results.last().map(shape) == self.sources.last().map(shape);
        if self.is_tied && (!can_tie || self.clobbers_early) {
            return Err("a tie takes one result that is no early clobber, and a last source like it".into());
        } else if self.is_fixed && (self.is_tied || self.clobbers_early) {
            return Err("fixed operands are neither tied nor early clobbers".into());
        } else if !self.is_fixed && !self.clobbers.is_empty() {
            return Err("beside clobbers, the operands must be fixed".into());
        }
        Ok(())
    }

    fn check_fixed(&self) -> Result<(), String> {
        let written = [&self.results[..], &self.clobbers].concat();
        for (ranges, role) in [(&written, "outputs"), (&self.sources, "inputs")] {
            let mut registers: Vec<Reg> = ranges.iter().flat_map(|range| range.regs()).collect();
            registers.sort_unstable();
            if let Some(pair) = registers.windows(2).find(|pair| pair[0] == pair[1]) {
                return Err(format!("two {role} are in {}", pair[0]));
            }
        }
        Ok(())
    }
}
