//! What one instruction costs, in both cycle models.

use wavelift_isa::{Cost, Format, Inst, Matrix, Processor, WaveSize};

use crate::program::Unit;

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
    pub(crate) fn of(inst: &Inst, unit: Unit, wait_states: u16, processor: &Processor) -> Self {
        let figures = processor.compute_unit();
        let row = inst.row();
        // A wave that is wider than the processor's default goes through a vector unit in several turns.
        let has_lanes = row.format.is_vmem() || row.format == Format::Ds || row.format.is_valu();
        let is_once = !has_lanes || unit == Unit::ScalarFloat;
        let turns = if is_once { 1 } else { (inst.wave_size.lanes() / WaveSize::default_on(processor).lanes()) as u16 };
        let holding_port = |cycles: u16| Self { issue: cycles, latency: cycles * wait_states, matrix: 0 };
        let full_rate = holding_port(turns * figures.full_rate_cycles);
        match (row.cost, row.wmma) {
            (_, Some(wmma)) => holding_port(wmma.cycles()),
            (Cost::Simple, _) => full_rate,
            (Cost::Transcendental | Cost::Multiply | Cost::Double, _) => {
                holding_port(turns * figures.quarter_rate_cycles)
            }
            (Cost::Matrix, _) => {
                let passes = inst.matrix().map_or(0, |matrix| matrix.passes(processor));
                Self { matrix: (Matrix::PASS_CYCLES * passes).into(), ..full_rate }
            }
        }
    }

    /// The cycles from the end of an instruction's issue until its results can be used. Waits cover those of loads.
    pub(crate) fn result_delay(inst: &Inst, unit: Unit, processor: &Processor) -> u16 {
        let figures = processor.compute_unit();
        match unit {
            _ if inst.row().format.is_valu() => figures.vector_result_delay,
            Unit::Scalar => figures.scalar_result_delay,
            Unit::ScalarFloat => figures.scalar_float_result_delay,
            _ => 0,
        }
    }
}
