//! The calling convention of ordinary functions, which is LLVM's: where arguments, results and inputs are passed, and
//! which registers a call leaves alone. `docs/abi.md` has it as a table.
//!
//! The stack grows upwards. A callee finds its stack arguments at the stack pointer, and puts its frame after them.

use wavelift_ir::{Align, ParamFlags, PointeeKind, Signature, Type, Types};
use wavelift_isa_defs::{Counter, Feature, Processor, Reg, Waits};

use crate::shader::forms_of;
use crate::{Form, Input, InputLayout, Inputs, RegisterFile, Target, WaveSize};

/// `v0` to `v30` take arguments.
pub const ARGUMENT_VGPRS: u8 = 31;
/// `v0` to `v31` take results. A larger result goes to memory.
pub const RESULT_VGPRS: u8 = 32;
/// In the bytes of one lane.
pub const STACK_ALIGN: u32 = 16;

/// What a function waits for when it starts and before it returns. Stores that have a counter of their own stay in flight.
pub fn boundary_waits(processor: &Processor) -> Waits {
    let mut waits = Waits::all(processor.generation);
    waits[Counter::Store] = None;
    waits
}

/// `inreg` arguments take the SGPRs from here up to the return address, after any that the scratch descriptor leaves.
const FIRST_ARGUMENT_SGPR: u16 = 16;
const RETURN_ADDRESS_SGPR: u16 = 30;
const STACK_POINTER_SGPR: u16 = 32;
/// Callee-saved and caller-saved registers alternate in runs of this length, so that a small budget has some of each.
const STRIPE: u16 = 8;

/// The inputs of the launch that a callee can be given, in the order of their registers. The work-item ids share theirs.
const LAUNCH_INPUTS: [(Input, Reg); 10] = [
    (Input::DispatchPtr, Reg::sgpr(4)),
    (Input::QueuePtr, Reg::sgpr(6)),
    (Input::ImplicitArgPtr, Reg::sgpr(8)),
    (Input::DispatchId, Reg::sgpr(10)),
    (Input::WorkGroupIdX, Reg::sgpr(12)),
    (Input::WorkGroupIdY, Reg::sgpr(13)),
    (Input::WorkGroupIdZ, Reg::sgpr(14)),
    (Input::WorkItemIdX, Reg::vgpr(31)),
    (Input::WorkItemIdY, Reg::vgpr(31)),
    (Input::WorkItemIdZ, Reg::vgpr(31)),
];

pub const SCRATCH_DESCRIPTOR: Reg = Reg::sgpr(0);
pub const RETURN_ADDRESS: Reg = Reg::sgpr(RETURN_ADDRESS_SGPR);
pub const STACK_POINTER: Reg = Reg::sgpr(STACK_POINTER_SGPR);

/// Each input of the launch that a callee can be given, with its first register.
pub fn launch_inputs() -> impl Iterator<Item = (Input, Reg)> {
    LAUNCH_INPUTS.into_iter()
}

/// Whether a callee must give a register back as it found it. Of a VGPR or AGPR that is not, it must still keep the
/// lanes that are inactive at the call. VCC, SCC and M0 are the callee's to overwrite.
pub fn is_callee_saved(reg: Reg, processor: &Processor) -> bool {
    if let Some(number) = reg.as_sgpr() {
        let holds_descriptor = number < Input::ScratchDescriptor.dwords().into();
        number >= STACK_POINTER_SGPR && (number / STRIPE).is_multiple_of(2)
            || holds_descriptor && !processor.has(Feature::ArchitectedScratch)
    } else if let Some(number) = reg.as_vgpr() {
        number >= RESULT_VGPRS.into() && !(number / STRIPE).is_multiple_of(2)
    } else {
        let is_high = reg.as_agpr().is_some_and(|number| number >= RESULT_VGPRS.into());
        is_high && processor.has(Feature::UnifiedVectorFile)
    }
}

/// The SGPRs that `inreg` arguments take, in order.
pub fn argument_sgprs(processor: &Processor) -> impl Iterator<Item = Reg> + use<> {
    let has_descriptor = !processor.has(Feature::ArchitectedScratch);
    let spare = if has_descriptor { 0 } else { Input::ScratchDescriptor.dwords().into() };
    (0..spare).chain(FIRST_ARGUMENT_SGPR..RETURN_ADDRESS_SGPR).map(Reg::sgpr)
}

/// A pair that holds nothing at a call with so many `inreg` dwords, and that a function need not give back.
pub fn spare_sgpr_pair(processor: &Processor, inreg_dwords: usize) -> Option<Reg> {
    argument_sgprs(processor).skip(inreg_dwords).find(|reg| reg.as_sgpr().is_some_and(|number| number % 2 == 0))
}

/// By how many bits the stack pointer is shifted left from an address in one lane's stack. Through a descriptor, it
/// counts the bytes of the whole wave.
pub fn stack_pointer_shift(processor: &Processor, wave_size: WaveSize) -> u32 {
    if processor.has(Feature::ArchitectedScratch) { 0 } else { wave_size.lanes().ilog2() }
}

