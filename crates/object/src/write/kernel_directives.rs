//! The assembly directives that state a kernel's descriptor, and the comment that sums up a function's resources.

use std::fmt::{self, Formatter};

use wavelift_abi::{
    CodeObjectVersion, Field, INPUT_KEYS, Input, KernelCode, KernelDescriptor, Resources, Target, mode_keys,
};
use wavelift_isa::Feature;

fn enabled(descriptor: &KernelDescriptor, input: Input) -> u32 {
    Field::enabling(input).map_or(0, |field| descriptor.get(field))
}

pub fn descriptor(f: &mut Formatter, target: &Target, name: &str, resources: &Resources) -> fmt::Result {
    let descriptor = &resources.descriptor;
    let usage = &resources.usage;
    let architected = target.processor.has(Feature::ArchitectedScratch);
    writeln!(f, "\t.amdhsa_kernel {name}")?;
    let mut line = |key: &str, value: u32| writeln!(f, "\t\t.amdhsa_{key} {value}");
    line("group_segment_fixed_size", descriptor.lds_bytes)?;
    line("private_segment_fixed_size", descriptor.scratch_bytes)?;
    line("kernarg_size", descriptor.kernarg_bytes)?;
    line("user_sgpr_count", descriptor.get(Field::USER_SGPRS))?;
    for (input, key, _) in INPUT_KEYS {
        if input == Input::PrivateSegmentSize && descriptor.get(Field::PRELOAD_LENGTH) > 0 {
            line("user_sgpr_kernarg_preload_length", descriptor.get(Field::PRELOAD_LENGTH))?;
            line("user_sgpr_kernarg_preload_offset", descriptor.get(Field::PRELOAD_OFFSET))?;
        }
        if input == Input::ScratchWaveOffset && target.version >= CodeObjectVersion::V5 {
            line("uses_dynamic_stack", descriptor.get(Field::DYNAMIC_STACK))?;
        }
        match input {
            Input::ScratchDescriptor | Input::FlatScratchInit if architected => {}
            Input::ScratchWaveOffset if architected => line("enable_private_segment", descriptor.get(Field::SCRATCH))?,
            _ => line(key, enabled(descriptor, input))?,
        }
    }
    line("system_vgpr_workitem_id", descriptor.get(Field::WORK_ITEM_IDS))?;
    line("next_free_vgpr", resources.padded_vgprs.into())?;
    line("next_free_sgpr", resources.next_free_sgpr.into())?;
    if target.processor.has(Feature::UnifiedVectorFile) {
        line("accum_offset", descriptor.accum_offset().into())?;
    }
    line("reserve_vcc", usage.vcc.into())?;
    if target.processor.has(Feature::Flat) && !architected {
        line("reserve_flat_scratch", usage.flat_scratch.into())?;
    }
    if target.processor.has(Feature::Xnack) {
        line("reserve_xnack_mask", target.xnack_may_be_on().into())?;
    }
    for (key, field) in mode_keys(target).into_iter().filter_map(|(key, field)| Some((key, field?))) {
        line(key, descriptor.get(field))?;
    }
    writeln!(f, "\t.end_amdhsa_kernel")
}

