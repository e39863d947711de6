//! The registers of a shader's arguments and results.
//!
//! A value is taken apart into its scalars, in memory order, and each gets a [`Slot`].

use wavelift_ir::{Function, Module, ParamFlags, Type, TypeKind, Types};
use wavelift_isa_defs::{Feature, Generation, Reg};

use crate::{Error, Input, InputLayout, Inputs, Mode, Os, Resource, Stage, Target, attributes};

/// The most registers that arguments can take, and the most that results can.
const MAX_SGPRS: u32 = 44;
const MAX_VGPRS: u32 = 136;
const PIXEL_INPUTS: u32 = 16;
/// Stages that gfx9 merges with the one before them get these inputs at fixed places.
const MERGED_WAVE_OFFSET_SGPR: u16 = 5;
const MERGED_TABLE_SGPR: u16 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RegisterFile {
    Scalar,
    Vector,
}

/// How a scalar lies in its registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// From bit 0 of this many registers. Spare bits are undefined.
    Bits { dwords: u8 },
    /// In bits 16 to 31, sharing the register of the element before it.
    HighHalf,
    /// A `half` or `bfloat` converted to `float`, on a processor without 16-bit instructions.
    AsFloat,
}

impl Form {
    /// The registers that it takes for itself.
    pub fn dwords(self) -> u8 {
        match self {
            Self::Bits { dwords } => dwords,
            Self::HighHalf => 0,
            Self::AsFloat => 1,
        }
    }
}

/// The place of one scalar. [`InputLayout::argument`] and [`Slot::result`] give its register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub file: RegisterFile,
    pub form: Form,
    /// Of its first register, among the arguments or the results of its file.
    pub index: u16,
}

impl Slot {
    /// The first register of a result's scalar.
    pub fn result(self) -> Reg {
        match self.file {
            RegisterFile::Scalar => Reg::sgpr(self.index),
            RegisterFile::Vector => Reg::vgpr(self.index),
        }
    }
}

impl InputLayout {
    /// The register of the argument dword with this [`Slot::index`]. It can be the register of an [`Input`] as well.
    ///
    /// For a kernel, the index counts the dwords of its argument segment.
    ///
    /// Ask the final layout: under the classic rules, a Mesa shader's SGPR arguments move once it needs scratch.
    pub fn argument(&self, file: RegisterFile, index: u16) -> Reg {
        let listed = self.argument_sgprs.get(usize::from(index)).copied();
        match file {
            RegisterFile::Scalar => listed.unwrap_or_else(|| Reg::sgpr(index).plus(self.first_argument_sgpr)),
            RegisterFile::Vector => Reg::vgpr(index),
        }
    }
}

/// Which of a pixel shader's 16 hardware inputs are computed, and which have registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PixelInputs {
    pub enabled: u32,
    pub allocated: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShaderSignature {
    pub stage: Stage,
    /// A slot for each scalar of each parameter. An unused input of a pixel shader may have none at all.
    pub arguments: Vec<Vec<Slot>>,
    /// A slot for each scalar of the result.
    pub results: Vec<Slot>,
    /// A shader that returns values has no `s_endpgm`: it runs on into the code that a driver appends.
    pub ends_program: bool,
    pub pixel_inputs: PixelInputs,
    /// The registers that the arguments are given.
    assigned: RegisterCounts,
    /// The least register counts that the classic rules allow for these arguments.
    classic_counts: RegisterCounts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RegisterCounts {
    pub sgprs: u16,
    pub vgprs: u16,
}

/// Hands out consecutive registers of both files.
struct Assigner<'a> {
    types: &'a Types,
    target: &'a Target,
    next_sgpr: u32,
    next_vgpr: u32,
}

impl Assigner<'_> {
    /// Appends the slots of a scalar or a vector.
    fn assign(&mut self, ty: Type, file: RegisterFile, slots: &mut Vec<Slot>) {
        let next = match file {
            RegisterFile::Scalar => &mut self.next_sgpr,
            RegisterFile::Vector => &mut self.next_vgpr,
        };
        for (form, _) in forms_of(self.types, ty, self.target) {
            let index = *next - u32::from(form == Form::HighHalf);
            *next = next.saturating_add(form.dwords().into());
            slots.push(Slot { file, form, index: index as u16 });
        }
    }

    /// The registers taken from each file, unless they are too many.
    fn finish(self, function: &Function, scalar: Resource, vector: Resource) -> Result<RegisterCounts, Error> {
        scalar.check(&function.name, self.next_sgpr, MAX_SGPRS)?;
        vector.check(&function.name, self.next_vgpr, MAX_VGPRS)?;
        Ok(RegisterCounts { sgprs: self.next_sgpr as u16, vgprs: self.next_vgpr as u16 })
    }
}

