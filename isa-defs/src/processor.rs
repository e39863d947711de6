//! One row per processor, and the facts that follow from its generation.

use std::ops::RangeInclusive;

use crate::Format;

/// A family of processors that number and encode their instructions alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Generation {
    Gfx6,
    Gfx7,
    Gfx8,
    Gfx9,
}

impl Generation {
    pub const ALL: [Generation; 4] = [Self::Gfx6, Self::Gfx7, Self::Gfx8, Self::Gfx9];
}

/// Something that only some processors have. Whether one instruction exists is [`Processor::supports`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// Memory instructions can be replayed after a page fault.
    Xnack,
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Features(u64);

impl Features {
    const fn and(mut self, mut more: &[Feature]) -> Self {
        while let [first, rest @ ..] = more {
            self.0 |= 1 << *first as u32;
            more = rest;
        }
        self
    }
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Processor {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub generation: Generation,
    /// The ISA's major version, minor version and stepping.
    pub version: [u8; 3],
    /// The low byte of an ELF header's `e_flags`.
    pub elf_mach: u8,
    /// The LDS that one work-group can have.
    pub lds_bytes: u32,
    /// Lanes in a wave.
    pub wave_size: u32,
    /// How many SGPRs an instruction can name, from `s0` up.
    pub addressable_sgprs: u16,
    features: Features,
}

use Feature::*;
use Generation::*;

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
    row("gfx909", Gfx9, 0x31, &[], &[MadMix]),
    row("gfx90c", Gfx9, 0x32, &[], &[MadMix]),
];

/// What every processor of a generation has.
const fn common_features(generation: Generation) -> Features {
    const ALL: Features = Features(0).and(&[BarrierNeedsWait]);
    const EARLY: Features = ALL.and(&[BufferAddr64, LdsNeedsM0, ScalarLoadCorruptsVccz, TrapNeedsQueue]);
    const LATE: Features = ALL.and(&[Flat, Insts16Bit, IntegerClamp, InlineInvTwoPi, Sdwa, Dpp]);
    match generation {
        Gfx6 => EARLY.and(&[LdsChecksBaseAlone, StoreHoldsData, FrexpNeedsFinite, DivScaleMaskIsWrong]),
        Gfx7 => EARLY.and(&[Flat]),
        Gfx8 => LATE.and(&[LdsNeedsM0, TrapNeedsQueue]),
        Gfx9 => LATE.and(&[Xnack, FastFmaF32, GlobalAndScratch, ApertureRegisters, ScalarOffsetSum]).and(&[
            PackedMath,
            D16,
            AddWithoutCarry,
            SdwaScalars,
        ]),
    }
}

const fn row(
    name: &'static str,
    generation: Generation,
    elf_mach: u8,
    aliases: &'static [&'static str],
    features: &[Feature],
) -> Processor {
    const fn digit(name: &str, at: usize) -> u8 {
        (name.as_bytes()[at] as char).to_digit(16).expect("a name ends in its version") as u8
    }
    Processor {
        name,
        aliases,
        generation,
        version: [digit(name, 3), digit(name, 4), digit(name, 5)],
        elf_mach,
        lds_bytes: if matches!(generation, Gfx6) { 32 << 10 } else { 64 << 10 },
        wave_size: 64,
        addressable_sgprs: if matches!(generation, Gfx6 | Gfx7) { 104 } else { 102 },
        features: common_features(generation).and(features),
    }
}

impl Processor {
    /// Finds a processor by its name or one of its aliases.
    pub fn by_name(name: &str) -> Option<&'static Processor> {
        PROCESSORS.iter().find(|processor| processor.name == name || processor.aliases.contains(&name))
    }

    pub fn by_elf_mach(mach: u8) -> Option<&'static Processor> {
        PROCESSORS.iter().find(|processor| processor.elf_mach == mach)
    }

    #[inline]
    pub const fn has(&self, feature: Feature) -> bool {
        self.features.0 >> feature as u32 & 1 != 0
    }

    /// The immediate byte offsets that a memory format can add to an address.
    ///
    /// A scalar load's offset must also be a multiple of 4 before gfx8. On gfx7 it takes a literal from 1024 up.
    pub const fn offset_range(&self, format: Format) -> RangeInclusive<i32> {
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
