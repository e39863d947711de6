//! A kernel descriptor as assembly states it: the keys of an `.amdhsa_kernel` block, without their `.amdhsa_`.

use wavelift_isa_defs::{Feature, Generation, Reg, WaveSize};

use crate::occupancy::{ACCUM_GRANULE, INIT_BUG_SGPRS};
use crate::{Denormals, Field, Input, KernelDescriptor, Target};

/// Each SGPR input with its name in `.amdhsa_kernel`, and in `.amd_kernel_code_t`.
pub const INPUT_KEYS: [(Input, &str, &str); 12] = [
    (Input::ScratchDescriptor, "user_sgpr_private_segment_buffer", "private_segment_buffer"),
    (Input::DispatchPtr, "user_sgpr_dispatch_ptr", "dispatch_ptr"),
    (Input::QueuePtr, "user_sgpr_queue_ptr", "queue_ptr"),
    (Input::KernargPtr, "user_sgpr_kernarg_segment_ptr", "kernarg_segment_ptr"),
    (Input::DispatchId, "user_sgpr_dispatch_id", "dispatch_id"),
    (Input::FlatScratchInit, "user_sgpr_flat_scratch_init", "flat_scratch_init"),
    (Input::PrivateSegmentSize, "user_sgpr_private_segment_size", "private_segment_size"),
    (Input::ScratchWaveOffset, "system_sgpr_private_segment_wavefront_offset", "private_segment_wave_byte_offset"),
    (Input::WorkGroupIdX, "system_sgpr_workgroup_id_x", "workgroup_id_x"),
    (Input::WorkGroupIdY, "system_sgpr_workgroup_id_y", "workgroup_id_y"),
    (Input::WorkGroupIdZ, "system_sgpr_workgroup_id_z", "workgroup_id_z"),
    (Input::WorkGroupInfo, "system_sgpr_workgroup_info", "workgroup_info"),
];

/// The keys of the modes that a wave starts in, each with its field if the target has it.
pub fn mode_keys(target: &Target) -> [(&'static str, Option<Field>); 13] {
    let has = |feature| target.processor.has(feature);
    let generation = target.processor.generation;
    let has_nan_modes = !has(Feature::FixedNanModes);
    let has_wgps = has(Feature::WorkGroupProcessors);
    let shares_vgprs = matches!(generation, Generation::Gfx10 | Generation::Gfx11);
    [
        ("float_round_mode_32", Some(Field::ROUND_32)),
        ("float_round_mode_16_64", Some(Field::ROUND_16_64)),
        ("float_denorm_mode_32", Some(Field::DENORMALS_32)),
        ("float_denorm_mode_16_64", Some(Field::DENORMALS_16_64)),
        ("dx10_clamp", has_nan_modes.then_some(Field::DX10_CLAMP)),
        ("ieee_mode", has_nan_modes.then_some(Field::IEEE)),
        ("wavefront_size32", has(Feature::Wave32).then_some(Field::WAVE32)),
        ("workgroup_processor_mode", has_wgps.then_some(Field::WGP_MODE)),
        ("memory_ordered", has_wgps.then_some(Field::MEMORY_ORDERED)),
        ("forward_progress", has_wgps.then_some(Field::FORWARD_PROGRESS)),
        ("shared_vgpr_count", shares_vgprs.then_some(Field::SHARED_VGPR_BLOCKS)),
        ("inst_pref_size", Field::prefetch_size(generation)),
        ("round_robin_scheduling", (!has_nan_modes).then_some(Field::ROUND_ROBIN)),
    ]
}

/// In the order of their bits.
const EXCEPTION_KEYS: [&str; 7] = [
    "exception_fp_ieee_invalid_op",
    "exception_fp_denorm_src",
    "exception_fp_ieee_div_zero",
    "exception_fp_ieee_overflow",
    "exception_fp_ieee_underflow",
    "exception_fp_ieee_inexact",
    "exception_int_div_zero",
];

/// What a key sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DescriptorKey {
    Bits(Field),
    LdsBytes,
    ScratchBytes,
    KernargBytes,
    NextFreeVgpr,
    NextFreeSgpr,
    AccumOffset,
    ReserveVcc,
    ReserveFlatScratch,
    ReserveXnackMask,
}

use DescriptorKey::*;

/// Why stated values make no descriptor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyError {
    pub key: DescriptorKey,
    /// It goes on from the key's name.
    pub problem: String,
}

