//! One row per processor, and the facts that follow from its design.

use std::ops::RangeInclusive;

use crate::feature::Features;
use crate::{Feature, Format, Reg, RegRange, Row};

/// A family of processors that number and encode their instructions alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Generation {
    Gfx6,
    Gfx7,
    Gfx8,
    Gfx9,
    /// RDNA 2, which is gfx10.3.
    Gfx10,
    Gfx11,
    Gfx12,
}

impl Generation {
    pub const ALL: &[Generation] =
        &[Self::Gfx6, Self::Gfx7, Self::Gfx8, Self::Gfx9, Self::Gfx10, Self::Gfx11, Self::Gfx12];
    pub(crate) const COUNT: usize = Self::ALL.len();
}

/// Processors that have the same hazards and nearly the same features. The CDNA ones belong to [`Generation::Gfx9`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Design {
    Gfx6,
    Gfx7,
    Gfx8,
    Gfx9,
    Cdna1,
    Cdna2,
    Cdna3,
    Cdna4,
    Rdna2,
    Rdna3,
    Rdna3_5,
    Rdna4,
}

impl Design {
    pub const ALL: &[Design] = &[Gfx6, Gfx7, Gfx8, Gfx9, Cdna1, Cdna2, Cdna3, Cdna4, Rdna2, Rdna3, Rdna3_5, Rdna4];
    pub const COUNT: usize = Self::ALL.len();

    /// The design that it was derived from, whose hazards it keeps unless the table says otherwise.
    pub const fn parent(self) -> Option<Design> {
        match self {
            // Each generation of RDNA has hazards of its own.
            Gfx6 | Rdna2 | Rdna3 | Rdna4 => None,
            Rdna3_5 => Some(Rdna3),
            Gfx7 => Some(Gfx6),
            Gfx8 => Some(Gfx7),
            Gfx9 => Some(Gfx8),
            Cdna1 => Some(Gfx9),
            Cdna2 => Some(Cdna1),
            Cdna3 => Some(Cdna2),
            Cdna4 => Some(Cdna3),
        }
    }

