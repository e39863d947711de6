//! The figures of the cycle models: the shape of a compute unit, and how long things take on it.
//!
//! Counts, widths and issue rates follow AMD's manuals and white papers. Those give no latencies of memory or of
//! branches, so these are round assumptions.

use crate::Processor;
use crate::processor::Design;

/// One compute unit of a processor. Times are in clock cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ComputeUnit {
    pub simds: u32,
    /// How many work-groups of more than one wave can be resident, since each takes a barrier.
    pub barriers: u32,
    /// The size of a line of the vector cache, which is filled and read at one line a cycle.
    pub cache_line_bytes: u32,
    /// A full-rate instruction, which takes a wave of the default size through a SIMD.
    pub full_rate_cycles: u16,
    /// An instruction of any [`Cost`](crate::Cost) class that is slower. Real f64 rates differ between products.
    pub quarter_rate_cycles: u16,
    /// From the end of an ALU instruction's issue until another can use its result. On GCN, issue is slow enough to
    /// hide that.
    pub vector_result_delay: u16,
    pub scalar_result_delay: u16,
    pub scalar_float_result_delay: u16,
    /// From a taken branch to the instruction at its target.
    pub branch_latency: u16,
    /// From the issue of an access to its result.
    pub lds_latency: u16,
    pub scalar_memory_latency: u16,
    pub vector_memory_latency: u16,
}

const GCN: ComputeUnit = ComputeUnit {
    simds: 4,
    barriers: 16,
    cache_line_bytes: 64,
    full_rate_cycles: 4,
    quarter_rate_cycles: 16,
    vector_result_delay: 0,
    scalar_result_delay: 0,
    scalar_float_result_delay: 0,
    branch_latency: 16,
    lds_latency: 64,
    scalar_memory_latency: 64,
    vector_memory_latency: 400,
};

const CDNA3: ComputeUnit = ComputeUnit { cache_line_bytes: 128, ..GCN };

/// Half of a work-group processor. Its SIMDs have 32 lanes. The RDNA 3.5 manual gives the scalar unit's latencies, and
/// the vector unit's follows from `s_delay_alu`, which looks four instructions back.
const RDNA: ComputeUnit = ComputeUnit {
    simds: 2,
    cache_line_bytes: 128,
    full_rate_cycles: 1,
    quarter_rate_cycles: 4,
    vector_result_delay: 4,
    scalar_result_delay: 1,
    scalar_float_result_delay: 3,
    ..GCN
};

impl Processor {
    #[inline]
    pub const fn compute_unit(&self) -> &'static ComputeUnit {
        match self.design {
            Design::Gfx6 | Design::Gfx7 | Design::Gfx8 | Design::Gfx9 | Design::Cdna1 | Design::Cdna2 => &GCN,
            Design::Cdna3 | Design::Cdna4 => &CDNA3,
            Design::Rdna2 | Design::Rdna3 | Design::Rdna3_5 | Design::Rdna4 => &RDNA,
        }
    }
}