impl DescriptorKey {
    /// The name of every key, and the key if the target has it.
    pub fn all(target: &Target) -> Vec<(&'static str, Option<DescriptorKey>)> {
        let has = |feature| target.processor.has(feature);
        let generation = target.processor.generation;
        let architected = has(Feature::ArchitectedScratch);
        let mut keys = vec![
            ("group_segment_fixed_size", LdsBytes, true),
            ("private_segment_fixed_size", ScratchBytes, true),
            ("kernarg_size", KernargBytes, true),
            ("user_sgpr_count", Bits(Field::USER_SGPRS), true),
        ];
        keys.extend(INPUT_KEYS.into_iter().filter_map(|(input, name, _)| {
            let is_scratch =
                matches!(input, Input::ScratchDescriptor | Input::FlatScratchInit | Input::ScratchWaveOffset);
            Some((name, Bits(Field::enabling(input)?), !(is_scratch && architected)))
        }));
        keys.extend([
            ("user_sgpr_kernarg_preload_length", Bits(Field::PRELOAD_LENGTH), has(Feature::KernargPreload)),
            ("user_sgpr_kernarg_preload_offset", Bits(Field::PRELOAD_OFFSET), has(Feature::KernargPreload)),
            ("uses_dynamic_stack", Bits(Field::DYNAMIC_STACK), true),
            ("enable_private_segment", Bits(Field::SCRATCH), architected),
            ("system_vgpr_workitem_id", Bits(Field::WORK_ITEM_IDS), true),
            ("next_free_vgpr", NextFreeVgpr, true),
            ("next_free_sgpr", NextFreeSgpr, true),
            ("accum_offset", AccumOffset, target.has_unified_file()),
            ("reserve_vcc", ReserveVcc, true),
            ("reserve_flat_scratch", ReserveFlatScratch, has(Feature::Flat) && !architected),
            ("reserve_xnack_mask", ReserveXnackMask, generation >= Generation::Gfx8),
            ("fp16_overflow", Bits(Field::FP16_OVERFLOW), generation >= Generation::Gfx9),
            ("tg_split", Bits(Field::SPLIT_WORK_GROUPS), target.has_unified_file()),
        ]);
        let keys = keys.into_iter().map(|(name, key, exists)| (name, exists.then_some(key)));
        let modes = mode_keys(target).map(|(name, field)| (name, field.map(Bits)));
        let exceptions = (0..).zip(EXCEPTION_KEYS).map(|(bit, name)| (name, Some(Bits(Field::EXCEPTIONS.bit(bit)))));
        keys.chain(modes).chain(exceptions).collect()
    }

    fn greatest(self, target: &Target) -> u32 {
        match self {
            Bits(field) => field.greatest(),
            LdsBytes | ScratchBytes | KernargBytes => u32::MAX,
            NextFreeVgpr => target.vector_count(Reg::VGPRS, Reg::AGPRS).into(),
            NextFreeSgpr => target.processor.addressable_sgprs.into(),
            AccumOffset => Reg::VGPRS.into(),
            ReserveVcc | ReserveFlatScratch | ReserveXnackMask => 1,
        }
    }

    fn error(self, problem: impl Into<String>) -> KeyError {
        KeyError { key: self, problem: problem.into() }
    }
}

/// The values of a block, each within its key's range.
struct Stated(Vec<(DescriptorKey, u32)>);

impl Stated {
    fn get(&self, key: DescriptorKey) -> Option<u32> {
        self.0.iter().find(|(known, _)| *known == key).map(|&(_, value)| value)
    }

    fn required(&self, key: DescriptorKey) -> Result<u16, KeyError> {
        self.get(key).map(|value| value as u16).ok_or_else(|| key.error("is missing"))
    }
}

impl KernelDescriptor {
    /// The descriptor that a block with these values stands for. Its entry offset is left zero.
    pub fn from_keys(target: &Target, values: &[(DescriptorKey, i64)]) -> Result<Self, KeyError> {
        let in_range = |&(key, value): &(DescriptorKey, i64)| {
            let greatest = key.greatest(target);
            let fitting = u32::try_from(value).ok().filter(|&value| value <= greatest);
            fitting.map(|value| (key, value)).ok_or_else(|| key.error(format!("is {value}, outside 0 to {greatest}")))
        };
        let stated = Stated(values.iter().map(in_range).collect::<Result<_, _>>()?);
        let mut descriptor = KernelDescriptor {
            lds_bytes: stated.get(LdsBytes).unwrap_or(0),
            scratch_bytes: stated.get(ScratchBytes).unwrap_or(0),
            kernarg_bytes: stated.get(KernargBytes).unwrap_or(0),
            ..KernelDescriptor::default()
        };
        descriptor.set(Field::DENORMALS_16_64, Denormals::KEEP.bits());
        let nan_modes =
            [Field::DX10_CLAMP, Field::IEEE].into_iter().filter(|_| !target.processor.has(Feature::FixedNanModes));
        for field in nan_modes.chain(Field::enabling(Input::WorkGroupIdX)) {
            descriptor.set(field, 1);
        }
        descriptor.set_wave_modes(target);
        for &(key, value) in &stated.0 {
            if let Bits(field) = key {
                descriptor.set(field, value);
            }
        }
        descriptor.count_user_sgprs(&stated)?;
        descriptor.count_vgprs(&descriptor.target(target), &stated)?;
        descriptor.count_sgprs(target, &stated)?;
        Ok(descriptor)
    }

