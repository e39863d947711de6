//! The scheduler's model of time, which it counts in instructions. A pass of the matrix core is as long as one.

use wavelift_isa::{Cause, Cost, Format, MatrixNeed, Need, Processor};
use wavelift_mir::{Arg, File, Inst, Op};

use super::alias::touches_memory;

pub const VECTOR_MEMORY_LATENCY: u8 = 110;
/// The latency of LDS and of scalar memory.
const NEAR_MEMORY_LATENCY: u8 = 20;

/// The wait states that a result of the vector unit needs before another vector instruction reads it.
#[derive(Clone, Copy)]
pub struct Latencies {
    /// For a result in SGPRs, such as a comparison's.
    pub scalar_result: u8,
    /// For any result that a matrix instruction reads.
    pub before_product: u8,
    transcendental: u8,
    packed: u8,
    processor: &'static Processor,
}

impl Latencies {
    pub fn of(processor: &'static Processor) -> Self {
        Self {
            scalar_result: processor.wait_states(Cause::ValuWritesScalar, Need::ValuReadsScalar),
            before_product: processor
                .wait_states(Cause::ValuWritesVector, Need::MatrixReadsVgpr)
                .max(processor.wait_states(Cause::NonDotWritesVector, Need::MatrixReadsVector)),
            transcendental: processor.wait_states(Cause::TranscendentalWritesVgpr, Need::PlainValuReadsVgpr),
            packed: processor.wait_states(Cause::WritesPartOfVgpr, Need::ValuUsesVgpr),
            processor,
        }
    }

    /// The time from an instruction's issue until its results can be used. 1 means by the next instruction.
    #[inline]
    pub fn latency(self, inst: &Inst) -> u8 {
        let Some(opcode) = inst.opcode() else { return 1 };
        let row = opcode.row();
        if row.cost == Cost::Transcendental {
            1 + self.transcendental
        } else if let Some(matrix) = inst.matrix() {
            1 + matrix.wait_states(MatrixNeed::ValuReads, self.processor)
        } else if row.format == Format::Vop3p {
            1 + self.packed
        } else if !touches_memory(row.format) || inst.results().iter().all(|&result| result == Arg::Off) {
            1
        } else if row.format.is_vmem() {
            VECTOR_MEMORY_LATENCY
        } else {
            NEAR_MEMORY_LATENCY
        }
    }

    /// For how long an instruction keeps the matrix core busy.
    #[inline]
    pub fn passes(self, inst: &Inst) -> u8 {
        inst.matrix().map_or(0, |matrix| matrix.passes(self.processor))
    }

    /// Whether a user that came right after this instruction might have to wait.
    #[inline]
    pub fn may_stall_users(self, inst: &Inst) -> bool {
        let gives_mask = || matches!(inst.results(), [Arg::Pair([low, _])] if low.file() == File::Scalar);
        self.latency(inst) > 1 || loads_into_lds(inst) || self.scalar_result > 0 && gives_mask()
    }
}

/// Such a load has no result. What stalls is a later wait, perhaps in the next round of a loop.
#[inline]
pub fn loads_into_lds(inst: &Inst) -> bool {
    matches!(inst.op, Op::WithM0(opcode) if opcode.row().memory.is_some_and(|memory| memory.is_into_lds))
}
