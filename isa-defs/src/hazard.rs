//! Pairs of instructions that the hardware does not keep apart by itself.
//!
//! A hazard arises when the second instruction needs a register that the first has touched in the stated way. Each
//! instruction between the two gives one wait state, and `s_nop N` gives N + 1. The long hazards that start at a
//! matrix instruction are in [`MATRIX_HAZARDS`](crate::MATRIX_HAZARDS). Those of RDNA that time alone does not end
//! are in `alu_hazard.rs`.

use std::ops::{BitAnd, BitOr};

use crate::processor::Design;
use crate::{Generation, Processor};

/// Who asks for the wait states of a hazard. The compiler gives them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Authority {
    ManualAndLlvm,
    /// LLVM's code lacks them, so the emulator does not insist on them.
    ManualOnly,
}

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
    /// A VALU instruction, other than a matrix one, writes a VGPR or an AGPR.
    ValuWritesVector,
    /// The same, and it is no dot product either.
    NonDotWritesVector,
    /// `v_accvgpr_read_b32` writes a VGPR.
    CopiesFromAgpr,
    DotWritesVgpr,
    TranscendentalWritesVgpr,
    /// SDWA or `op_sel` moves a result within its VGPR. Packed math counts if `op_sel_hi` is set for its first source,
    /// and a conversion to fp4 always does.
    WritesPartOfVgpr,
    /// A conversion writes a byte or a half of a VGPR, even the lowest.
    ConvertsIntoPart,
    /// A vector memory instruction is an atomic on floats. Any VALU instruction or wait ends the hazard early.
    FloatAtomic,
    /// `s_setprio` or `s_sethalt`.
    SetsWaveState,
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
    /// Any but a matrix instruction reads or writes a VGPR. One with the first's opcode may accumulate into it.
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
    /// A matrix instruction reads a VGPR or an AGPR.
    MatrixReadsVector,
    MatrixReadsVgpr,
    /// A matrix instruction has an AGPR in A or B.
    MatrixMultipliesAgpr,
    /// A matrix instruction has a register in C.
    MatrixReadsAddend,
    MatrixAfterExec,
    /// A conversion writes a byte or a half of a VGPR.
    ConvertsIntoPart,
    /// A load into LDS reads its address there.
    LdsLoadReadsM0,
    /// `v_permlane16_swap_b32` or `v_permlane32_swap_b32` reads either of its operands.
    RowSwapReadsVgpr,
    RowSwapAfterExec,
    /// `s_denorm_mode`.
    SetsDenormalMode,
    /// `s_getreg` reads the wave's status.
    GetsWaveState,
}

#[derive(Debug)]
pub struct Hazard {
    /// For messages: what the two instructions do.
    pub description: &'static str,
    pub cause: Cause,
    pub need: Need,
    pub authority: Authority,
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
pub(crate) const fn inherit<T: Copy>(none: T, mut changes: &[(Design, T)]) -> [T; Design::COUNT] {
    let mut by_design = [none; _];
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
    (rdna2) => { Design::Rdna2 };
    (rdna3) => { Design::Rdna3 };
    (rdna3_5) => { Design::Rdna3_5 };
    (rdna4) => { Design::Rdna4 };
}
pub(crate) use design;

#[rustfmt::skip]
macro_rules! authority {
    () => { Authority::ManualAndLlvm };
    ($named:ident) => { Authority::$named };
}

macro_rules! hazards {
    ($($cause:ident $need:ident [$($since:ident $wait_states:literal),+] $($authority:ident)?, $description:literal;)*) => {
        [$(Hazard {
            description: $description,
            cause: Cause::$cause,
            need: Need::$need,
            authority: authority!($($authority)?),
            by_design: inherit(0, &[$((design!($since), $wait_states)),+]),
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
    ValuWritesVector         MatrixReadsVgpr           [cdna1 2, cdna2 0],
        "a VALU writes a VGPR that a matrix instruction reads";
    ValuWritesVector         MatrixMultipliesAgpr      [cdna1 3, cdna2 0],
        "an AGPR is written and then multiplied";
    ValuWritesVector         MatrixReadsAddend         [cdna1 1, cdna2 0],
        "an AGPR is written and then added to a product";
    NonDotWritesVector       MatrixReadsVector         [cdna2 2],
        "a VALU writes a register that a matrix instruction reads";
    ValuWritesScalar         MatrixAfterExec           [cdna1 4],
        "a VALU writes EXEC before a matrix instruction";
    DotWritesVgpr            MatrixReadsVector         [cdna2 3] ManualOnly,
        "a matrix instruction reads the result of a dot product";
    ConvertsIntoPart         ConvertsIntoPart          [cdna3 1] ManualOnly,
        "two conversions write parts of one VGPR";
    SaluWritesScalar         LdsLoadReadsM0            [gfx9 1],
        "an SALU writes M0 before a load into LDS";
    ValuWritesVector         RowSwapReadsVgpr          [cdna4 2],
        "a VALU writes a VGPR that v_permlane reads";
    ValuWritesScalar         RowSwapAfterExec          [cdna4 4],
        "a VALU writes EXEC before v_permlane";
    SetsHardwareRegister     SetsHardwareRegister      [rdna2 1] ManualOnly,
        "s_setreg writes a register twice";
    FloatAtomic              SetsDenormalMode          [rdna2 3],
        "s_denorm_mode follows an atomic on floats";
    SetsWaveState            GetsWaveState             [rdna4 1] ManualOnly,
        "s_getreg reads the state that s_setprio or s_sethalt has set";
};

/// Applies only where the instruction just before the second is `v_accvgpr_read_b32` or `v_accvgpr_write_b32`.
pub const HAZARD_ACROSS_AGPR_COPY: &Hazard = &hazards! {
    ValuWritesVector         MemoryReadsVgpr           [cdna1 2, cdna2 0],
        "a VALU writes a VGPR that a memory instruction reads after a copy of an AGPR";
}[0];

/// Applies only where the instruction just before the second is a matrix instruction on f64.
pub const HAZARD_ACROSS_F64_MATRIX: &Hazard = &hazards! {
    ValuWritesVector         MemoryReadsVgpr           [cdna2 2, cdna3 0],
        "a VALU writes a register that a memory instruction reads after an f64 matrix instruction";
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
    /// The most wait states that one `s_nop` gives.
    #[inline]
    pub const fn longest_nop(&self) -> u8 {
        if matches!(self.generation, Generation::Gfx6 | Generation::Gfx7 | Generation::Gfx8) { 8 } else { 16 }
    }

    /// The most wait states that any hazard here needs, and so the farthest that a search for one looks back.
    pub fn longest_hazard(&self) -> u8 {
        HAZARDS.iter().chain([HAZARD_ACROSS_AGPR_COPY]).map(|row| row.wait_states(self)).fold(0, u8::max)
    }

    /// The wait states that it needs between these two kinds of instruction.
    pub fn wait_states(&self, cause: Cause, need: Need) -> u8 {
        HAZARDS.iter().find(|row| (row.cause, row.need) == (cause, need)).map_or(0, |row| row.wait_states(self))
    }
}
