//! Pairs of instructions that the hardware does not keep apart by itself.
//!
//! A hazard arises when the second instruction needs a register that the first has touched in the stated way. Each
//! instruction between the two gives one wait state, and `s_nop N` gives N + 1.

use std::ops::{BitAnd, BitOr};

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
    /// Any instruction reads or writes a VGPR. One with the same opcode as the first may accumulate into it.
    UsesVgprOutsideChain,
    /// A VALU instruction reads VCC, or a scalar register that it names.
    ValuReadsScalar,
    /// `v_readlane_b32` or `v_readfirstlane_b32` reads its VGPR.
    ReadsLaneOfVgpr,
    /// `v_readlane_b32`, `v_readfirstlane_b32` or `v_writelane_b32` follows a write of EXEC.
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

/// The wait states of every design, from those of the designs that differ from their parents.
const fn inherit(mut changes: &[(Design, u8)]) -> [u8; Design::COUNT] {
    let mut by_design = [0; _];
    let mut index = 0;
    while index < Design::COUNT {
        if let Some(parent) = Design::ALL[index].parent() {
            assert!((parent as usize) < index, "a design is declared after its parent");
            by_design[index] = by_design[parent as usize];
        }
        if let [(design, wait_states), later @ ..] = changes
            && *design as usize == index
        {
            by_design[index] = *wait_states;
            changes = later;
        }
        index += 1;
    }
    assert!(changes.is_empty(), "a row lists each design once, in the order of their declaration");
    by_design
}

#[rustfmt::skip]
macro_rules! design {
    (gfx6) => { Design::Gfx6 };
    (gfx7) => { Design::Gfx7 };
    (gfx8) => { Design::Gfx8 };
    (gfx9) => { Design::Gfx9 };
    (cdna1) => { Design::Cdna1 };
    (cdna2) => { Design::Cdna2 };
    (cdna3) => { Design::Cdna3 };
    (cdna4) => { Design::Cdna4 };
}

macro_rules! hazards {
    ($($cause:ident $need:ident [$($since:ident $wait_states:literal),+], $description:literal;)*) => {
        [$(Hazard {
            description: $description,
            cause: Cause::$cause,
            need: Need::$need,
            by_design: inherit(&[$((design!($since), $wait_states)),+]),
        }),*]
    };
}

/// A number of wait states holds for the design that it stands with and those derived from it, until another entry
/// changes it. Before the first entry there is no hazard.
pub const HAZARDS: &[Hazard] = &hazards! {
    ValuWritesScalar         ScalarLoadReads           [gfx6 4, gfx7 0],
        "a VALU writes an SGPR that a scalar load reads";
    SaluWritesScalar         ScalarBufferLoadReads     [gfx6 4, gfx7 0],
        "an SALU writes an SGPR that s_buffer_load reads";
    ValuWritesScalar         VectorMemoryReadsScalar   [gfx8 5],
        "a VALU writes an SGPR that vector memory reads";
    ValuWritesScalar         DivFmasReadsVcc           [gfx6 4],
        "a VALU writes VCC before v_div_fmas";
    ValuWritesScalar         SelectsLane               [gfx6 4],
        "a VALU writes an SGPR that selects a lane";
    SetsHardwareRegister     GetsHardwareRegister      [gfx6 2],
        "s_setreg writes a register that s_getreg reads";
    SetsHardwareRegister     SetsHardwareRegister      [gfx6 1, gfx8 2],
        "s_setreg writes a register twice";
    SendsWideData            ValuWritesVgpr            [gfx7 1, cdna3 2],
        "a VALU overwrites the data of a wide store";
    WritesVgpr               DppReadsVgpr              [gfx8 2],
        "a VGPR is written before DPP reads it";
    ValuWritesScalar         DppReadsExec              [gfx8 5],
        "a VALU writes EXEC before DPP";
    SaluWritesScalar         MessageReadsM0            [gfx8 1],
        "an SALU writes M0 before s_sendmsg or s_ttracedata";
    SaluWritesScalar         ScalarMoveRelativeReadsM0 [gfx9 1],
        "an SALU writes M0 before s_movrel";
    ValuWritesVector         AgprWriteReadsVgpr        [cdna1 2, cdna2 0],
        "a VALU writes a VGPR that is copied to an AGPR";
    ValuWritesScalar         AgprWriteReadsExec        [cdna1 4, cdna2 0],
        "a VALU writes EXEC before a copy to an AGPR";
    ValuWritesVector         UsesAgpr                  [cdna1 3, cdna2 0],
        "an AGPR is written and then used";
    CopiesFromAgpr           MemoryReadsVgpr           [cdna1 2, cdna2 0],
        "a memory instruction reads a copy of an AGPR";
    DotWritesVgpr            UsesVgprOutsideChain      [cdna2 3],
        "the result of a dot product is used";
    ValuWritesScalar         ValuReadsScalar           [cdna3 2],
        "a VALU writes an SGPR that a VALU reads";
    ValuWritesVector         ReadsLaneOfVgpr           [cdna3 1],
        "a VALU writes a VGPR before one lane is read";
    ValuWritesScalar         LaneAccessAfterExec       [cdna3 4],
        "a VALU writes EXEC before an access to one lane";
    TranscendentalWritesVgpr PlainValuReadsVgpr        [cdna3 1],
        "a VALU reads a transcendental result";
    WritesPartOfVgpr         ValuUsesVgpr              [cdna3 1],
        "a VALU uses a VGPR that was written in parts";
};