/// Where one dword of an argument is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// With its index among the argument registers of its file.
    Register(RegisterFile, u8),
    /// Only so many `bytes` of the dword need to have been written.
    Stack { offset: u32, bytes: u8 },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Passing {
    /// With a form for each scalar of the value, and a location for each dword that those take.
    Value { forms: Vec<Form>, locations: Vec<Location> },
    /// What a `byval` pointer leads to is copied to this offset from the stack pointer.
    Copy { offset: u32, bytes: u32 },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Returning {
    /// From `v0` on, with a form for each scalar.
    Registers(Vec<Form>),
    /// At a private address, which comes in `v0` before the arguments.
    Memory,
}

/// Where the arguments and the result of one signature go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallLayout {
    pub params: Vec<Passing>,
    pub result: Returning,
    /// How many registers of each file the arguments take.
    pub sgprs: u8,
    pub vgprs: u8,
    pub stack_bytes: u32,
}

impl CallLayout {
    /// Fails with the cause if no call can pass such arguments.
    pub fn of(types: &Types, signature: &Signature, target: &Target) -> Result<Self, &'static str> {
        let mut all_types = signature.params.iter().map(|param| param.ty).chain([signature.return_type]);
        if all_types.any(|ty| ty != Type::VOID && !types.is_sized(ty)) {
            return Err("an argument or result has a type with no size");
        }
        let forms: Vec<Form> = forms_of(types, signature.return_type, target).map(|(form, _)| form).collect();
        let is_in_memory = dword_count(&forms) > RESULT_VGPRS.into();
        let result = if is_in_memory { Returning::Memory } else { Returning::Registers(forms) };
        let mut layout = Self { params: Vec::new(), result, sgprs: 0, vgprs: is_in_memory.into(), stack_bytes: 0 };
        for param in &signature.params {
            let passing = match param.pointee.filter(|pointee| pointee.kind == PointeeKind::ByVal) {
                Some(pointee) => {
                    let bytes = types.alloc_size(pointee.ty).try_into().unwrap_or(u32::MAX);
                    let offset = layout.take_stack(bytes, param.align.unwrap_or(types.align(pointee.ty)))?;
                    Passing::Copy { offset, bytes }
                }
                None => layout.pass_value(forms_of(types, param.ty, target).collect(), param.flags, target)?,
            };
            layout.params.push(passing);
        }
        Ok(layout)
    }

    /// Each scalar comes with its form and its bits. A value can lie partly in registers and partly on the stack.
    fn pass_value(
        &mut self,
        scalars: Vec<(Form, u32)>,
        flags: ParamFlags,
        target: &Target,
    ) -> Result<Passing, &'static str> {
        let sgprs = if flags.contains(ParamFlags::INREG) { argument_sgprs(target.processor).count() } else { 0 };
        let is_extended = flags.intersects(ParamFlags::SIGNEXT | ParamFlags::ZEROEXT);
        let mut locations = Vec::new();
        for &(form, bits) in &scalars {
            if let (Form::HighHalf, Some(Location::Stack { bytes, .. })) = (form, locations.last_mut()) {
                *bytes = 4;
            }
            let is_narrow = bits <= 16 && form != Form::AsFloat && !is_extended;
            for _ in 0..form.dwords() {
                locations.push(if usize::from(self.sgprs) < sgprs {
                    self.sgprs += 1;
                    Location::Register(RegisterFile::Scalar, self.sgprs - 1)
                } else if self.vgprs < ARGUMENT_VGPRS {
                    self.vgprs += 1;
                    Location::Register(RegisterFile::Vector, self.vgprs - 1)
                } else {
                    let bytes = if is_narrow { bits.div_ceil(8) as u8 } else { 4 };
                    Location::Stack { offset: self.take_stack(4, Align::ONE)?, bytes }
                });
            }
        }
        Ok(Passing::Value { forms: scalars.into_iter().map(|(form, _)| form).collect(), locations })
    }

    /// Gives the offset of room for an argument. Each takes whole dwords.
    fn take_stack(&mut self, bytes: u32, align: Align) -> Result<u32, &'static str> {
        /// Beyond what any wave's stack can hold.
        const MOST_BYTES: u64 = 1 << 20;
        let offset = align.round_up(self.stack_bytes.into());
        let end = offset + u64::from(bytes).max(1).next_multiple_of(4);
        if end > MOST_BYTES {
            return Err("the arguments are too large for the stack");
        }
        self.stack_bytes = end as u32;
        Ok(offset as u32)
    }

    /// How many VGPRs the result takes.
    pub fn result_dwords(&self) -> u8 {
        match &self.result {
            Returning::Registers(forms) => dword_count(forms) as u8,
            Returning::Memory => 0,
        }
    }

    pub(crate) fn has_argument(&self, file: RegisterFile, index: u16) -> bool {
        index < if file == RegisterFile::Scalar { self.sgprs } else { self.vgprs }.into()
    }

    /// Where a function with this layout finds `inputs`, and those that every function has.
    pub(crate) fn input_layout(&self, target: &Target, inputs: Inputs) -> InputLayout {
        let mut layout = InputLayout::default();
        layout.vgprs = self.vgprs.into();
        layout.argument_sgprs = argument_sgprs(target.processor).take(self.sgprs.into()).collect();
        for (input, reg) in launch_inputs().filter(|&(input, _)| inputs.contains(input)) {
            layout.place_at(input, target.architected_register(input).unwrap_or(reg));
        }
        if !target.processor.has(Feature::ArchitectedScratch) {
            layout.place_at(Input::ScratchDescriptor, SCRATCH_DESCRIPTOR);
        }
        layout.place_at(Input::ReturnAddress, RETURN_ADDRESS);
        layout.place_at(Input::StackPointer, STACK_POINTER);
        layout
    }
}

fn dword_count(forms: &[Form]) -> usize {
    forms.iter().map(|form| usize::from(form.dwords())).sum()
}
