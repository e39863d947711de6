//! Ties the allocator's records to the final instructions. Nothing here runs unless a report is asked for.
//!
//! A recorded allocation leaves in each [`mir::Inst::line`] the way to one of its steps, and the step has what `line`
//! was before. So a final instruction leads back through the SGPRs' record and then the VGPRs' to the input.
//!
//! Assumes that finishing keeps each block's instructions in order, and removes none but waits and unreachable ones.

use wavelift_finish::Emitted;
use wavelift_isa::{Listing, Opcode};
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
    /// By block, what goes into finishing: the opcode that each instruction will have, and its `line`.
    emitted: Vec<Vec<(Opcode, u32)>>,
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

    pub(crate) fn note_emitted(&mut self, Emitted { code, lines, .. }: &Emitted) {
        for (insts, lines) in code.blocks.values().zip(lines.values()) {
            let emitted = insts.iter().map(|inst| inst.opcode).zip(lines.iter().copied());
            self.emitted.push(emitted.filter(|(opcode, _)| *opcode != Opcode::s_waitcnt).collect());
        }
    }

    pub(crate) fn note_listing(&mut self, listing: &Listing) {
        self.lines = vec![0; listing.insts.len()];
        for (emitted, bounds) in std::mem::take(&mut self.emitted).into_iter().zip(listing.labels.windows(2)) {
            let mut emitted = emitted.into_iter().peekable();
            for at in bounds[0] as usize..bounds[1] as usize {
                let own = emitted.next_if(|(opcode, _)| *opcode == listing.insts[at].opcode);
                self.lines[at] = own.map_or(0, |(_, line)| line);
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
