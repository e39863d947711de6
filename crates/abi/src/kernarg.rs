//! The layout of a kernel's argument segment: a header on some systems, the explicit arguments, an implicit block.
//!
//! Offsets come from the IR types under the data layout, never from the parts that the types are legalised into.

use wavelift_ir::{
    AddressSpace, Align, Function, KernelArgInfo, Module, Param, ParamFlags, PointeeKind, Type, TypeKind,
};
use wavelift_isa_defs::Feature;

use crate::{CodeObjectVersion, Error, Hidden, HiddenArgument, Mode, Os, Resource, Target, attributes, preload};

/// Far above what any runtime passes, and low enough that offsets need no care.
const MAX_BYTES: u32 = 1 << 30;
/// llc aligns a buffer fat pointer argument as the descriptor in it, and not as the data layout says.
const FAT_POINTER_ALIGN: u64 = 16;
const MESA_IMPLICIT_BYTES: u32 = 16;
const CLASSIC_OPENCL_IMPLICIT_BYTES: u32 = 32;

/// What a runtime is to pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentKind {
    ByValue,
    GlobalBuffer,
    DynamicSharedPointer,
    Image,
    Sampler,
    Pipe,
    Queue,
    Hidden(Hidden),
}

impl ArgumentKind {
    /// Its `.value_kind` in metadata.
    pub fn name(self) -> &'static str {
        match self {
            Self::ByValue => "by_value",
            Self::GlobalBuffer => "global_buffer",
            Self::DynamicSharedPointer => "dynamic_shared_pointer",
            Self::Image => "image",
            Self::Sampler => "sampler",
            Self::Pipe => "pipe",
            Self::Queue => "queue",
            Self::Hidden(hidden) => hidden.name(),
        }
    }

    pub fn all() -> impl Iterator<Item = ArgumentKind> {
        use ArgumentKind::*;
        let explicit = [ByValue, GlobalBuffer, DynamicSharedPointer, Image, Sampler, Pipe, Queue];
        explicit.into_iter().chain(crate::Hidden::ALL.iter().copied().map(Hidden))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

impl Access {
    pub fn name(self) -> &'static str {
        match self {
            Self::ReadOnly => "read_only",
            Self::WriteOnly => "write_only",
            Self::ReadWrite => "read_write",
        }
    }
}

