//! One row per processor, and the facts that follow from its design.

use std::ops::RangeInclusive;

use crate::{Format, Reg, RegRange};

/// A family of processors that number and encode their instructions alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Generation {
    Gfx6,
    Gfx7,
    Gfx8,
    Gfx9,
}

impl Generation {
    pub const ALL: &[Generation] = &[Self::Gfx6, Self::Gfx7, Self::Gfx8, Self::Gfx9];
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
}

impl Design {
    pub const ALL: &[Design] = &[Gfx6, Gfx7, Gfx8, Gfx9, Cdna1, Cdna2, Cdna3, Cdna4];
    pub const COUNT: usize = Self::ALL.len();

    /// The design that it was derived from, whose hazards it keeps unless the table says otherwise.
    pub const fn parent(self) -> Option<Design> {
        match self {
            Gfx6 => None,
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
        }
    }
}

/// Something that only some processors have. Whether one instruction exists is [`Processor::supports`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// Memory instructions can be replayed after a page fault.
    Xnack,
    /// Registers can have error correction. While it is on, a load into half a register clears the other half.
    Sramecc,
    /// A kernel must declare a fixed number of SGPRs.
    SgprInitBug,
    /// `v_fma_f32` is as fast as `v_mad_f32`.
    FastFmaF32,
    /// Buffer instructions take a 64-bit address in VGPRs.
    BufferAddr64,
    /// `flat_*` instructions and the `flat_scratch` register.
    Flat,
    /// `global_*` and `scratch_*` instructions.
    GlobalAndScratch,
    /// `src_shared_base` and its like can be read as operands.
    ApertureRegisters,
    /// M0 bounds every LDS access, so it must be set first.
    LdsNeedsM0,
    /// An LDS access is bounds-checked before its immediate offset is added, so the base must not be negative.
    LdsChecksBaseAlone,
    /// A scalar load can add both an SGPR and an immediate to its base.
    ScalarOffsetSum,
    /// Arithmetic on 16-bit integers and floats.
    Insts16Bit,
    /// `v_pk_*` instructions, and `op_sel` on some others.
    PackedMath,
    /// Loads and stores of half a register.
    D16,
    /// `v_add_u32` and `v_sub_u32`, which write no carry.
    AddWithoutCarry,
    /// `clamp` saturates integer results.
    IntegerClamp,
    /// 1/(2π) is an inline constant.
    InlineInvTwoPi,
    Sdwa,
    /// SDWA takes SGPRs, inline constants and `omod`, and its comparisons write any SGPR pair.
    SdwaScalars,
    Dpp,
    /// `v_mad_mix*`.
    MadMix,
    /// `v_fma_mix*`.
    FmaMix,
    /// `v_fmac_f32`, `v_xnor_b32` and the dot products.
    DeepLearning,
    /// A vector store reads its data after it issues, and holds `expcnt` until then.
    StoreHoldsData,
    /// `v_frexp_mant` and `v_frexp_exp` give wrong results for infinity and NaN.
    FrexpNeedsFinite,
    /// The mask that `v_div_scale_f64` gives cannot be used.
    DivScaleMaskIsWrong,
    /// The trap handler finds the queue only through its address in `s[0:1]`.
    TrapNeedsQueue,
    /// A scalar load that returns can corrupt VCCZ.
    ScalarLoadCorruptsVccz,
    /// The hardware does not wait for memory at `s_barrier`, and cannot replay an access from there.
    BarrierNeedsWait,
    /// A second set of vector registers, which only `v_accvgpr_*` reaches unless the file is unified.
    Agprs,
    /// A wave's VGPRs and AGPRs share one allocation, and the data of a memory instruction can be in either.
    UnifiedVectorFile,
    /// A tuple of vector registers starts at an even one.
    AlignedVectorTuples,
    /// The three work-item ids arrive together in `v0`.
    PackedWorkItemIds,
    /// The hardware sets `flat_scratch`, and gives neither a scratch descriptor nor a wave offset.
    /// A `scratch_*` instruction can have both an address and a base, or neither.
    ArchitectedScratch,
    /// `v_dot*c_*` and `v_pk_fmac_f16`, which add to their result.
    AccumulatingDots,
    /// Dot products cannot choose halves with `op_sel`.
    DotsLackOpSel,
    /// `v_fmac_f64`, which takes the VOP2 number of `v_mul_legacy_f32`.
    FmacF64,
    /// `v_fmaak_f32` and `v_fmamk_f32` exist, and `v_mad_f32` and its variants do not.
    FmaReplacesMad,
    /// `v_pk_*` instructions on pairs of dwords.
    PackedF32,
    /// `v_mov_b64` and `v_lshl_add_u64`.
    MoveAndAdd64,
    /// DPP can give one lane of each row to that whole row.
    DppRowBroadcast,
    /// `global_atomic_add_f32` and `global_atomic_pk_add_f16`, and their `buffer_*` forms.
    GlobalFloatAdd,
    /// Those can return the old value.
    GlobalFloatAddReturns,
    /// Atomic addition of f64 in every memory, and its minimum and maximum in global memory.
    DoubleAtomics,
    /// Atomic addition of f32 through a flat pointer, and of two f16 through a flat pointer or in LDS.
    FlatFloatAdd,
    /// Atomic addition of f32 in global memory flushes denormals, whatever the mode.
    GlobalFloatAddFlushes,
    /// Every atomic works on fine-grained memory, unless it has system scope and the memory is remote.
    FineGrainedAtomics,
    /// The L2 cache is not coherent with the host, and `buffer_wbl2` writes it back.
    L2WriteBack,
    /// Vector memory instructions name a scope with `sc0` and `sc1`, and `buffer_inv` invalidates caches.
    ScopeBits,
    /// A 64-bit shift goes wrong if its amount is in the last VGPR that the wave was given.
    ShiftAmountBug,
    /// Instructions are fetched far ahead, so valid ones must follow the last function.
    PrefetchesCode,
    /// Conversions between f32 and the 8-bit floats E4M3 (`fp8`) and E5M2 (`bf8`).
    Float8,
    /// The 8-bit floats are those that OCP defines. Otherwise they have one NaN, and no -0 or infinity.
    OcpFloat8,
    /// Loads from global memory into LDS have opcodes of their own, in place of an `lds` bit.
    GlobalLoadLdsOpcodes,
    /// What gfx950 adds beside matrix instructions: conversions, transposing reads, wide loads into LDS and more.
    Cdna4Insts,
    /// The first dwords of a kernel's arguments can arrive in SGPRs.
    KernargPreload,
    /// The matrix instructions of gfx908, under their first names.
    Cdna1Matrix,
    /// Those that gfx90a adds: f64, and bf16 at the full rate.
    Cdna2Matrix,
    /// The matrix instructions that gfx942 and gfx950 share, apart from those on 8-bit floats.
    Cdna3Matrix,
    /// Those that gfx950 adds.
    Cdna4Matrix,
    Xf32Matrix,
    Float8Matrix,
    /// The C of a matrix instruction cannot be a constant.
    MatrixConstantBug,
    /// Matrix instructions on f16 and bf16 flush denormals in their sources and results, whatever the mode.
    MatrixFlushesHalves,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Features(u128);

