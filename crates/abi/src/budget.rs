//! How many registers a wave may have, and how many waves then fit on a SIMD (an "EU" in LLVM's attributes).

use std::ops::RangeInclusive;

use wavelift_isa_defs::{Feature, Generation, Reg, WaveSize};

use crate::{Inputs, Interface, Mode, Target};

/// The most waves that any SIMD has SGPRs for.
const WAVES_BY_SGPRS: u16 = 10;
const TRAP_HANDLER_SGPRS: u16 = 16;
/// The count that every entry function has on a processor with the SGPR initialisation bug.
pub(crate) const INIT_BUG_SGPRS: u16 = 96;
const CLASSIC_HIGHEST_SGPR_MINIMUM: u16 = 97;
/// In a unified file, the AGPRs start at a multiple of this.
pub(crate) const ACCUM_GRANULE: u16 = 4;
/// AGPRs take the place of VGPRs only while this many are left.
const LEAST_VGPRS_BESIDE_AGPRS: u16 = 32;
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
    fn addressable_vectors(&self) -> u16 {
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
    fn vgprs_beside(&self, count: u16, agprs: u16) -> u16 {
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

/// What the code needs that bears on its budget.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    pub inputs: Inputs,
    pub flat_scratch: bool,
    pub lds_bytes: u32,
    /// In a unified file, these may take the place of VGPRs.
    pub agprs: u16,
}

/// The registers that an allocator may use: `s0` up to `sgprs`, `v0` up to `vgprs` and `a0` up to `agprs`, exclusive.
///
/// VCC and the other special registers are not counted in it. The scratch descriptor and the wave offset are.
/// The registers that inputs arrive in are always within it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Budget {
    pub sgprs: u16,
    pub vgprs: u16,
    pub agprs: u16,
    /// The waves per SIMD that the budget guarantees, up to the most that attributes and LDS allow.
    pub waves: RangeInclusive<u16>,
    /// The special SGPRs that were taken off.
    pub reserved_sgprs: u16,
}

impl Budget {
    /// What both budgets allow.
    #[must_use]
    pub fn within(&self, other: &Budget) -> Budget {
        let tighter = if other.vgprs < self.vgprs { other } else { self };
        Budget { sgprs: self.sgprs.min(other.sgprs), agprs: self.agprs.min(other.agprs), ..tighter.clone() }
    }

    /// The part of the budget that leaves room for `waves` waves per SIMD.
    #[must_use]
    pub fn for_waves(&self, target: &Target, waves: u16) -> Budget {
        let waves = waves.clamp(*self.waves.start(), *self.waves.end());
        let (vgprs, agprs) = target.split_vector_count(target.max_vgprs(waves));
        let fixed_sgprs = target.processor.has(Feature::SgprInitBug);
        Budget {
            sgprs: if fixed_sgprs { self.sgprs } else { self.sgprs.min(target.max_sgprs(waves) - self.reserved_sgprs) },
            vgprs: self.vgprs.min(vgprs),
            agprs: self.agprs.min(agprs),
            waves: waves..=*self.waves.end(),
            reserved_sgprs: self.reserved_sgprs,
        }
    }

    /// [`Self::for_waves`] for code that has this many AGPRs, with only the VGPRs that those leave room for.
    #[must_use]
    pub fn beside_agprs(&self, target: &Target, waves: u16, agprs: u16) -> Budget {
        let mut budget = self.for_waves(target, waves);
        if target.has_unified_file() && agprs > 0 {
            budget.vgprs = budget.vgprs.min(target.vgprs_beside(target.max_vgprs(*budget.waves.start()), agprs));
        }
        budget
    }
}

impl Interface {
    pub fn budget(&self, target: &Target, needs: Needs) -> Budget {
        self.divide_unified_file(target, self.undivided_budget(target, needs), needs.agprs)
    }

    /// Gives half of a unified file to AGPRs, unless an attribute divides it. That is what llc takes for granted of a
    /// caller or a callee that it does not see.
    pub fn halve_unified_file(&mut self, target: &Target, budget: &Budget) {
        if target.has_unified_file() && self.requests.agprs.is_none() {
            self.requests.agprs = Some(((budget.vgprs + budget.agprs) / 2, None));
        }
    }

    /// Moves the border between VGPRs and AGPRs to where `amdgpu-agpr-alloc` and the code's own AGPRs need it.
    pub fn divide_unified_file(&self, target: &Target, mut budget: Budget, needed_agprs: u16) -> Budget {
        if !target.has_unified_file() || !target.has_descriptors() {
            return budget;
        }
        let (requested, most) = self.requests.agprs.unwrap_or((0, None));
        let requested = requested.min(Reg::AGPRS).next_multiple_of(ACCUM_GRANULE);
        let most = most.map_or(Reg::AGPRS, |most| most.clamp(requested, Reg::AGPRS));
        let count = budget.vgprs + target.reserved_vgprs() + budget.agprs;
        let least = requested.max(needed_agprs).min(most).min(count.saturating_sub(LEAST_VGPRS_BESIDE_AGPRS));
        if least > budget.agprs {
            budget.vgprs = target.vgprs_beside(count, least);
            budget.agprs = count - budget.vgprs - target.reserved_vgprs();
        }
        budget.agprs = budget.agprs.min(most);
        budget
    }