/// What the source language says of an argument. Only runtimes and tools read it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Qualifiers {
    pub name: Option<String>,
    pub type_name: Option<String>,
    pub declared_access: Option<Access>,
    /// What the kernel does through a pointer that nothing else aliases.
    pub actual_access: Option<Access>,
    pub is_const: bool,
    pub is_restrict: bool,
    pub is_volatile: bool,
    pub is_pipe: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelArgument {
    /// From the start of the segment. The header can leave it a multiple of 4 only, whatever `align` is.
    pub offset: u32,
    pub size: u32,
    pub align: u32,
    /// The IR argument is the address of these bytes, not their value.
    pub by_ref: bool,
    pub kind: ArgumentKind,
    /// Absent unless it is a pointer. A buffer fat pointer has none: it is passed by value, its offset first.
    pub address_space: Option<AddressSpace>,
    /// The alignment that a runtime must give to dynamic LDS.
    pub pointee_align: Option<u64>,
    pub qualifiers: Qualifiers,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kernarg {
    /// One for each parameter.
    pub arguments: Vec<KernelArgument>,
    /// 0, or the size of the header.
    pub explicit_offset: u32,
    /// Where `llvm.amdgcn.implicitarg.ptr` points.
    pub implicit_offset: u32,
    pub implicit_size: u32,
    pub size: u32,
    pub align: u32,
    /// The first dwords, which the code takes from SGPRs. The prologue loads those for which no user SGPR is left.
    pub dwords_in_sgprs: u16,
    /// All that the runtime can be asked for, with [`Hidden::DynamicLdsSize`] whether or not it is needed.
    hidden: Vec<HiddenArgument>,
}

impl Kernarg {
    /// Nine dwords: the group counts, the global sizes and the group sizes, each for x, y and z.
    pub(crate) const HEADER_BYTES: u32 = 36;
    /// The alignment that every runtime gives to the segment's start.
    pub const SEGMENT_ALIGN: u32 = 16;

    pub(crate) fn of(module: &Module, function: &Function, target: &Target) -> Result<Kernarg, Error> {
        let explicit_offset = target.explicit_argument_offset();
        let mut end = 0;
        let mut align = 4;
        let mut arguments = Vec::with_capacity(function.params.len());
        for (index, param) in function.params.iter().enumerate() {
            let (ty, alignment) = memory_type(module, function, param)?;
            let start = alignment.round_up(end);
            end = start.saturating_add(module.types.alloc_size(ty));
            Resource::Kernarg.check(&function.name, end.max(alignment.bytes()), MAX_BYTES)?;
            align = align.max(alignment.bytes() as u32);
            let address_space = module.types.address_space(ty).filter(|_| !is_fat_pointer(module, param.ty));
            let info = function.metadata.args.get(index);
            let qualifiers = Qualifiers::of(param, info);
            let kind = argument_kind(address_space, &qualifiers, info);
            let dynamic_lds = address_space == Some(AddressSpace::LOCAL);
            arguments.push(KernelArgument {
                offset: explicit_offset + start as u32,
                size: (end - start) as u32,
                align: alignment.bytes() as u32,
                by_ref: param.pointee.is_some(),
                kind,
                address_space,
                pointee_align: dynamic_lds.then(|| param.align.unwrap_or_default().bytes()),
                qualifiers,
            });
        }

        let implicit_align = if target.os() == Os::Hsa { 8 } else { 4 };
        let implicit_offset = explicit_offset + (end as u32).next_multiple_of(implicit_align);
        let implicit_size = implicit_bytes(function, target)?;
        let mut size = u64::from(explicit_offset) + end;
        if implicit_size > 0 {
            size = u64::from(implicit_offset) + u64::from(implicit_size);
            align = align.max(implicit_align);
        }
        Resource::Kernarg.check(&function.name, size, MAX_BYTES)?;
        let size = if target.mode == Mode::Llvm22 { size.next_multiple_of(4) } else { size } as u32;
        let hidden = hidden_arguments(module, function, target, implicit_offset, implicit_size);
        let ends = arguments.iter().map(|argument| argument.offset + argument.size);
        let dwords_in_sgprs = preload::wanted_dwords(module, function, target, ends);
        Ok(Kernarg { arguments, explicit_offset, implicit_offset, implicit_size, size, align, dwords_in_sgprs, hidden })
    }

    /// The hidden arguments to list in metadata, given whether the code uses an LDS variable without a size.
    pub fn hidden_arguments(&self, dynamic_lds: bool) -> impl Iterator<Item = HiddenArgument> {
        let dynamic_lds =
            dynamic_lds || self.arguments.iter().any(|argument| argument.pointee_align.is_some() && !argument.by_ref);
        self.hidden.iter().copied().filter(move |hidden| dynamic_lds || hidden.kind != Hidden::DynamicLdsSize)
    }

    /// The offset of a hidden argument that lies within the segment.
    pub fn hidden_offset(&self, kind: Hidden) -> Option<u32> {
        let hidden = self.hidden.iter().find(|hidden| hidden.kind == kind)?;
        (hidden.offset + kind.size() <= self.size).then_some(hidden.offset)
    }
}

impl Target {
    /// Where a kernel's first explicit argument is: after the header, if there is one.
    pub fn explicit_argument_offset(&self) -> u32 {
        match (self.os(), self.mode) {
            (Os::None, _) | (Os::Pal, Mode::Classic) => Kernarg::HEADER_BYTES,
            _ => 0,
        }
    }
}

/// The type and alignment of the bytes that a parameter has in the segment.
fn memory_type(module: &Module, function: &Function, param: &Param) -> Result<(Type, Align), Error> {
    let unsupported = |cause| Err(Error::unsupported(module, function, cause));
    let (ty, align) = match param.pointee {
        None => (param.ty, None),
        Some(pointee) if pointee.kind == PointeeKind::ByRef => (pointee.ty, param.align),
        Some(_) => return unsupported("a kernel cannot take a byval or sret argument; use byref"),
    };
    if !module.types.is_sized(ty) {
        return unsupported("a kernel argument has a type with no size");
    }
    if is_fat_pointer(module, param.ty) {
        return Ok((ty, Align::covering(FAT_POINTER_ALIGN)));
    }
    if holds_fat_pointer(module, param.ty) {
        return unsupported("a pointer into address space 7 must be a kernel argument of its own");
    }
    Ok((ty, align.unwrap_or(module.types.align(ty))))
}

fn is_fat_pointer(module: &Module, ty: Type) -> bool {
    module.types.address_space(ty) == Some(AddressSpace::BUFFER_FAT_POINTER)
}

/// Whether a type holds a buffer fat pointer. llc lays out such a vector or aggregate otherwise than memory has it.
fn holds_fat_pointer(module: &Module, ty: Type) -> bool {
    match *module.types.kind(ty) {
        TypeKind::Vector { element, .. } | TypeKind::Array { element, length: 1.. } => {
            holds_fat_pointer(module, element)
        }
        TypeKind::Struct { ref fields, .. } => fields.iter().any(|&field| holds_fat_pointer(module, field)),
        _ => is_fat_pointer(module, ty),
    }
}

fn implicit_bytes(function: &Function, target: &Target) -> Result<u32, Error> {
    let requested = attributes::integer(function, "amdgpu-implicitarg-num-bytes")?;
    Ok(match (target.mode, target.os(), requested) {
        (Mode::Llvm22, ..) if function.attribute("amdgpu-no-implicitarg-ptr").is_some() => 0,
        (_, Os::Mesa, _) => MESA_IMPLICIT_BYTES,
        (_, _, Some(bytes)) => bytes,
        (Mode::Llvm22, ..) => Hidden::block_size(target.version),
        (Mode::Classic, Os::Hsa, _) if target.triple.is_opencl() => CLASSIC_OPENCL_IMPLICIT_BYTES,
        (Mode::Classic, ..) => 0,
    })
}

fn hidden_arguments(module: &Module, function: &Function, target: &Target, at: u32, size: u32) -> Vec<HiddenArgument> {
    if target.os() != Os::Hsa || size == 0 {
        return Vec::new();
    }
    let short_block = target.version < CodeObjectVersion::V5;
    let needed = |kind: Hidden| match kind {
        Hidden::PrintfBuffer => module.has_printf_formats,
        Hidden::PrivateBase | Hidden::SharedBase => !target.processor.has(Feature::ApertureRegisters),
        _ => kind.dropped_by().is_none_or(|attribute| function.attribute(attribute).is_none()),
    };
    let listed = |&(kind, offset): &(Hidden, u32)| {
        let kind = match kind {
            // From version 5, llc lists the whole block however short the segment is.
            _ if offset + kind.size() > size && (short_block || target.mode == Mode::Classic) => return None,
            Hidden::HostcallBuffer if short_block && module.has_printf_formats => Hidden::PrintfBuffer,
            _ if needed(kind) => kind,
            _ if short_block => Hidden::None,
            _ => return None,
        };
        Some(HiddenArgument { kind, offset: at + offset })
    };
    Hidden::block(target.version).iter().filter_map(listed).collect()
}

fn argument_kind(space: Option<AddressSpace>, qualifiers: &Qualifiers, info: Option<&KernelArgInfo>) -> ArgumentKind {
    match (info.and_then(|info| info.base_type_name.as_deref()), space) {
        _ if qualifiers.is_pipe => ArgumentKind::Pipe,
        (Some("sampler_t"), _) => ArgumentKind::Sampler,
        (Some("queue_t"), _) => ArgumentKind::Queue,
        (Some(name), _) if is_image_type(name) => ArgumentKind::Image,
        (_, Some(AddressSpace::LOCAL)) => ArgumentKind::DynamicSharedPointer,
        (_, Some(_)) => ArgumentKind::GlobalBuffer,
        (_, None) => ArgumentKind::ByValue,
    }
}

fn is_image_type(name: &str) -> bool {
    ["image1d_", "image2d_", "image3d_"].iter().any(|prefix| name.starts_with(prefix)) && name.ends_with("_t")
}

impl Qualifiers {
    fn of(param: &Param, info: Option<&KernelArgInfo>) -> Qualifiers {
        let text = |pick: fn(&KernelArgInfo) -> &Option<String>| {
            info.and_then(|info| pick(info).as_deref()).filter(|text| !text.is_empty())
        };
        let has = |word| text(|info| &info.type_qualifiers).is_some_and(|words| words.split(' ').any(|w| w == word));
        let accesses = [Access::ReadOnly, Access::WriteOnly, Access::ReadWrite];
        let actual_access = match param.flags {
            flags if !flags.contains(ParamFlags::NOALIAS) => None,
            flags if flags.intersects(ParamFlags::READONLY | ParamFlags::READNONE) => Some(Access::ReadOnly),
            flags => flags.contains(ParamFlags::WRITEONLY).then_some(Access::WriteOnly),
        };
        Qualifiers {
            name: text(|info| &info.name).or(param.name.as_deref()).map(str::to_owned),
            type_name: text(|info| &info.type_name).map(str::to_owned),
            declared_access: accesses
                .into_iter()
                .find(|access| text(|info| &info.access_qualifier) == Some(access.name())),
            actual_access,
            is_const: has("const"),
            is_restrict: has("restrict"),
            is_volatile: has("volatile"),
            is_pipe: has("pipe"),
        }
    }
}