/// Fields that are left out keep the assembler's defaults, which are what [`KernelCode::encode`] writes.
pub fn kernel_code(f: &mut Formatter, target: &Target, header: &KernelCode) -> fmt::Result {
    let descriptor = &header.descriptor;
    writeln!(f, "\t.amd_kernel_code_t")?;
    let mut line = |key: &str, value: u32| writeln!(f, "\t\t{key} = {value}");
    for (part, number) in ["major", "minor", "stepping"].into_iter().zip(header.isa_version) {
        line(&format!("amd_machine_version_{part}"), number.into())?;
    }
    line("kernel_code_entry_byte_offset", KernelCode::SIZE as u32)?;
    for (key, field) in [
        ("granulated_workitem_vgpr_count", Field::VGPR_BLOCKS),
        ("granulated_wavefront_sgpr_count", Field::SGPR_BLOCKS),
        ("float_mode", Field::FLOAT_MODE),
        ("enable_dx10_clamp", Field::DX10_CLAMP),
        ("enable_ieee_mode", Field::IEEE),
        ("user_sgpr_count", Field::USER_SGPRS),
        ("enable_trap_handler", Field::TRAP_HANDLER),
        ("enable_vgpr_workitem_id", Field::WORK_ITEM_IDS),
        ("granulated_lds_size", Field::LDS_BLOCKS),
    ] {
        line(key, descriptor.get(field))?;
    }
    if target.processor.has(Feature::WorkGroupProcessors) {
        line("enable_wgp_mode", descriptor.get(Field::WGP_MODE))?;
        line("enable_wavefront_size32", descriptor.get(Field::WAVE32))?;
        line("wavefront_size", header.wave_size_log2().into())?;
    }
    for (input, _, key) in INPUT_KEYS {
        line(&format!("enable_sgpr_{key}"), enabled(descriptor, input))?;
    }
    for (key, value) in [
        ("private_element_size", 1),
        ("is_ptr64", 1),
        ("is_dynamic_callstack", descriptor.get(Field::DYNAMIC_STACK)),
        ("is_xnack_enabled", header.xnack.into()),
        ("workitem_private_segment_byte_size", descriptor.scratch_bytes),
        ("workgroup_group_segment_byte_size", descriptor.lds_bytes),
        ("kernarg_segment_byte_size", descriptor.kernarg_bytes),
        ("wavefront_sgpr_count", header.sgpr_count.into()),
        ("workitem_vgpr_count", header.vgpr_count.into()),
        ("reserved_vgpr_first", header.debugger_vgprs.start.into()),
        ("reserved_vgpr_count", header.debugger_vgprs.len() as u32),
        ("kernarg_segment_alignment", header.kernarg_align_log2.into()),
    ] {
        line(key, value)?;
    }
    writeln!(f, "\t.end_amd_kernel_code_t")
}

/// The figures that llc prints too have llc's labels, so that scripts that read its comments can read these.
pub fn summary(f: &mut Formatter, target: &Target, resources: &Resources) -> fmt::Result {
    let mut line = |label: &str, value: u32| writeln!(f, "; {label}: {value}");
    line("TotalNumSgprs", resources.sgpr_count.into())?;
    if target.processor.has(Feature::Agprs) {
        line("NumVgprs", resources.usage.vgprs.into())?;
        line("NumAgprs", resources.usage.agprs.into())?;
        line("TotalNumVgprs", resources.vgpr_count.into())?;
    } else {
        line("NumVgprs", resources.vgpr_count.into())?;
    }
    line("ScratchSize", resources.usage.scratch_bytes)?;
    line("LDSByteSize", resources.usage.lds_bytes)?;
    line("SGPRBlocks", resources.descriptor.get(Field::SGPR_BLOCKS))?;
    line("VGPRBlocks", resources.descriptor.get(Field::VGPR_BLOCKS))?;
    line("NumSGPRsForWavesPerEU", resources.padded_sgprs.into())?;
    line("NumVGPRsForWavesPerEU", resources.padded_vgprs.into())?;
    if !resources.debugger_vgprs.is_empty() {
        line("ReservedVGPRFirst", resources.debugger_vgprs.start.into())?;
        line("ReservedVGPRCount", resources.debugger_vgprs.len() as u32)?;
    }
    line("Occupancy", resources.occupancy.into())?;
    line("AllocatableSGPRs", resources.budget.sgprs.into())?;
    line("AllocatableVGPRs", resources.budget.vgprs.into())?;
    if target.processor.has(Feature::Agprs) {
        line("AllocatableAGPRs", resources.budget.agprs.into())?;
    }
    writeln!(f)
}