    fn count_user_sgprs(&mut self, stated: &Stated) -> Result<(), KeyError> {
        let preloaded = self.get(Field::PRELOAD_LENGTH);
        let preload_end = 4 * (preloaded + self.get(Field::PRELOAD_OFFSET));
        if preloaded > 0 && self.kernarg_bytes > 0 && preload_end > self.kernarg_bytes {
            return Err(Bits(Field::PRELOAD_LENGTH).error("reaches past the end of the arguments"));
        }
        let sgprs_of =
            |input: Input| Field::enabling(input).map_or(0, |field| self.get(field)) * u32::from(input.dwords());
        let needed = Input::USER.into_iter().map(sgprs_of).sum::<u32>() + preloaded;
        let key = Bits(Field::USER_SGPRS);
        let count = stated.get(key).unwrap_or(needed.min(Field::USER_SGPRS.greatest()));
        if count < needed {
            return Err(key.error(format!("is {count}, but the enabled inputs take {needed} SGPRs")));
        }
        self.set(Field::USER_SGPRS, count);
        Ok(())
    }

    fn count_vgprs(&mut self, target: &Target, stated: &Stated) -> Result<(), KeyError> {
        let vgprs = stated.required(NextFreeVgpr)?.max(1);
        self.set(Field::VGPR_BLOCKS, (vgprs.div_ceil(target.vgpr_block()) - 1).into());
        let shared_key = Bits(Field::SHARED_VGPR_BLOCKS);
        let shared = 8 * stated.get(shared_key).unwrap_or(0) as u16;
        if shared > 0 && (target.wave_size == WaveSize::Wave32 || vgprs + shared > Reg::VGPRS) {
            return Err(shared_key.error(format!("needs waves of 64 lanes, and at most {} VGPRs in all", Reg::VGPRS)));
        }
        if target.has_unified_file() {
            let offset = stated.required(AccumOffset)?;
            let greatest = vgprs.next_multiple_of(ACCUM_GRANULE);
            if offset == 0 || offset > greatest || !offset.is_multiple_of(ACCUM_GRANULE) {
                let problem = format!("must be a multiple of {ACCUM_GRANULE} from {ACCUM_GRANULE} to {greatest}");
                return Err(AccumOffset.error(problem));
            }
            self.set(Field::ACCUM_OFFSET, (offset / ACCUM_GRANULE - 1).into());
        }
        Ok(())
    }

    fn count_sgprs(&mut self, target: &Target, stated: &Stated) -> Result<(), KeyError> {
        if stated.get(ReserveXnackMask).is_some_and(|value| value != u32::from(target.xnack_may_be_on())) {
            return Err(ReserveXnackMask.error("disagrees with the target's XNACK setting"));
        }
        let reserves = |key| stated.get(key) != Some(0);
        let special = target.special_sgprs(reserves(ReserveVcc), reserves(ReserveFlatScratch));
        let count = stated.required(NextFreeSgpr)? + special;
        let has_init_bug = target.processor.has(Feature::SgprInitBug);
        let limit = match target.processor.generation {
            _ if has_init_bug => INIT_BUG_SGPRS,
            Generation::Gfx6 | Generation::Gfx7 => target.processor.addressable_sgprs,
            // The special registers lie beyond the addressable ones.
            _ => u16::MAX,
        };
        if count > limit {
            return Err(NextFreeSgpr.error(format!("and the {special} reserved SGPRs are more than {limit}")));
        }
        let count = if has_init_bug { INIT_BUG_SGPRS } else { count.max(1) };
        self.set_sgprs(target, count);
        Ok(())
    }

    /// Names and values from which [`Self::from_keys`] makes this descriptor, if there are any.
    pub fn to_keys(&self, target: &Target) -> Option<Vec<(&'static str, u32)>> {
        let keys: Vec<_> =
            DescriptorKey::all(target).into_iter().filter_map(|(name, key)| Some((name, key?))).collect();
        // `flat_scratch` is reserved wherever a key can say so, as the code may use it.
        let numbered_sgprs = self.granted_sgprs(target).saturating_sub(target.special_sgprs(true, true));
        let value = |key: DescriptorKey| match key {
            Bits(field) => self.get(field),
            LdsBytes => self.lds_bytes,
            ScratchBytes => self.scratch_bytes,
            KernargBytes => self.kernarg_bytes,
            NextFreeVgpr => self.vector_count(target).into(),
            NextFreeSgpr => numbered_sgprs.min(target.processor.addressable_sgprs).into(),
            AccumOffset => self.accum_offset().into(),
            ReserveVcc | ReserveFlatScratch => 1,
            ReserveXnackMask => target.xnack_may_be_on().into(),
        };
        let values: Vec<_> = keys.iter().map(|&(_, key)| (key, value(key).into())).collect();
        let is_exact = Self::from_keys(target, &values) == Ok(Self { entry_offset: 0, ..*self });
        is_exact.then(|| keys.iter().map(|&(name, key)| (name, value(key))).collect())
    }
}
