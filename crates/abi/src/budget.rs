//! How many registers one function may have, given its attributes, its work-group and its LDS.

use std::ops::RangeInclusive;

use wavelift_isa_defs::{Feature, Reg};

use crate::occupancy::{ACCUM_GRANULE, INIT_BUG_SGPRS};
use crate::{Inputs, Interface, Mode, Target};

/// AGPRs take the place of VGPRs only while this many are left.
const LEAST_VGPRS_BESIDE_AGPRS: u16 = 32;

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
