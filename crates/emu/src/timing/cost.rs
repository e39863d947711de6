//! What one instruction costs, in both cycle models.

use wavelift_isa::{Cost, Inst, Matrix, Processor};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct InstCost {
    /// The cycles for which it holds its SIMD's issue port, so that no other wave can issue.
    pub issue: u16,
    /// The cycles until its own wave can issue again, not counting a taken branch or a wait for memory.
    pub latency: u16,
    /// The cycles for which it holds its SIMD's matrix core. Only other matrix instructions wait for that, since wait
    /// states already keep the users of its result away.
    pub matrix: u16,
}

impl InstCost {
    /// `wait_states` is how many the instruction counts as, which is more than one only for `s_nop`.
    pub(crate) fn of(inst: &Inst, wait_states: u16, processor: &Processor) -> Self {
        let unit = processor.compute_unit();
        let full_rate = Self { issue: unit.full_rate_cycles, latency: unit.full_rate_cycles * wait_states, matrix: 0 };
        match inst.row().cost {
            Cost::Simple => full_rate,
            Cost::Transcendental | Cost::Multiply | Cost::Double => {
                Self { issue: unit.quarter_rate_cycles, latency: unit.quarter_rate_cycles, matrix: 0 }
            }
            Cost::Matrix => {
                let passes = inst.matrix().map_or(0, |matrix| matrix.passes(processor));
                Self { matrix: (Matrix::PASS_CYCLES * passes).into(), ..full_rate }
            }
        }
    }
}