impl Features {
    const NONE: Self = Self(0);

    const fn with(mut self, mut more: &[Feature]) -> Self {
        while let [first, rest @ ..] = more {
            self.0 |= 1 << *first as u32;
            more = rest;
        }
        self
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
    /// Lanes in a wave.
    pub wave_size: u32,
    /// How many SGPRs an instruction can name, from `s0` up.
    pub addressable_sgprs: u16,
    /// How many different scalar registers and literals one VALU instruction can read.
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
    generic("gfx9-generic", "gfx900", Gfx9, 0x51),
    generic("gfx9-4-generic", "gfx940", Cdna3, 0x5F),
];

/// What every processor of a design has.
const fn common_features(design: Design) -> Features {
    const BEFORE_GFX8: Features =
        Features::NONE.with(&[BufferAddr64, LdsNeedsM0, ScalarLoadCorruptsVccz, TrapNeedsQueue, BarrierNeedsWait]);
    const SINCE_GFX8: Features = Features::NONE.with(&[Flat, Insts16Bit, IntegerClamp, InlineInvTwoPi, Sdwa, Dpp]);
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
        Cdna4 => SINCE_CDNA3.with(&[Cdna4Matrix, Float8Matrix, Float8, OcpFloat8, Cdna4Insts]),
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
    let (lds_bytes, lds_block_bytes) = match design {
        Gfx6 => (32 << 10, 256),
        Cdna4 => (160 << 10, 1280),
        _ => (64 << 10, 512),
    };
    Processor {
        name,
        aliases,
        generation: design.generation(),
        version: [digit(name, 3), digit(name, 4), digit(name, 5)],
        elf_mach,
        generic_version: None,
        lds_bytes,
        lds_block_bytes,
        wave_size: 64,
        addressable_sgprs: if matches!(design, Gfx6 | Gfx7) { 104 } else { 102 },
        constant_bus_limit: 1,
        design,
        features: common_features(design).with(features),
    }
}

/// It has only what its whole design has, and the ISA version in the name `oldest`.
const fn generic(name: &'static str, oldest: &'static str, design: Design, elf_mach: u8) -> Processor {
    Processor { name, generic_version: Some(1), ..row(oldest, design, elf_mach, &[], &[]) }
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
                && (other.design == self.design || (self.design, other.design) == (Cdna3, Cdna4))
        };
        let family = if is_generic { PROCESSORS } else { &[] };
        family.iter().filter(is_member).chain((!is_generic).then_some(self))
    }

    #[inline]
    pub const fn has(&self, feature: Feature) -> bool {
        self.features.0 >> feature as u32 & 1 != 0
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
            (Format::Smem, _) => 0..=0xF_FFFF,
            (Format::Ds, _) => 0..=0xFFFF,
            (Format::Mubuf, _) | (Format::Flat, Gfx9) => 0..=4095,
            (Format::Global | Format::Scratch, Gfx9) => -4096..=4095,
            _ => 0..=0,
        }
    }
}
