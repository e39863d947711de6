//! Ties the allocator's records to the final instructions. Nothing here runs unless a report is asked for.
//!
//! A recorded allocation leaves in each [`mir::Inst::line`] the way to one of its steps, and the step has what `line`
//! was before. So a final instruction leads back through the SGPRs' record and then the VGPRs' to the input.
//!
//! Assumes that finishing keeps each block's instructions in order, apart from those that it pairs, and removes none
//! but waits and unreachable ones. A pair has the line of its first half.

use std::collections::VecDeque;

use wavelift_finish::{Emitted, PAIRING_DISTANCE};
use wavelift_isa::{Generation, Inst, Listing};
use wavelift_mir as mir;
use wavelift_regalloc::Origin;
use wavelift_regalloc::record::Record;

use crate::limits::Rule;

/// How one entry function's registers were allocated.
#[derive(Debug, Default)]
pub struct Trace {
    /// The line of its definition.
    pub line: u32,
    /// For each final instruction, the line of the input, or 0.
    pub lines: Vec<u32>,
    pub vector: Allocation,
    pub scalar: Allocation,
    /// The AGPRs that are allocated to values. Any others hold spilled VGPRs.
    pub accumulator_agprs: u16,
    /// The VGPRs that hold spilled SGPRs, or through which they pass.
    pub sgpr_spill_vgprs: u32,
    /// The SGPRs through which spilled ones reach scratch, if any do.
    pub overflow_sgprs: u32,
    /// By block, what goes into finishing: each instruction with its `line`.
    emitted: Vec<VecDeque<(Inst, u32)>>,
}

/// One register file's part of a [`Trace`].
#[derive(Debug, Default)]
pub struct Allocation {
    pub budget: u32,
    pub rule: Rule,
    pub record: Record,
    /// For each final instruction.
    pub origins: Vec<Origin>,
}

impl Allocation {
    /// Finds the origins of the instructions with these `line`s, and gives each the `line` that it had before.
    fn follow(&mut self, lines: &mut [u32]) {
        for line in lines {
            let origin = self.record.origin(*line);
            *line = origin.step.map_or(0, |step| self.record.after[step].line);
            self.origins.push(origin);
        }
    }
}

impl Trace {
    pub(crate) fn new(line: u32) -> Self {
        Self { line, ..Self::default() }
    }

    /// Takes the place of an earlier attempt's.
    pub(crate) fn note_allocation(&mut self, file: mir::File, budget: u32, rule: Rule, record: Record) {
        let allocation = if file == mir::File::Vector { &mut self.vector } else { &mut self.scalar };
        *allocation = Allocation { budget, rule, record, origins: Vec::new() };
    }

    pub(crate) fn note_emitted(&mut self, Emitted { code, lines, .. }: &Emitted, generation: Generation) {
        for (insts, lines) in code.blocks.values().zip(lines.values()) {
            let emitted = insts.iter().copied().zip(lines.iter().copied());
            self.emitted.push(emitted.filter(|(inst, _)| inst.waits(generation).is_none()).collect());
        }
    }

    pub(crate) fn note_listing(&mut self, listing: &Listing) {
        self.lines = vec![0; listing.insts.len()];
        for (mut emitted, bounds) in std::mem::take(&mut self.emitted).into_iter().zip(listing.labels.windows(2)) {
            for at in bounds[0] as usize..bounds[1] as usize {
                self.lines[at] = take_line(&mut emitted, &listing.insts[at]).unwrap_or(0);
            }
        }
        self.scalar.follow(&mut self.lines);
        self.vector.follow(&mut self.lines);
        // An SGPR's move that serves a VGPR's has inherited its line, but is not that move.
        for (vector, scalar) in self.vector.origins.iter_mut().zip(&self.scalar.origins) {
            vector.added = vector.added.filter(|_| scalar.added.is_none());
        }
    }
}

/// Removes what a final instruction was made from, if that is among the next few that were emitted.
fn take_line(emitted: &mut VecDeque<(Inst, u32)>, inst: &Inst) -> Option<u32> {
    let mut take = |is_source: &dyn Fn(usize, &Inst) -> bool| {
        let mut near = emitted.iter().take(2 * PAIRING_DISTANCE).enumerate();
        let index = near.position(|(index, (source, _))| is_source(index, source))?;
        emitted.remove(index).map(|(_, line)| line)
    };
    if let Some(halves) = inst.halves() {
        // The sources of a half may have been exchanged.
        let [x, y] = halves
            .map(|half| take(&|_, source| source.pairing_bank().is_some() && source.operands[0] == half.operands[0]));
        return x.or(y);
    }
    // Instructions that have moved down to a pair may still stand before it.
    take(&|_, source| source.opcode == inst.opcode && source.operands[0] == inst.operands[0])
        .or_else(|| take(&|index, source| index == 0 && source.opcode == inst.opcode))
}
