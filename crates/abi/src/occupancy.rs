//! The register files of a SIMD (an "EU" in LLVM's attributes), and how many waves fit in them and in a compute unit.
//!
//! Everything here depends on the target alone.

use std::ops::RangeInclusive;

use wavelift_isa_defs::{Feature, Generation, Reg, WaveSize};

use crate::{Mode, Target};

/// The most waves that any SIMD has SGPRs for.
const WAVES_BY_SGPRS: u16 = 10;
const TRAP_HANDLER_SGPRS: u16 = 16;
/// The count that every entry function has on a processor with the SGPR initialisation bug.
pub(crate) const INIT_BUG_SGPRS: u16 = 96;
const CLASSIC_HIGHEST_SGPR_MINIMUM: u16 = 97;
/// In a unified file, the AGPRs start at a multiple of this.
pub(crate) const ACCUM_GRANULE: u16 = 4;
const DEBUGGER_VGPRS: u16 = 4;
/// With [`Feature::FixedSgprs`], what every wave has: the numbered SGPRs and VCC.
pub(crate) const FIXED_SGPRS: u16 = Reg::SGPRS + 2;

/// The SGPRs of one SIMD.
struct ScalarFile {
    total: u16,
    granule: u16,
    /// The most that one wave can be given, special registers included.
    per_wave: u16,
    /// The highest count that still runs [`WAVES_BY_SGPRS`], then one wave fewer, and so on.
    occupancy_steps: &'static [u16],
}

impl Target {
    fn scalar_file(&self) -> ScalarFile {
        match self.processor.generation {
            Generation::Gfx6 | Generation::Gfx7 => {
                ScalarFile { total: 512, granule: 8, per_wave: 104, occupancy_steps: &[48, 56, 64, 72, 80] }
            }
            _ => ScalarFile { total: 800, granule: 16, per_wave: 112, occupancy_steps: &[80, 88, 100] },
        }
    }

    /// The most waves that a SIMD holds.
    pub fn max_waves(&self) -> u16 {
        match self.processor.generation {
            Generation::Gfx10 | Generation::Gfx11 | Generation::Gfx12 => 16,
            _ if self.has_unified_file() => 8,
            _ => 10,
        }
    }

    /// The compute units that a work-group spreads over. Together they are the "compute unit" of the methods here.
    pub fn compute_units(&self) -> u32 {
        if self.cu_mode { 1 } else { 2 }
    }

    /// The SIMDs that a work-group spreads over.
    pub fn simds(&self) -> u32 {
        self.compute_units() * self.processor.compute_unit().simds
    }

    pub(crate) fn has_fixed_sgprs(&self) -> bool {
        self.processor.has(Feature::FixedSgprs)
    }

    /// The most waves that a compute unit holds.
    fn wave_slots(&self) -> u32 {
        u32::from(self.max_waves()) * self.simds()
    }

    /// The most work-groups of this size that a compute unit has wave slots, barriers and LDS for.
    pub fn max_groups(&self, group_waves: u32, lds_bytes: u32) -> u32 {
        let by_slots = self.wave_slots() / group_waves;
        let by_lds = self.compute_units() * self.processor.lds_bytes / lds_bytes.max(1);
        // A group of one wave needs no barrier.
        let by_barriers =
            if group_waves == 1 { u32::MAX } else { self.compute_units() * self.processor.compute_unit().barriers };
        by_slots.min(by_lds).min(by_barriers)
    }

    /// The most waves per SIMD that [`Self::max_groups`] leaves, for work-groups with this range of wave counts.
    pub fn waves_for_groups(&self, group_waves: RangeInclusive<u32>, lds_bytes: u32) -> u16 {
        let groups = |waves: u32| self.max_groups(waves, lds_bytes);
        let (small, large) = group_waves.into_inner();
        let per_cu = if large * groups(large) >= small * groups(small) {
            large * groups(large)
        } else {
            groups(small) * large.min(self.wave_slots() / groups(small))
        };
        (per_cu.div_ceil(self.simds()) as u16).max(1)
    }

    pub(crate) fn has_unified_file(&self) -> bool {
        self.processor.has(Feature::UnifiedVectorFile)
    }

    /// The vector registers that a SIMD has for each lane. AGPRs count only in a unified file.
    pub(crate) fn vector_file(&self) -> u16 {
        // It always has 64 granules.
        64 * self.vgpr_granule()
    }

    /// The unit in which vector registers are given to a wave.
    pub(crate) fn vgpr_granule(&self) -> u16 {
        match self.processor.generation {
            _ if self.processor.has(Feature::LargeVectorFile) => 3 * self.vgpr_block(),
            Generation::Gfx10 | Generation::Gfx11 | Generation::Gfx12 => 2 * self.vgpr_block(),
            _ => self.vgpr_block(),
        }
    }

    /// The unit in which a descriptor counts them.
    pub(crate) fn vgpr_block(&self) -> u16 {
        if self.has_unified_file() || self.wave_size == WaveSize::Wave32 { 8 } else { 4 }
    }

    /// The highest [`Target::vector_count`] that one wave can have.
    pub(crate) fn addressable_vectors(&self) -> u16 {
        self.vector_count(Reg::VGPRS, Reg::AGPRS)
    }