/// The form and the bits of each scalar of a type.
pub(crate) fn forms_of(types: &Types, ty: Type, target: &Target) -> impl Iterator<Item = (Form, u32)> {
    let packs = target.processor.has(Feature::Insts16Bit);
    members(types, ty).into_iter().flat_map(move |member| {
        let scalar = types.scalar(member);
        let bits = types.bits(scalar);
        (0..types.vector_length(member).unwrap_or(1)).map(move |element| match bits {
            16 if packs && element % 2 == 1 => (Form::HighHalf, bits),
            16 if !packs && types.is_float(scalar) => (Form::AsFloat, bits),
            _ => (Form::Bits { dwords: bits.div_ceil(32) as u8 }, bits),
        })
    })
}

/// The scalars and vectors that a type is made of.
fn members(types: &Types, ty: Type) -> Vec<Type> {
    match types.kind(ty) {
        TypeKind::Void => Vec::new(),
        TypeKind::Array { element, length } => members(types, *element).repeat(*length as usize),
        TypeKind::Struct { fields, .. } => fields.iter().flat_map(|field| members(types, *field)).collect(),
        _ => vec![ty],
    }
}

impl InputLayout {
    /// The layout of a shader whose arguments take `assigned` SGPRs and VGPRs.
    pub fn of_shader(target: &Target, stage: Stage, inputs: Inputs, assigned: [u16; 2]) -> InputLayout {
        let mut layout = InputLayout::default();
        let always_pointer = target.os() == Os::Mesa && target.mode == Mode::Llvm22;
        if always_pointer || inputs.contains(Input::ImplicitBufferPtr) {
            layout.push(Input::ImplicitBufferPtr);
        }
        layout.user_sgprs = layout.sgprs;
        layout.first_argument_sgpr = layout.sgprs;
        layout.sgprs += assigned[RegisterFile::Scalar as usize];
        layout.vgprs = assigned[RegisterFile::Vector as usize];

        for input in Input::WORK_GROUP_IDS {
            if let Some(register) = target.architected_register(input).filter(|_| inputs.contains(input)) {
                layout.place_at(input, register);
            }
        }

        let merged = target.processor.generation >= Generation::Gfx9 && matches!(stage, Stage::Geometry | Stage::Hull);
        if inputs.contains(Input::GlobalTable) {
            layout.place(Input::GlobalTable, if merged { MERGED_TABLE_SGPR } else { 0 });
        }
        if inputs.contains(Input::ScratchWaveOffset) {
            layout.place(Input::ScratchWaveOffset, if merged { MERGED_WAVE_OFFSET_SGPR } else { layout.sgprs });
        }
        layout
    }
}

impl ShaderSignature {
    /// Whether the register of a file with this [`Slot::index`] holds a part of an argument.
    pub fn has_argument(&self, file: RegisterFile, index: u16) -> bool {
        let covers = |slot: &Slot| index.checked_sub(slot.index).is_some_and(|dword| dword < slot.form.dwords().into());
        self.arguments.iter().flatten().any(|slot| slot.file == file && covers(slot))
    }

    /// The registers in which it leaves its results, in order.
    pub fn result_registers(&self) -> impl Iterator<Item = Reg> {
        self.results.iter().flat_map(|slot| slot.result().tuple(slot.form.dwords()).regs())
    }