    const fn generation(self) -> Generation {
        match self {
            Gfx6 => Generation::Gfx6,
            Gfx7 => Generation::Gfx7,
            Gfx8 => Generation::Gfx8,
            Gfx9 | Cdna1 | Cdna2 | Cdna3 | Cdna4 => Generation::Gfx9,
            Rdna2 => Generation::Gfx10,
            Rdna3 | Rdna3_5 => Generation::Gfx11,
            Rdna4 => Generation::Gfx12,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Processor {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub generation: Generation,
    /// The ISA's major version, minor version and stepping.
    pub version: [u8; 3],
    /// The low byte of an ELF header's `e_flags`.
    pub elf_mach: u8,
    /// For a generic processor, whose code runs on a whole family, the version of that promise.
    pub generic_version: Option<u8>,
    /// The LDS that one work-group can have.
    pub lds_bytes: u32,
    /// The unit in which LDS is given to a work-group.
    pub lds_block_bytes: u32,
    /// The lanes of a wave that asks for no [`WaveSize`](crate::WaveSize).
    pub wave_size: u32,
    /// How many SGPRs an instruction can name, from `s0` up.
    pub addressable_sgprs: u16,
    /// How many different scalar registers and literals one VALU instruction can read, but see
    /// [`Processor::scalar_source_limit`].
    pub constant_bus_limit: u8,
    pub(crate) design: Design,
    features: Features,
}

use Design::*;
use Feature::*;

pub static PROCESSORS: &[Processor] = &[
    row("gfx600", Gfx6, 0x20, &["tahiti"], &[FastFmaF32]),
    row("gfx601", Gfx6, 0x21, &["pitcairn", "verde"], &[]),
    row("gfx602", Gfx6, 0x3A, &["hainan", "oland"], &[]),
    row("gfx700", Gfx7, 0x22, &["kaveri"], &[]),
    row("gfx701", Gfx7, 0x23, &["hawaii"], &[FastFmaF32]),
    row("gfx702", Gfx7, 0x24, &[], &[FastFmaF32]),
    row("gfx703", Gfx7, 0x25, &["kabini", "mullins"], &[]),
    row("gfx704", Gfx7, 0x26, &["bonaire"], &[]),
    row("gfx705", Gfx7, 0x3B, &[], &[]),
    row("gfx801", Gfx8, 0x28, &["carrizo"], &[Xnack, FastFmaF32]),
    row("gfx802", Gfx8, 0x29, &["iceland", "tonga"], &[SgprInitBug]),
    row("gfx803", Gfx8, 0x2A, &["fiji", "polaris10", "polaris11"], &[]),
    row("gfx805", Gfx8, 0x3C, &["tongapro"], &[SgprInitBug]),
    row("gfx810", Gfx8, 0x2B, &["stoney"], &[Xnack]),
    row("gfx900", Gfx9, 0x2C, &[], &[MadMix]),
    row("gfx902", Gfx9, 0x2D, &[], &[MadMix]),
    row("gfx904", Gfx9, 0x2E, &[], &[FmaMix]),
    row("gfx906", Gfx9, 0x2F, &[], &[Sramecc, FmaMix, DeepLearning]),
    row("gfx908", Cdna1, 0x30, &[], &[]),
    row("gfx909", Gfx9, 0x31, &[], &[MadMix]),
    row("gfx90a", Cdna2, 0x3F, &[], &[]),
    row("gfx90c", Gfx9, 0x32, &[], &[MadMix]),
    row("gfx942", Cdna3, 0x4C, &[], &[Float8, Float8Matrix, Xf32Matrix]),
    row("gfx950", Cdna4, 0x4F, &[], &[]),
    row("gfx1030", Rdna2, 0x36, &[], &[]),
    row("gfx1031", Rdna2, 0x37, &[], &[]),
    row("gfx1032", Rdna2, 0x38, &[], &[]),
    row("gfx1033", Rdna2, 0x39, &[], &[]),
    row("gfx1034", Rdna2, 0x3E, &[], &[]),
    row("gfx1035", Rdna2, 0x3D, &[], &[]),
    row("gfx1036", Rdna2, 0x45, &[], &[]),
    row("gfx1100", Rdna3, 0x41, &[], &[LargeVectorFile, InputSgprPaddingBug]),
    row("gfx1101", Rdna3, 0x46, &[], &[LargeVectorFile]),
    row("gfx1102", Rdna3, 0x47, &[], &[InputSgprPaddingBug]),
    row("gfx1103", Rdna3, 0x44, &[], &[]),
    row("gfx1150", Rdna3_5, 0x43, &[], &[]),
    row("gfx1151", Rdna3_5, 0x4A, &[], &[LargeVectorFile]),
    row("gfx1152", Rdna3_5, 0x55, &[], &[]),
    row("gfx1153", Rdna3_5, 0x58, &[], &[]),
    row("gfx1200", Rdna4, 0x48, &[], &[]),
    row("gfx1201", Rdna4, 0x4E, &[], &[]),
    generic("gfx9-generic", "gfx900", Gfx9, 0x51, &[]),
    generic("gfx9-4-generic", "gfx940", Cdna3, 0x5F, &[]),
    generic("gfx10-3-generic", "gfx1030", Rdna2, 0x53, &[]),
    generic("gfx11-generic", "gfx1103", Rdna3, 0x54, &[InputSgprPaddingBug]),
    generic("gfx12-generic", "gfx1200", Rdna4, 0x59, &[]),
];

/// What every processor of a design has.
const fn common_features(design: Design) -> Features {
    const BEFORE_GFX8: Features =
        Features::NONE.with(&[BufferAddr64, LdsNeedsM0, ScalarLoadCorruptsVccz, TrapNeedsQueue, BarrierNeedsWait]);
    const SINCE_GFX8: Features =
        Features::NONE.with(&[Flat, Insts16Bit, IntegerClamp, InlineInvTwoPi, Sdwa, Dpp, DppAcrossRows]);
    const GFX9: Features = SINCE_GFX8
        .with(&[Xnack, FastFmaF32, GlobalAndScratch, ApertureRegisters, ScalarOffsetSum])
        .with(&[PackedMath, D16, AddWithoutCarry, SdwaScalars]);
    const CDNA: Features = GFX9.with(&[Sramecc, FmaMix, DeepLearning, Agprs, AccumulatingDots, GlobalFloatAdd]);
    const SINCE_CDNA2: Features = CDNA
        .with(&[UnifiedVectorFile, AlignedVectorTuples, PackedWorkItemIds, FmacF64, PackedF32, DppRowBroadcast])
        .with(&[GlobalFloatAddReturns, DoubleAtomics, L2WriteBack, PrefetchesCode, KernargPreload]);
    const SINCE_CDNA3: Features = SINCE_CDNA2
        .with(&[ArchitectedScratch, DotsLackOpSel, FmaReplacesMad, MoveAndAdd64, FlatFloatAdd, ScopeBits])
        .with(&[FineGrainedAtomics, Cdna3Matrix, GlobalLoadLdsOpcodes]);
    const RDNA: Features = Features::NONE
        .with(&[Flat, Insts16Bit, IntegerClamp, InlineInvTwoPi, FastFmaF32, GlobalAndScratch, ApertureRegisters])
        .with(&[ScalarOffsetSum, PackedMath, D16, AddWithoutCarry, FmaMix, DeepLearning, AccumulatingDots])
        .with(&[FmaReplacesMad, PrefetchesCode, Dpp, DppRowBroadcast, Dpp8, FlatScratchInHardwareRegisters])
        .with(&[KeepsOtherHalf, HalfVccUpdatesVccz])
        .with(&[
            ShortDotsOnly,
            Wave32,
            WorkGroupProcessors,
            FixedSgprs,
            NullRegister,
            Vop3Literals,
            CmpxWritesOnlyExec,
        ]);
    const SINCE_RDNA3: Features = RDNA
        .with(&[StoreClauses, ReleasesVgprs])
        .with(&[ArchitectedScratch, PackedWorkItemIds, GlobalFloatAdd, GlobalFloatAddReturns, FlatFloatAdd])
        .with(&[Bf16Dot, Vop3Dpp, True16, LdsSwapTakesNewFirst]);
    const GFX11: Features =
        SINCE_RDNA3.with(&[DlcBit, True16Syntax, PermutesWithinHalves, ScratchCarryBug, DualInterlockBug]);
    match design {
        Gfx6 => BEFORE_GFX8.with(&[LdsChecksBaseAlone, StoreHoldsData, FrexpNeedsFinite, DivScaleMaskIsWrong]),
        Gfx7 => BEFORE_GFX8.with(&[Flat]),
        Gfx8 => SINCE_GFX8.with(&[LdsNeedsM0, TrapNeedsQueue, BarrierNeedsWait]),
        Gfx9 => GFX9.with(&[BarrierNeedsWait]),
        Cdna1 => CDNA.with(&[BarrierNeedsWait, GlobalFloatAddFlushes, Cdna1Matrix, MatrixConstantBug]),
        Cdna2 => {
            SINCE_CDNA2.with(&[ShiftAmountBug, GlobalFloatAddFlushes, Cdna1Matrix, Cdna2Matrix, MatrixFlushesHalves])
        }
        Cdna3 => SINCE_CDNA3,
        Cdna4 => SINCE_CDNA3.with(&[Cdna4Matrix, Float8Matrix, Float8, OcpFloat8, Cdna4Insts, Minimum3, Bf16Dot]),
        Rdna2 => RDNA.with(&[Sdwa, SdwaScalars, DlcBit, DlcBypassesArrayCache, PermutesWithinHalves]),
        Rdna3 => GFX11.with(&[PrivilegedTrapBug, WideMadOverlapBug]),
        Rdna3_5 => GFX11.with(&[ScalarFloats, DppScalarSecondSource]),
        Rdna4 => SINCE_RDNA3
            .with(&[SystemStoresNeedWaits])
            .with(&[ScalarFloats, DppScalarSecondSource, LargeVectorFile, Float8, OcpFloat8, Minimum3])
            .with(&[FineGrainedAtomics, TemporalHints, BufferOffsetIsRegister, ArchitectedWorkGroupIds])
            .with(&[SignedScratchOffsets, LoadsWriteOutOfOrder, ScalarLoadAlignsParts, AtomicsKeepDenormals])
            .with(&[UnsignedProgramCounter])
            .with(&[FixedNanModes, DualMovesUseTwoPorts, DualHalvesShareVgprs, DualHalvesAreOrdered]),
    }
}

const fn row(
    name: &'static str,
    design: Design,
    elf_mach: u8,
    aliases: &'static [&'static str],
    features: &[Feature],
) -> Processor {
    const fn digit(name: &str, position: usize) -> u8 {
        (name.as_bytes()[position] as char).to_digit(16).expect("a name ends in its version") as u8
    }
    let last = name.len() - 1;
    let major = if name.len() == "gfx900".len() { digit(name, 3) } else { 10 * digit(name, 3) + digit(name, 4) };
    let is_rdna = matches!(design, Rdna2 | Rdna3 | Rdna3_5 | Rdna4);
    let (lds_bytes, lds_block_bytes) = match design {
        Gfx6 => (32 << 10, 256),
        Cdna4 => (160 << 10, 1280),
        _ if is_rdna => (64 << 10, 1024),
        _ => (64 << 10, 512),
    };
    Processor {
        name,
        aliases,
        generation: design.generation(),
        version: [major, digit(name, last - 1), digit(name, last)],
        elf_mach,
        generic_version: None,
        lds_bytes,
        lds_block_bytes,
        wave_size: if is_rdna { 32 } else { 64 },
        addressable_sgprs: match design {
            Gfx6 | Gfx7 => 104,
            _ if is_rdna => 106,
            _ => 102,
        },
        constant_bus_limit: if is_rdna { 2 } else { 1 },
        design,
        features: common_features(design).with(features),
    }
}

/// It has only what its whole design has, the `bugs` of any member, and the ISA version in the name `like`.
const fn generic(name: &'static str, like: &'static str, design: Design, elf_mach: u8, bugs: &[Feature]) -> Processor {
    Processor { name, generic_version: Some(1), ..row(like, design, elf_mach, &[], bugs) }
}

impl Processor {
    /// Finds a processor by its name or one of its aliases.
    pub fn by_name(name: &str) -> Option<&'static Processor> {
        PROCESSORS.iter().find(|processor| processor.name == name || processor.aliases.contains(&name))
    }

    pub fn by_elf_mach(mach: u8) -> Option<&'static Processor> {
        PROCESSORS.iter().find(|processor| processor.elf_mach == mach)
    }

