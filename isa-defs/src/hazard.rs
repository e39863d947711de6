//! Pairs of instructions that the hardware does not keep apart by itself.
//!
//! A hazard arises when the second instruction needs a register that the first has touched in the stated way. Each
//! instruction between the two gives one wait state, and `s_nop N` gives N + 1.

use crate::Processor;

/// The most wait states that one `s_nop` gives.
pub const MAX_NOP_WAIT_STATES: u8 = 8;

/// What the first instruction of a hazard does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A VALU instruction writes a scalar register, VCC and EXEC included.
    ValuWritesScalar,
    SaluWritesScalar,
    /// Any instruction writes a VGPR.
    WritesVgpr,
    /// `s_setreg` writes a hardware register.
    SetsHardwareRegister,
    /// A flat-family instruction, or a buffer one with no SGPR offset, sends more than 64 bits of data from VGPRs.
    SendsWideData,
}

impl Cause {
    pub const COUNT: usize = Self::SendsWideData as usize + 1;
}

/// What the second instruction of a hazard does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    ScalarLoadReads,
    ScalarBufferLoadReads,
    /// A vector memory instruction reads a scalar register, EXEC included.
    VectorMemoryReadsScalar,
    DivFmasReadsVcc,
    /// `v_readlane_b32` or `v_writelane_b32` reads its lane number.
    SelectsLane,
    GetsHardwareRegister,
    SetsHardwareRegister,
    ValuWritesVgpr,
    DppReadsVgpr,
    DppReadsExec,
    MessageReadsM0,
    ScalarMoveRelativeReadsM0,
}

#[derive(Debug)]
pub struct Hazard {
    /// For messages: what the two instructions do.
    pub description: &'static str,
    pub cause: Cause,
    pub need: Need,
    by_generation: [u8; 4],
}

impl Hazard {
    /// Zero where the processor does not have the hazard.
    #[inline]
    pub const fn wait_states(&self, processor: &Processor) -> u8 {
        self.by_generation[processor.generation as usize]
    }
}

macro_rules! hazards {
    ($($cause:ident $need:ident $by_generation:expr, $description:literal;)*) => {
        &[$(Hazard { description: $description, cause: Cause::$cause, need: Need::$need, by_generation: $by_generation }),*]
    };
}

/// The wait states are those of gfx6, gfx7, gfx8 and gfx9.
pub const HAZARDS: &[Hazard] = hazards! {
    ValuWritesScalar     ScalarLoadReads           [4, 0, 0, 0], "a VALU writes an SGPR that a scalar load reads";
    SaluWritesScalar     ScalarBufferLoadReads     [4, 0, 0, 0], "an SALU writes an SGPR that s_buffer_load reads";
    ValuWritesScalar     VectorMemoryReadsScalar   [0, 0, 5, 5], "a VALU writes an SGPR that vector memory reads";
    ValuWritesScalar     DivFmasReadsVcc           [4, 4, 4, 4], "a VALU writes VCC before v_div_fmas";
    ValuWritesScalar     SelectsLane               [4, 4, 4, 4], "a VALU writes an SGPR that selects a lane";
    SetsHardwareRegister GetsHardwareRegister      [2, 2, 2, 2], "s_setreg writes a register that s_getreg reads";
    SetsHardwareRegister SetsHardwareRegister      [1, 1, 2, 2], "s_setreg writes a register twice";
    SendsWideData        ValuWritesVgpr            [0, 1, 1, 1], "a VALU overwrites the data of a wide store";
    WritesVgpr           DppReadsVgpr              [0, 0, 2, 2], "a VGPR is written before DPP reads it";
    ValuWritesScalar     DppReadsExec              [0, 0, 5, 5], "a VALU writes EXEC before DPP";
    SaluWritesScalar     MessageReadsM0            [0, 0, 1, 1], "an SALU writes M0 before s_sendmsg";
    SaluWritesScalar     ScalarMoveRelativeReadsM0 [0, 0, 0, 1], "an SALU writes M0 before s_movrel";
};
