//! What a host must know to launch a compiled kernel.

use wavelift_abi as abi;
use wavelift_object::{Argument, Entry, EntryPoint};

/// A compiled kernel: how to pass its arguments, and what it takes from the GPU.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kernel {
    /// Its name. From code object version 3, an HSA runtime knows it as this name followed by `.kd`.
    pub name: String,
    /// Its own parameters in order, and then the hidden ones that a runtime fills in.
    pub parameters: Vec<Parameter>,
    /// The size of the argument segment.
    pub kernarg_bytes: u32,
    /// The alignment that the arguments need, in bytes. HSA asks for at least 16 besides.
    pub kernarg_align: u32,
    /// The most work-items that a work-group may have.
    pub max_work_group_size: u32,
    /// The size that every work-group must have.
    pub required_work_group_size: Option<[u32; 3]>,
    /// What it takes from the GPU.
    pub resources: Resources,
}

/// A place in a kernel's argument segment.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// Absent if it is unnamed or hidden.
    pub name: Option<String>,
    /// What to put there.
    pub kind: ParameterKind,
    /// In bytes, from the start of the segment.
    pub offset: u32,
    /// In bytes.
    pub size: u32,
}

/// What a [`Parameter`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParameterKind {
    /// A number, a vector or a struct, by value.
    Value,
    /// The address of a buffer in global memory.
    Buffer,
    /// An offset in LDS, at or after [`Resources::lds_bytes`], of room that the launch adds.
    #[non_exhaustive]
    Local {
        /// The offset must be a multiple of this.
        align: u64,
    },
    /// OpenCL's `image`, `sampler`, `pipe` or `queue`, by that name.
    Handle(&'static str),
    /// Something about the launch, by its name in a code object's metadata, such as `hidden_block_count_x`.
    Hidden(&'static str),
}

/// What a kernel takes from the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resources {
    /// Scalar registers for each wave, with VCC and the other special ones.
    pub sgprs: u32,
    /// Vector registers for each work-item.
    pub vgprs: u32,
    /// Scalar registers that were spilled to lanes of vector ones, or through one to scratch.
    pub spilled_sgprs: u32,
    /// Vector registers that were spilled to scratch.
    pub spilled_vgprs: u32,
    /// LDS for each work-group, without what the launch adds: HSA's group segment.
    pub lds_bytes: u32,
    /// Scratch memory for each work-item: HSA's private segment.
    pub scratch_bytes: u32,
    /// Whether its stack can grow beyond that, by recursion, calls through pointers or an `alloca` of run-time size.
    /// From code object version 5 on, a launch must then add as much to the private segment as it means to allow.
    pub has_dynamic_stack: bool,
    /// How many waves fit on a SIMD at once: the occupancy. LDS that the launch adds can lower it.
    pub waves_per_simd: u32,
}

impl Kernel {
    /// Absent for a shader.
    pub(crate) fn of(entry: &Entry) -> Option<Self> {
        let kernarg = entry.interface.kernarg()?;
        let work_group = &entry.interface.work_group;
        let hidden = kernarg.hidden_arguments(entry.resources.usage.dynamic_lds).map(Parameter::hidden);
        Some(Self {
            name: entry.symbol.name.clone(),
            parameters: kernarg.arguments.iter().map(Parameter::explicit).chain(hidden).collect(),
            kernarg_bytes: kernarg.size,
            kernarg_align: kernarg.align,
            max_work_group_size: *work_group.flat_size.end(),
            required_work_group_size: work_group.required_size,
            resources: Resources::of(&entry.resources),
        })
    }

    /// What an object file says of a kernel. Absent if it has no metadata for it.
    pub(crate) fn described(entry: &EntryPoint, target: &abi::Target) -> Option<Self> {
        let info = entry.info.clone()?;
        let descriptor = &entry.descriptor;
        let target = &descriptor.target(target);
        let by_registers = target.occupancy(descriptor.least_sgprs(), descriptor.vector_count(target));
        let group_waves =
            info.max_work_group_size.div_ceil(target.wave_size.lanes()).clamp(1, u32::from(target.max_waves()) * 2);
        let lds_bytes = descriptor.lds_bytes.min(target.processor.lds_bytes).next_multiple_of(target.lds_block_bytes());
        let least_waves = if info.required_work_group_size.is_some() { group_waves } else { 1 };
        Some(Self {
            name: entry.name.clone(),
            parameters: info.arguments.into_iter().map(Parameter::described).collect(),
            kernarg_bytes: info.kernarg_size,
            kernarg_align: info.kernarg_align,
            max_work_group_size: info.max_work_group_size,
            required_work_group_size: info.required_work_group_size,
            resources: Resources {
                sgprs: info.sgpr_count,
                vgprs: info.vgpr_count,
                spilled_sgprs: info.spilled_sgprs,
                spilled_vgprs: info.spilled_vgprs,
                lds_bytes: descriptor.lds_bytes,
                scratch_bytes: descriptor.scratch_bytes,
                has_dynamic_stack: descriptor.get(abi::Field::DYNAMIC_STACK) != 0,
                waves_per_simd: by_registers.min(target.waves_for_groups(least_waves..=group_waves, lds_bytes)).into(),
            },
        })
    }
}

impl ParameterKind {
    fn of(kind: abi::ArgumentKind, pointee_align: Option<u64>) -> Self {
        match kind {
            abi::ArgumentKind::ByValue => Self::Value,
            abi::ArgumentKind::GlobalBuffer => Self::Buffer,
            abi::ArgumentKind::DynamicSharedPointer => Self::Local { align: pointee_align.unwrap_or(1) },
            abi::ArgumentKind::Hidden(hidden) => Self::Hidden(hidden.name()),
            handle => Self::Handle(handle.name()),
        }
    }
}

impl Parameter {
    fn described(Argument { name, offset, size, kind, pointee_align }: Argument) -> Self {
        Self { name, kind: ParameterKind::of(kind, pointee_align.map(u64::from)), offset, size }
    }

    fn explicit(argument: &abi::KernelArgument) -> Self {
        let kind = ParameterKind::of(argument.kind, argument.pointee_align);
        Self { name: argument.qualifiers.name.clone(), kind, offset: argument.offset, size: argument.size }
    }

    fn hidden(abi::HiddenArgument { kind, offset }: abi::HiddenArgument) -> Self {
        Self { name: None, kind: ParameterKind::Hidden(kind.name()), offset, size: kind.size() }
    }
}

impl Resources {
    pub(crate) fn of(resources: &abi::Resources) -> Self {
        let abi::Usage { spilled_sgprs, spilled_vgprs, lds_bytes, scratch_bytes, .. } = resources.usage;
        Self {
            sgprs: resources.sgpr_count.into(),
            vgprs: resources.vgpr_count.into(),
            spilled_sgprs,
            spilled_vgprs,
            lds_bytes,
            scratch_bytes,
            has_dynamic_stack: resources.usage.dynamic_stack,
            waves_per_simd: resources.resident_waves.into(),
        }
    }
}
