//! Finds the wait states that an instruction lacks after matrix instructions.
//!
//! Their hazards last four times as long as any other, so they have a window of their own, which a function without
//! matrix instructions does without.

use wavelift_isa::{Feature, HAZARD_ACROSS_F64_MATRIX, Inst, LONGEST_MATRIX_HAZARD, Pipeline, Processor};

use super::search::Search;
use crate::code::Code;

pub struct MatrixWindow {
    /// For how many more instructions of the block an earlier matrix instruction may matter.
    exposure: u8,
}

impl MatrixWindow {
    pub fn if_needed(code: &Code, processor: &Processor) -> Option<Self> {
        let mut insts = code.blocks.values().flatten();
        let is_needed = processor.has(Feature::Agprs) && insts.any(|inst| inst.row().matrix.is_some());
        is_needed.then_some(Self { exposure: 0 })
    }

    /// For how many wait states some hazard may still be open, from the instruction at which `search` starts.
    pub fn open_for(&self, search: &Search) -> u8 {
        if search.previous_inst().is_none() { LONGEST_MATRIX_HAZARD } else { self.exposure }
    }

    /// Moves past the instruction at which `search` starts, and gives the wait states that it lacks.
    pub fn step(&mut self, search: &Search, inst: &Inst) -> u8 {
        self.exposure = self.open_for(search);
        let missing = if self.exposure > 0 { missing_wait_states(search, inst) } else { 0 };
        self.exposure = match inst.row().matrix {
            Some(_) => LONGEST_MATRIX_HAZARD,
            None => self.exposure.saturating_sub(1 + missing),
        };
        missing
    }
}

fn missing_wait_states(search: &Search, second: &Inst) -> u8 {
    let processor = search.processor;
    if second.matrix_accesses(processor).next().is_none() {
        return 0;
    }
    let missing = search.worst_path(LONGEST_MATRIX_HAZARD, |first| first.matrix_wait_states(second, processor));
    let is_on_doubles =
        |inst: &Inst| inst.matrix().is_some_and(|matrix| matrix.pipeline(processor) == Pipeline::Double);
    if second.has_need(HAZARD_ACROSS_F64_MATRIX.need) && search.previous_inst().is_none_or(is_on_doubles) {
        missing.max(search.missing_wait_states(HAZARD_ACROSS_F64_MATRIX, second))
    } else {
        missing
    }
}
