//! HSA metadata from code object version 3 on. Keys are in the sorted order that LLVM's tools give them.

use rmpv::Value;
use wavelift_abi::{Access, ArgumentKind, CodeObjectVersion, Field, Hidden, HiddenArgument, KernelArgument, Target};
use wavelift_ir::AddressSpace;
use wavelift_isa::Feature;

use super::pack::{List, Map};
use super::{agpr_count, items, number, triple};
use crate::{Argument, Entry, KernelInfo, Program};

pub const DESCRIPTOR_SUFFIX: &str = ".kd";
pub(super) const OPENCL: &str = "OpenCL C";

pub(super) fn document(program: &Program) -> Map {
    let target = &program.target;
    let minor: u32 = match target.version {
        CodeObjectVersion::V2 | CodeObjectVersion::V3 => 0,
        CodeObjectVersion::V4 => 1,
        CodeObjectVersion::V5 | CodeObjectVersion::V6 => 2,
    };
    Map::new()
        .with("amdhsa.kernels", List::of(program.entries.iter().filter_map(|entry| kernel(target, entry))))
        .with_some("amdhsa.target", (target.version >= CodeObjectVersion::V4).then(|| target.to_string()))
        .with("amdhsa.version", [1, minor])
}

fn kernel(target: &Target, Entry { symbol, interface, resources, .. }: &Entry) -> Option<Map> {
    let kernarg = interface.kernarg()?;
    let usage = &resources.usage;
    let group = &interface.work_group;
    let uses_dynamic_stack = resources.descriptor.get(Field::DYNAMIC_STACK) != 0;
    let arguments = kernarg.arguments.iter().map(explicit);
    let arguments =
        arguments.chain(kernarg.hidden_arguments(usage.dynamic_lds).map(|argument| hidden(target, argument)));
    let states_mode = target.processor.has(Feature::WorkGroupProcessors) && target.version >= CodeObjectVersion::V5;
    let map = Map::new()
        .with_some(".agpr_count", agpr_count(target, resources))
        .with_some(".args", List::of(arguments).unless_empty())
        .with(".group_segment_fixed_size", usage.lds_bytes)
        .with(".kernarg_segment_align", kernarg.align)
        .with(".kernarg_segment_size", kernarg.size)
        .with_some(".language", interface.opencl_version.map(|_| OPENCL))
        .with_some(".language_version", interface.opencl_version)
        .with(".max_flat_workgroup_size", *group.flat_size.end())
        .with(".name", symbol.name.as_str())
        .with(".private_segment_fixed_size", usage.scratch_bytes)
        .with_some(".reqd_workgroup_size", group.required_size)
        .with(".sgpr_count", resources.sgpr_count)
        .with(".sgpr_spill_count", usage.spilled_sgprs)
        .with(".symbol", symbol.name.clone() + DESCRIPTOR_SUFFIX)
        .with_some(
            ".uniform_work_group_size",
            (group.uniform && target.version >= CodeObjectVersion::V5).then_some(1u32),
        )
        .with_some(".uses_dynamic_stack", (target.version >= CodeObjectVersion::V5).then_some(uses_dynamic_stack))
        .with(".vgpr_count", resources.vgpr_count)
        .with(".vgpr_spill_count", usage.spilled_vgprs)
        .with(".wavefront_size", interface.wave_size.lanes())
        .with_some(".workgroup_processor_mode", states_mode.then_some(u32::from(!interface.cu_mode)))
        .with_some(".workgroup_size_hint", group.size_hint);
    Some(map)
}

fn explicit(argument: &KernelArgument) -> Map {
    let qualifiers = &argument.qualifiers;
    let is_buffer = matches!(argument.kind, ArgumentKind::GlobalBuffer | ArgumentKind::DynamicSharedPointer);
    Map::new()
        .with_some(".access", qualifiers.declared_access.map(Access::name))
        .with_some(".actual_access", qualifiers.actual_access.map(Access::name))
        .with_some(".address_space", argument.address_space.filter(|_| is_buffer).and_then(address_space_name))
        .with_flag(".is_const", qualifiers.is_const)
        .with_flag(".is_pipe", qualifiers.is_pipe)
        .with_flag(".is_restrict", qualifiers.is_restrict)
        .with_flag(".is_volatile", qualifiers.is_volatile)
        .with_some(".name", qualifiers.name.as_deref())
        .with(".offset", argument.offset)
        .with_some(".pointee_align", argument.pointee_align)
        .with(".size", argument.size)
        .with_some(".type_name", qualifiers.type_name.as_deref())
        .with(".value_kind", argument.kind.name())
}

fn hidden(target: &Target, HiddenArgument { kind, offset }: HiddenArgument) -> Map {
    let address_space = hidden_address_space(kind).filter(|_| target.version == CodeObjectVersion::V3);
    Map::new()
        .with_some(".address_space", address_space)
        .with(".offset", offset)
        .with(".size", kind.size())
        .with(".value_kind", kind.name())
}

/// Up to version 3, every hidden argument but the offsets is described as a pointer.
pub(super) fn hidden_address_space(kind: Hidden) -> Option<&'static str> {
    let is_offset = matches!(kind, Hidden::GlobalOffsetX | Hidden::GlobalOffsetY | Hidden::GlobalOffsetZ);
    address_space_name(AddressSpace::GLOBAL).filter(|_| !is_offset)
}

pub(super) fn address_space_name(space: AddressSpace) -> Option<&'static str> {
    ["generic", "global", "region", "local", "constant", "private"].get(space.0 as usize).copied()
}

/// Each kernel's descriptor symbol, with what is said of the kernel if that is well formed.
pub(crate) fn kernels(root: &Value) -> impl Iterator<Item = (&str, Option<KernelInfo>)> {
    items(&root["amdhsa.kernels"]).iter().filter_map(|kernel| Some((kernel[".symbol"].as_str()?, info(kernel))))
}

fn info(kernel: &Value) -> Option<KernelInfo> {
    let argument = |argument: &Value| {
        Some(Argument {
            name: argument[".name"].as_str().map(str::to_owned),
            offset: number(&argument[".offset"])?,
            size: number(&argument[".size"])?,
            kind: ArgumentKind::all().find(|kind| argument[".value_kind"].as_str() == Some(kind.name()))?,
            pointee_align: number(&argument[".pointee_align"]),
        })
    };
    Some(KernelInfo {
        arguments: items(&kernel[".args"]).iter().map(argument).collect::<Option<_>>()?,
        kernarg_size: number(&kernel[".kernarg_segment_size"])?,
        kernarg_align: number(&kernel[".kernarg_segment_align"])?,
        sgpr_count: number(&kernel[".sgpr_count"])?,
        vgpr_count: number(&kernel[".vgpr_count"])?,
        spilled_sgprs: number(&kernel[".sgpr_spill_count"]).unwrap_or(0),
        spilled_vgprs: number(&kernel[".vgpr_spill_count"]).unwrap_or(0),
        max_work_group_size: number(&kernel[".max_flat_workgroup_size"])?,
        required_work_group_size: triple(&kernel[".reqd_workgroup_size"]),
    })
}