    pub(crate) fn of(module: &Module, function: &Function, stage: Stage, target: &Target) -> Result<Self, Error> {
        let types = &module.types;
        let all_types = function.params.iter().map(|param| param.ty).chain([function.return_type]);
        if all_types.into_iter().any(|ty| ty != Type::VOID && !types.is_sized(ty)) {
            return Err(Error::unsupported(module, function, "a shader's argument or result has a type with no size"));
        }
        let assigner = || Assigner { types, target, next_sgpr: 0, next_vgpr: 0 };
        let mut parts: Vec<Vec<Type>> = function.params.iter().map(|param| members(types, param.ty)).collect();

        let mut arguments = assigner();
        let mut pixel_inputs = PixelInputs::default();
        if stage == Stage::Pixel {
            pixel_inputs = PixelInputs::choose(function, &mut parts)?;
            arguments.next_vgpr = pixel_inputs.force_interpolation(target.os());
        }
        let mut slots = vec![Vec::new(); parts.len()];
        let mut classic_counts = RegisterCounts::default();
        for ((param, param_parts), param_slots) in function.params.iter().zip(&parts).zip(&mut slots) {
            let file =
                if param.flags.contains(ParamFlags::INREG) { RegisterFile::Scalar } else { RegisterFile::Vector };
            for &part in param_parts {
                arguments.assign(part, file, param_slots);
            }
            if param_parts.len() < members(types, param.ty).len() {
                // Only an unused pixel input loses parts. The registers of its other parts are just skipped.
                param_slots.clear();
            }
            let dwords = types.store_size(param.ty).div_ceil(4).min(MAX_VGPRS.into());
            let count = match file {
                RegisterFile::Scalar => &mut classic_counts.sgprs,
                RegisterFile::Vector => &mut classic_counts.vgprs,
            };
            *count = count.saturating_add(dwords as u16);
        }
        let assigned = arguments.finish(function, Resource::SgprArguments, Resource::VgprArguments)?;

        let mut returned = assigner();
        let mut results = Vec::new();
        for member in members(types, function.return_type) {
            returned.assign(
                member,
                result_file(types, member, target.processor.has(Feature::Insts16Bit)),
                &mut results,
            );
        }
        returned.finish(function, Resource::SgprResults, Resource::VgprResults)?;
        let ends_program = results.is_empty();
        Ok(ShaderSignature { stage, arguments: slots, results, ends_program, pixel_inputs, assigned, classic_counts })
    }

    pub(crate) fn input_layout(&self, target: &Target, inputs: Inputs) -> InputLayout {
        InputLayout::of_shader(target, self.stage, inputs, [self.assigned.sgprs, self.assigned.vgprs])
    }

    pub(crate) fn classic_counts(&self) -> RegisterCounts {
        self.classic_counts
    }
}

fn result_file(types: &Types, member: Type, packs: bool) -> RegisterFile {
    match types.scalar(member) {
        // llc passes packed pairs of these as integers.
        Type::BFLOAT if packs && types.vector_length(member).is_some() => RegisterFile::Scalar,
        Type::HALF | Type::BFLOAT | Type::FLOAT => RegisterFile::Vector,
        _ => RegisterFile::Scalar,
    }
}

impl PixelInputs {
    const PERSPECTIVE: u32 = 0xF;
    const INTERPOLATED: u32 = 0x7F;
    const POSITION_W: u32 = 1 << 11;

    /// Marks the inputs that are used, and empties the `parts` of each parameter that gets no register.
    fn choose(function: &Function, parts: &mut [Vec<Type>]) -> Result<PixelInputs, Error> {
        let allocated = attributes::integer(function, "InitialPSInputAddr")?.unwrap_or(0);
        let mut inputs = PixelInputs { enabled: 0, allocated };
        let mut number = 0;
        for ((param, members), used) in function.params.iter().zip(parts).zip(function.used_params()) {
            if !param.flags.contains(ParamFlags::INREG) {
                members.retain(|_| {
                    let bit = if number < PIXEL_INPUTS { 1 << number } else { 0 };
                    number += 1;
                    inputs.enabled |= if used { bit } else { 0 };
                    inputs.allocated |= inputs.enabled;
                    inputs.allocated & bit == bit
                });
            }
        }
        Ok(inputs)
    }

    /// The hardware hangs unless it interpolates something, with perspective if W is wanted.
    fn hangs(inputs: u32) -> bool {
        inputs & Self::INTERPOLATED == 0 || (inputs & Self::POSITION_W != 0 && inputs & Self::PERSPECTIVE == 0)
    }

    /// Adds an input where one must be, and returns how many VGPRs that puts before the arguments.
    fn force_interpolation(&mut self, os: Os) -> u32 {
        if Self::hangs(self.allocated) {
            self.allocated |= 1;
            self.enabled |= 1;
            return 2;
        }
        // Other drivers do this themselves.
        if os == Os::Pal && Self::hangs(self.enabled) {
            self.enabled |= 1 << self.allocated.trailing_zeros();
        }
        0
    }
}