    /// The real processors that run its code: itself, or the family of a generic one.
    pub fn members(&self) -> impl Iterator<Item = &Processor> {
        let is_generic = self.generic_version.is_some();
        let is_member = |other: &&Processor| {
            other.generic_version.is_none()
                && (other.design == self.design
                    || matches!((self.design, other.design), (Cdna3, Cdna4) | (Rdna3, Rdna3_5)))
        };
        let family = if is_generic { PROCESSORS } else { &[] };
        family.iter().filter(is_member).chain((!is_generic).then_some(self))
    }

    #[inline]
    pub const fn has(&self, feature: Feature) -> bool {
        self.features.contains(feature)
    }

    /// How many different scalar registers and literals a VALU instruction of this row can read.
    #[inline]
    pub const fn scalar_source_limit(&self, row: &Row) -> u8 {
        if row.reads_one_scalar { 1 } else { self.constant_bus_limit }
    }

    /// The most instructions that one `s_clause` can hold, if it has that instruction.
    pub const fn longest_clause(&self) -> Option<u8> {
        match self.generation {
            Generation::Gfx10 => Some(63),
            Generation::Gfx11 | Generation::Gfx12 => Some(32),
            _ => None,
        }
    }

    /// What the number of a tuple's first register must be a multiple of.
    #[inline]
    pub const fn tuple_alignment(&self, tuple: RegRange) -> u8 {
        match tuple.dwords {
            0 | 1 => 1,
            _ if tuple.first.is_vector() => 1 + self.has(AlignedVectorTuples) as u8,
            2 => 2,
            _ => 4,
        }
    }