    /// What VGPRs and AGPRs together count as, in a descriptor and for [`Target::occupancy`].
    pub fn vector_count(&self, vgprs: u16, agprs: u16) -> u16 {
        if self.has_unified_file() && agprs > 0 { accum_offset(vgprs) + agprs } else { vgprs.max(agprs) }
    }

    /// The most VGPRs and AGPRs within a [`Target::vector_count`]. VGPRs come first, as they can do more.
    pub fn split_vector_count(&self, count: u16) -> (u16, u16) {
        let vgprs = count.min(Reg::VGPRS);
        let agprs = match self.has_unified_file() {
            // Only a descriptor can say where the AGPRs start.
            true if self.has_descriptors() => count - vgprs,
            false if self.processor.has(Feature::Agprs) => count,
            _ => 0,
        };
        (vgprs.saturating_sub(self.reserved_vgprs()), agprs)
    }

    /// The most VGPRs that a count of a unified file has beside this many AGPRs.
    pub(crate) fn vgprs_beside(&self, count: u16, agprs: u16) -> u16 {
        (count.saturating_sub(agprs) / ACCUM_GRANULE * ACCUM_GRANULE).saturating_sub(self.reserved_vgprs())
    }

    /// The most SGPRs, reserved ones included, with which `waves` waves fit on a SIMD.
    pub fn max_sgprs(&self, waves: u16) -> u16 {
        if self.has_fixed_sgprs() { FIXED_SGPRS } else { self.sgpr_share(waves).min(self.scalar_file().per_wave) }
    }

    fn sgpr_share(&self, waves: u16) -> u16 {
        let file = self.scalar_file();
        let trap = if self.trap_handler && self.mode == Mode::Llvm22 { TRAP_HANDLER_SGPRS } else { 0 };
        (file.total / waves - trap) / file.granule * file.granule
    }

    /// The fewest SGPRs with which no more than `waves` waves fit.
    pub(crate) fn min_sgprs(&self, waves: u16) -> u16 {
        let beyond_next = self.sgpr_share(waves + 1) + 1;
        match self.mode {
            _ if self.has_fixed_sgprs() => 0,
            Mode::Llvm22 if waves >= self.max_waves() => 0,
            Mode::Llvm22 => beyond_next.min(self.processor.addressable_sgprs).min(self.init_bug_sgprs()),
            Mode::Classic if self.max_sgprs(waves) == self.max_sgprs(self.max_waves()) => 0,
            Mode::Classic => beyond_next.min(CLASSIC_HIGHEST_SGPR_MINIMUM),
        }
    }

    /// The highest [`Target::vector_count`] with which `waves` waves fit on a SIMD.
    pub fn max_vgprs(&self, waves: u16) -> u16 {
        self.vgpr_share(waves).min(self.addressable_vectors())
    }

    fn vgpr_share(&self, waves: u16) -> u16 {
        self.vector_file() / waves / self.vgpr_granule() * self.vgpr_granule()
    }

    /// The lowest [`Target::vector_count`] with which no more than `waves` waves fit. Where no count gives exactly that
    /// many, it is the lowest that gives the next number above.
    pub fn min_vgprs(&self, waves: u16) -> u16 {
        let waves = waves.max(self.occupancy(0, self.addressable_vectors()));
        let share = self.vgpr_share(waves);
        if waves >= self.max_waves() || share == self.vgpr_share(self.max_waves()) {
            return 0;
        }
        (self.vgpr_share(waves + 1).min(share - self.vgpr_granule()) + 1).min(self.addressable_vectors())
    }

    /// The waves per SIMD that these counts, reserved registers included, leave room for.
    pub fn occupancy(&self, sgprs: u16, vgprs: u16) -> u16 {
        let steps_passed = self.scalar_file().occupancy_steps.iter().filter(|step| sgprs > **step).count();
        let by_vgprs = self.vector_file() / vgprs.max(1).next_multiple_of(self.vgpr_granule());
        let by_sgprs = if self.has_fixed_sgprs() { self.max_waves() } else { WAVES_BY_SGPRS - steps_passed as u16 };
        by_sgprs.min(by_vgprs).min(self.max_waves()).max(1)
    }

    pub(crate) fn reserved_vgprs(&self) -> u16 {
        if self.debugger_vgprs { DEBUGGER_VGPRS } else { 0 }
    }

    fn init_bug_sgprs(&self) -> u16 {
        if self.processor.has(Feature::SgprInitBug) { INIT_BUG_SGPRS } else { u16::MAX }
    }

    /// Whether LLVM's assembler counts `flat_scratch` in a descriptor although the processor has none.
    pub(crate) fn assembler_reserves_flat_scratch(&self) -> bool {
        self.has_descriptors() && !self.processor.has(Feature::Flat)
    }

    /// The most numbered SGPRs that an entry function can declare.
    pub(crate) fn declarable_sgprs(&self) -> u16 {
        let lost = if self.assembler_reserves_flat_scratch() { self.special_sgprs(true, true) } else { 0 };
        self.processor.addressable_sgprs - lost
    }
}

/// Where the AGPRs start in a unified file.
pub(crate) fn accum_offset(vgprs: u16) -> u16 {
    vgprs.max(1).next_multiple_of(ACCUM_GRANULE)
}