/// Applies only where the instruction just before the second is `v_accvgpr_read_b32` or `v_accvgpr_write_b32`.
pub const HAZARD_ACROSS_AGPR_COPY: &Hazard = &hazards! {
    ValuWritesVector         MemoryReadsVgpr           [cdna1 2, cdna2 0],
        "a VALU writes a VGPR that a memory instruction reads after a copy of an AGPR";
}[0];

/// A row of [`HAZARDS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HazardId(u8);

impl HazardId {
    pub const fn new(index: usize) -> Self {
        assert!(index < HAZARDS.len());
        Self(index as u8)
    }

    #[inline]
    pub const fn row(self) -> &'static Hazard {
        &HAZARDS[self.0 as usize]
    }
}

/// A set of rows of [`HAZARDS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HazardSet(u64);

const _: () = assert!(HAZARDS.len() <= 8 * size_of::<HazardSet>(), "a set has a bit for each row");

impl HazardSet {
    pub const EMPTY: Self = Self(0);

    /// The rows that pass a test.
    pub fn of_rows(test: impl Fn(&Hazard) -> bool) -> Self {
        (0..HAZARDS.len()).map(HazardId::new).filter(|id| test(id.row())).collect()
    }

    #[inline]
    pub const fn insert(&mut self, id: HazardId) {
        self.0 |= 1 << id.0;
    }

    #[inline]
    pub const fn remove(&mut self, id: HazardId) {
        self.0 &= !(1 << id.0);
    }

    #[inline]
    pub const fn contains(self, id: HazardId) -> bool {
        self.0 >> id.0 & 1 != 0
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = HazardId> {
        std::iter::from_fn(move || {
            let lowest = (self.0 != 0).then(|| HazardId(self.0.trailing_zeros() as u8))?;
            self.0 &= self.0 - 1;
            Some(lowest)
        })
    }
}

impl BitAnd for HazardSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for HazardSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<HazardId> for HazardSet {
    fn from_iter<I: IntoIterator<Item = HazardId>>(ids: I) -> Self {
        let mut set = Self::EMPTY;
        for id in ids {
            set.insert(id);
        }
        set
    }
}

impl Processor {
    /// The most wait states that any hazard needs, and so the farthest that a search for one looks back.
    pub fn longest_hazard(&self) -> u8 {
        HAZARDS.iter().chain([HAZARD_ACROSS_AGPR_COPY]).map(|row| row.wait_states(self)).fold(0, u8::max)
    }

    /// The wait states that it needs between these two kinds of instruction.
    pub fn wait_states(&self, cause: Cause, need: Need) -> u8 {
        HAZARDS.iter().find(|row| (row.cause, row.need) == (cause, need)).map_or(0, |row| row.wait_states(self))
    }
}
