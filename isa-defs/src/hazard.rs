//! Pairs of instructions that the hardware does not keep apart by itself.
//!
//! A hazard arises when the second instruction needs a register that the first has touched in the stated way. Each
//! instruction between the two gives one wait state, and `s_nop N` gives N + 1.

use crate::Processor;
use crate::processor::Design;

/// The most wait states that one `s_nop` gives.
pub const MAX_NOP_WAIT_STATES: u8 = 8;

/// What the first instruction of a hazard does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A VALU instruction writes a scalar register, VCC and EXEC included.
    ValuWritesScalar,
    SaluWritesScalar,
    /// Any instruction writes a VGPR or an AGPR.
    WritesVgpr,
    /// `s_setreg` writes a hardware register.
    SetsHardwareRegister,
    /// A flat-family instruction, or a buffer one with no SGPR offset, sends more than 64 bits of data from VGPRs.
    SendsWideData,
    /// A VALU instruction writes a VGPR or an AGPR.
    ValuWritesVector,
    /// `v_accvgpr_read_b32` writes a VGPR.
    CopiesFromAgpr,
    DotWritesVgpr,
    TranscendentalWritesVgpr,
    /// SDWA or `op_sel` moves a result within its VGPR. Packed math counts if `op_sel_hi` is set for its first source.
    WritesPartOfVgpr,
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
    /// `v_accvgpr_write_b32` reads its source.
    AgprWriteReadsVgpr,
    AgprWriteReadsExec,
    /// `v_accvgpr_read_b32` or `v_accvgpr_write_b32` names an AGPR.
    UsesAgpr,
    /// A vector memory or LDS instruction reads a VGPR.
    MemoryReadsVgpr,
    /// Any instruction reads or writes a VGPR, but for the accumulator and result of one with the first's opcode.
    UsesVgprOutsideChain,
    /// A VALU instruction reads VCC, or a scalar register that it names.
    ValuReadsScalar,
    /// `v_readlane_b32` or `v_readfirstlane_b32` reads its VGPR.
    ReadsLaneOfVgpr,
    /// One of those two, or `v_writelane_b32`, follows a write of EXEC.
    LaneAccessAfterExec,
    /// A VALU instruction that is not transcendental reads a VGPR.
    PlainValuReadsVgpr,
    /// A VALU instruction reads or writes a VGPR.
    ValuUsesVgpr,
}

#[derive(Debug)]
pub struct Hazard {
    /// For messages: what the two instructions do.
    pub description: &'static str,
    pub cause: Cause,
    pub need: Need,
    by_design: [u8; Design::COUNT],
}

impl Hazard {
    /// Zero where the processor does not have the hazard.
    #[inline]
    pub const fn wait_states(&self, processor: &Processor) -> u8 {
        self.by_design[processor.design as usize]
    }
}

macro_rules! hazards {
    ($($cause:ident $need:ident $by_design:expr, $description:literal;)*) => {
        [$(Hazard { description: $description, cause: Cause::$cause, need: Need::$need, by_design: $by_design }),*]
    };
}

/// The wait states are those of gfx6, gfx7, gfx8, gfx9, gfx908, gfx90a and gfx942.
pub const HAZARDS: &[Hazard] = &hazards! {
    ValuWritesScalar         ScalarLoadReads           [4, 0, 0, 0, 0, 0, 0],
        "a VALU writes an SGPR that a scalar load reads";
    SaluWritesScalar         ScalarBufferLoadReads     [4, 0, 0, 0, 0, 0, 0],
        "an SALU writes an SGPR that s_buffer_load reads";
    ValuWritesScalar         VectorMemoryReadsScalar   [0, 0, 5, 5, 5, 5, 5],
        "a VALU writes an SGPR that vector memory reads";
    ValuWritesScalar         DivFmasReadsVcc           [4, 4, 4, 4, 4, 4, 4],
        "a VALU writes VCC before v_div_fmas";
    ValuWritesScalar         SelectsLane               [4, 4, 4, 4, 4, 4, 4],
        "a VALU writes an SGPR that selects a lane";
    SetsHardwareRegister     GetsHardwareRegister      [2, 2, 2, 2, 2, 2, 2],
        "s_setreg writes a register that s_getreg reads";
    SetsHardwareRegister     SetsHardwareRegister      [1, 1, 2, 2, 2, 2, 2],
        "s_setreg writes a register twice";
    SendsWideData            ValuWritesVgpr            [0, 1, 1, 1, 1, 1, 2],
        "a VALU overwrites the data of a wide store";
    WritesVgpr               DppReadsVgpr              [0, 0, 2, 2, 2, 2, 2],
        "a VGPR is written before DPP reads it";
    ValuWritesScalar         DppReadsExec              [0, 0, 5, 5, 5, 5, 5],
        "a VALU writes EXEC before DPP";
    SaluWritesScalar         MessageReadsM0            [0, 0, 1, 1, 1, 1, 1],
        "an SALU writes M0 before s_sendmsg or s_ttracedata";
    SaluWritesScalar         ScalarMoveRelativeReadsM0 [0, 0, 0, 1, 1, 1, 1],
        "an SALU writes M0 before s_movrel";
    ValuWritesVector         AgprWriteReadsVgpr        [0, 0, 0, 0, 2, 0, 0],
        "a VALU writes a VGPR that is copied to an AGPR";
    ValuWritesScalar         AgprWriteReadsExec        [0, 0, 0, 0, 4, 0, 0],
        "a VALU writes EXEC before a copy to an AGPR";
    ValuWritesVector         UsesAgpr                  [0, 0, 0, 0, 3, 0, 0],
        "an AGPR is written and then used";
    CopiesFromAgpr           MemoryReadsVgpr           [0, 0, 0, 0, 2, 0, 0],
        "a memory instruction reads a copy of an AGPR";
    DotWritesVgpr            UsesVgprOutsideChain      [0, 0, 0, 0, 0, 3, 3],
        "the result of a dot product is used";
    ValuWritesScalar         ValuReadsScalar           [0, 0, 0, 0, 0, 0, 2],
        "a VALU writes an SGPR that a VALU reads";
    ValuWritesVector         ReadsLaneOfVgpr           [0, 0, 0, 0, 0, 0, 1],
        "a VALU writes a VGPR before one lane is read";
    ValuWritesScalar         LaneAccessAfterExec       [0, 0, 0, 0, 0, 0, 4],
        "a VALU writes EXEC before an access to one lane";
    TranscendentalWritesVgpr PlainValuReadsVgpr        [0, 0, 0, 0, 0, 0, 1],
        "a VALU reads a transcendental result";
    WritesPartOfVgpr         ValuUsesVgpr              [0, 0, 0, 0, 0, 0, 1],
        "a VALU uses a VGPR that was written in parts";
};

/// Applies only where the instruction just before the second is `v_accvgpr_read_b32` or `v_accvgpr_write_b32`.
pub const HAZARD_ACROSS_AGPR_COPY: &Hazard = &hazards! {
    ValuWritesVector         MemoryReadsVgpr           [0, 0, 0, 0, 2, 0, 0],
        "a VALU writes a VGPR that a memory instruction reads after a copy of an AGPR";
}[0];

impl Processor {
    /// The wait states that it needs between these two kinds of instruction.
    pub fn wait_states(&self, cause: Cause, need: Need) -> u8 {
        HAZARDS.iter().find(|row| (row.cause, row.need) == (cause, need)).map_or(0, |row| row.wait_states(self))
    }
}
