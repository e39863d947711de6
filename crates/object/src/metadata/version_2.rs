//! HSA metadata in code object version 2. It gives each argument's alignment in place of its offset.

use rmpv::Value;
use wavelift_abi::{Access, ArgumentKind, Field, HiddenArgument, KernelArgument, Target};

use super::hsa::{OPENCL, address_space_name, hidden_address_space};
use super::pack::{List, Map};
use super::{items, number, triple};
use crate::{Argument, Entry, KernelInfo, Program};

pub(super) fn document(program: &Program) -> Map {
    let kernels = program.entries.iter().filter_map(|entry| kernel(&program.target, entry));
    Map::new().with("Version", [1u32, 0]).with_some("Kernels", List::of(kernels).unless_empty())
}

fn kernel(target: &Target, Entry { symbol, interface, resources, .. }: &Entry) -> Option<Map> {
    let kernarg = interface.kernarg()?;
    let usage = &resources.usage;
    let group = &interface.work_group;
    let attributes =
        Map::new().with_some("ReqdWorkGroupSize", group.required_size).with_some("WorkGroupSizeHint", group.size_hint);
    let arguments = kernarg.arguments.iter().map(explicit);
    let arguments = arguments.chain(kernarg.hidden_arguments(usage.dynamic_lds).map(hidden));
    let nonzero = |count: u32| (count > 0).then_some(count);
    let properties = Map::new()
        .with("KernargSegmentSize", kernarg.size)
        .with("GroupSegmentFixedSize", usage.lds_bytes)
        .with("PrivateSegmentFixedSize", usage.scratch_bytes)
        .with("KernargSegmentAlign", kernarg.align)
        .with("WavefrontSize", interface.wave_size.lanes())
        .with_some("NumSGPRs", nonzero(resources.sgpr_count.into()))
        .with_some("NumVGPRs", nonzero(resources.vgpr_count.into()))
        .with("MaxFlatWorkGroupSize", *group.flat_size.end())
        .with_flag("IsDynamicCallStack", resources.descriptor.get(Field::DYNAMIC_STACK) != 0)
        .with_flag("IsXNACKEnabled", target.xnack_may_be_on())
        .with_some("NumSpilledSGPRs", nonzero(usage.spilled_sgprs))
        .with_some("NumSpilledVGPRs", nonzero(usage.spilled_vgprs));
    let map = Map::new()
        .with("Name", symbol.name.as_str())
        .with("SymbolName", format!("{}@kd", symbol.name))
        .with_some("Language", interface.opencl_version.map(|_| OPENCL))
        .with_some("LanguageVersion", interface.opencl_version)
        .with_some("Attrs", attributes.unless_empty())
        .with_some("Args", List::of(arguments).unless_empty())
        .with("CodeProps", properties);
    Some(map)
}

fn explicit(argument: &KernelArgument) -> Map {
    let qualifiers = &argument.qualifiers;
    let access = qualifiers.actual_access.filter(|access| *access == Access::ReadOnly).or(qualifiers.declared_access);
    Map::new()
        .with_some("Name", qualifiers.name.as_deref())
        .with_some("TypeName", qualifiers.type_name.as_deref())
        .with("Size", argument.size)
        .with("Align", argument.align)
        .with("ValueKind", kind_name(argument.kind))
        .with_some("PointeeAlign", argument.pointee_align)
        .with_some("AddrSpaceQual", argument.address_space.and_then(address_space_name).map(camel_case))
        .with_some("AccQual", access.map(|access| camel_case(access.name())))
        .with_flag("IsConst", qualifiers.is_const)
        .with_flag("IsRestrict", qualifiers.is_restrict)
        .with_flag("IsVolatile", qualifiers.is_volatile)
        .with_flag("IsPipe", qualifiers.is_pipe)
}

fn hidden(HiddenArgument { kind, .. }: HiddenArgument) -> Map {
    Map::new()
        .with("Size", kind.size())
        .with("Align", kind.size())
        .with("ValueKind", kind_name(ArgumentKind::Hidden(kind)))
        .with_some("AddrSpaceQual", hidden_address_space(kind).map(camel_case))
}

fn kind_name(kind: ArgumentKind) -> String {
    camel_case(&kind.name().replace("multigrid", "multi_grid"))
}

fn camel_case(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

/// Each kernel's symbol, with what is said of the kernel if that is well formed.
pub(crate) fn kernels(root: &Value) -> impl Iterator<Item = (&str, Option<KernelInfo>)> {
    items(&root["Kernels"]).iter().filter_map(|kernel| Some((kernel["Name"].as_str()?, info(kernel))))
}

fn info(kernel: &Value) -> Option<KernelInfo> {
    let mut end = 0u32;
    let argument = |argument: &Value| {
        let offset = end.checked_next_multiple_of(number(&argument["Align"])?)?;
        let size = number(&argument["Size"])?;
        end = offset.checked_add(size)?;
        Some(Argument {
            name: argument["Name"].as_str().map(str::to_owned),
            offset,
            size,
            kind: ArgumentKind::all().find(|kind| argument["ValueKind"].as_str() == Some(&kind_name(*kind)))?,
            pointee_align: number(&argument["PointeeAlign"]),
        })
    };
    let properties = &kernel["CodeProps"];
    Some(KernelInfo {
        arguments: items(&kernel["Args"]).iter().map(argument).collect::<Option<_>>()?,
        kernarg_size: number(&properties["KernargSegmentSize"])?,
        kernarg_align: number(&properties["KernargSegmentAlign"])?,
        sgpr_count: number(&properties["NumSGPRs"]).unwrap_or(0),
        vgpr_count: number(&properties["NumVGPRs"]).unwrap_or(0),
        spilled_sgprs: number(&properties["NumSpilledSGPRs"]).unwrap_or(0),
        spilled_vgprs: number(&properties["NumSpilledVGPRs"]).unwrap_or(0),
        max_work_group_size: number(&properties["MaxFlatWorkGroupSize"])?,
        required_work_group_size: triple(&kernel["Attrs"]["ReqdWorkGroupSize"]),
    })
}