    /// The budget before [`Self::divide_unified_file`], in which VGPRs come first.
    pub fn undivided_budget(&self, target: &Target, needs: Needs) -> Budget {
        let target = &self.target(target);
        let waves = self.waves(target, needs.lds_bytes);
        let preloaded = self.input_layout(target, needs.inputs);
        let reserved_sgprs = target.special_sgprs(true, needs.flat_scratch);
        let sgprs = self.sgpr_limit(target, &waves, reserved_sgprs, preloaded.sgprs).saturating_sub(reserved_sgprs);
        let (vgprs, agprs) = target.split_vector_count(self.vgpr_limit(target, &waves));
        Budget {
            sgprs: sgprs.min(target.declarable_sgprs()).max(preloaded.sgprs),
            vgprs: vgprs.max(preloaded.vgprs),
            agprs,
            waves,
            reserved_sgprs,
        }
    }

    fn sgpr_limit(&self, target: &Target, waves: &RangeInclusive<u16>, reserved: u16, preloaded: u16) -> u16 {
        if target.processor.has(Feature::SgprInitBug) {
            // The count is fixed, so a lower limit gains no wave. llc applies one to the numbered SGPRs all the same.
            let share = if target.mode == Mode::Llvm22 { target.max_sgprs(*waves.start()) } else { INIT_BUG_SGPRS };
            return INIT_BUG_SGPRS.min(share + reserved);
        }
        let allowed = target.min_sgprs(*waves.end())..=target.max_sgprs(*waves.start());
        let request = self.requests.sgprs.filter(|request| *request > reserved).map(|request| request.max(preloaded));
        request.filter(|request| allowed.contains(request)).unwrap_or(*allowed.end())
    }

    fn vgpr_limit(&self, target: &Target, waves: &RangeInclusive<u16>) -> u16 {
        let least = target.min_vgprs(*waves.end());
        let most = target.max_vgprs(*waves.start());
        match (self.vector_request(target), target.mode) {
            (Some(request), Mode::Llvm22) => request.clamp(least, most),
            (Some(request), Mode::Classic)
                if request > target.reserved_vgprs() && (least..=most).contains(&request) =>
            {
                request
            }
            _ => most,
        }
    }

    /// `amdgpu-num-vgpr` as a [`Target::vector_count`]. In a unified file it stands for as many AGPRs again.
    fn vector_request(&self, target: &Target) -> Option<u16> {
        self.requests.vgprs.map(|vgprs| vgprs.saturating_mul(target.addressable_vectors() / Reg::VGPRS))
    }

    /// Whether the budget is above what `amdgpu-num-vgpr` asks for.
    pub fn raises_vgpr_request(&self, target: &Target, lds_bytes: u32) -> bool {
        let target = &self.target(target);
        let limit = self.vgpr_limit(target, &self.waves(target, lds_bytes));
        self.vector_request(target).is_some_and(|request| request < limit)
    }

    /// The range of waves per SIMD to compile for: `amdgpu-waves-per-eu` where it can be met, else all that can.
    fn waves(&self, target: &Target, lds_bytes: u32) -> RangeInclusive<u16> {
        let most = match target.mode {
            Mode::Llvm22 => self.nominal_waves(target, lds_bytes),
            Mode::Classic => target.max_waves(),
        };
        let group_waves = self.work_group.flat_size.end().div_ceil(self.wave_size.lanes());
        let least = (group_waves.div_ceil(target.simds()) as u16).min(most);
        match self.requests.waves.map(|(low, high)| (low, high.unwrap_or(target.max_waves()))) {
            Some((low, high)) if (least..=most.min(high)).contains(&low) && high <= target.max_waves() => {
                low..=high.min(most)
            }
            _ => least..=most,
        }
    }

    /// The most waves per SIMD that LDS and barriers allow. A work-group gets its LDS in whole blocks.
    pub fn resident_waves(&self, target: &Target, lds_bytes: u32) -> u16 {
        self.nominal_waves(target, lds_bytes.next_multiple_of(target.lds_block_bytes()))
    }

    /// llc's estimate of [`Self::resident_waves`]. It looks only at the smallest and the largest group, and does not
    /// round LDS up to whole blocks.
    pub(crate) fn nominal_waves(&self, target: &Target, lds_bytes: u32) -> u16 {
        let sizes = &self.work_group.flat_size;
        let lanes = self.wave_size.lanes();
        self.target(target).waves_for_groups(sizes.start().div_ceil(lanes)..=sizes.end().div_ceil(lanes), lds_bytes)
    }
}
