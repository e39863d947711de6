//! The scheduler's model of time, which it counts in instructions. A pass of the matrix core is as long as one.

use wavelift_isa::{Cause, Cost, Format, MatrixNeed, Need, Processor};
use wavelift_mir::{Arg, File, Inst, Op};

/// The cycles that a load is given. They are a few more than it takes alone, as others may be ahead of it.
const VECTOR_MEMORY_CYCLES: u16 = 440;
/// The same for LDS and scalar memory.
const NEAR_MEMORY_CYCLES: u16 = 80;

#[derive(Clone, Copy)]
pub struct Latencies {
    pub vector_memory: u16,
    near_memory: u16,
    /// The further wait before a vector instruction reads what the vector unit has put in SGPRs, such as a comparison.
    pub scalar_result: u16,
    /// The wait before a matrix instruction reads any result of the vector unit.
    pub before_product: u16,
    /// The waits before any use of a result, for each kind of arithmetic.
    transcendental: u16,
    packed: u16,
    vector: u16,
    scalar: u16,
    processor: &'static Processor,
}

impl Latencies {
    pub fn of(processor: &'static Processor) -> Self {
        let unit = processor.compute_unit();
        let instructions = |cycles: u16| cycles / unit.full_rate_cycles;
        let wait_states = |cause, need| u16::from(processor.wait_states(cause, need));
        let vector = instructions(unit.vector_result_delay);
        Self {
            vector_memory: instructions(VECTOR_MEMORY_CYCLES),
            near_memory: instructions(NEAR_MEMORY_CYCLES),
            scalar_result: wait_states(Cause::ValuWritesScalar, Need::ValuReadsScalar),
            before_product: wait_states(Cause::ValuWritesVector, Need::MatrixReadsVgpr)
                .max(wait_states(Cause::NonDotWritesVector, Need::MatrixReadsVector)),
            transcendental: vector.max(wait_states(Cause::TranscendentalWritesVgpr, Need::PlainValuReadsVgpr)),
            packed: vector.max(wait_states(Cause::WritesPartOfVgpr, Need::ValuUsesVgpr)),
            vector,
            scalar: instructions(unit.scalar_result_delay),
            processor,
        }
    }

    /// The time from an instruction's issue until its results can be used. 1 means by the next instruction.
    #[inline]
    pub fn latency(self, inst: &Inst) -> u16 {
        let Some(opcode) = inst.opcode() else { return 1 };
        let row = opcode.row();
        if row.cost == Cost::Transcendental {
            1 + self.transcendental
        } else if let Some(matrix) = inst.matrix() {
            1 + u16::from(matrix.wait_states(MatrixNeed::ValuReads, self.processor))
        } else if row.format == Format::Vop3p {
            1 + self.packed
        } else if !row.format.is_memory() {
            1 + if row.format.is_valu() { self.vector } else { self.scalar }
        } else if inst.results().iter().all(|&result| result == Arg::Off) {
            1
        } else if row.format.is_vmem() {
            self.vector_memory
        } else {
            self.near_memory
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