    pub fn is_aligned(&self, tuple: RegRange) -> bool {
        let number = tuple.first.as_sgpr().or(tuple.first.as_vgpr()).or(tuple.first.as_agpr());
        number.is_none_or(|number| number.is_multiple_of(self.tuple_alignment(tuple).into()))
    }

    /// Whether these are all SGPRs, all VGPRs or all AGPRs, and the processor has them.
    pub fn can_allocate(&self, range: RegRange) -> bool {
        let agprs = if self.has(Agprs) { Reg::AGPRS } else { 0 };
        let first = range.first;
        let files =
            [(first.as_sgpr(), self.addressable_sgprs), (first.as_vgpr(), Reg::VGPRS), (first.as_agpr(), agprs)];
        let fits =
            |(number, size): (Option<u16>, u16)| number.is_some_and(|number| number + u16::from(range.dwords) <= size);
        range.dwords > 0 && files.into_iter().any(fits)
    }

    /// The immediate byte offsets that a memory format can add to an address.
    ///
    /// A scalar load's offset must also be a multiple of 4 before gfx8. On gfx7 it takes a literal from 1024 up.
    pub const fn offset_range(&self, format: Format) -> RangeInclusive<i32> {
        use Generation::*;
        match (format, self.generation) {
            (Format::Smem, Gfx6) => 0..=1020,
            (Format::Smem, Gfx7) => 0..=i32::MAX - 3,
            (Format::Smem | Format::Mubuf, Gfx12) => 0..=0x7F_FFFF,
            (Format::Smem, _) => 0..=0xF_FFFF,
            (Format::Ds, _) => 0..=0xFFFF,
            (Format::Mubuf, _) | (Format::Flat, Gfx9 | Gfx11) => 0..=4095,
            (Format::Flat, Gfx10) => 0..=2047,
            (Format::Global | Format::Scratch, Gfx9 | Gfx11) => -4096..=4095,
            (Format::Global | Format::Scratch, Gfx10) => -2048..=2047,
            (Format::Flat | Format::Global | Format::Scratch, Gfx12) => -0x80_0000..=0x7F_FFFF,
            _ => 0..=0,
        }
    }
}
