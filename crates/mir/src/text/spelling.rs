//! The words of the text form, for the printer and the parser alike.

use wavelift_abi::{Input, RegisterFile, WaveSize};
use wavelift_isa::{Relocation, Select};
use wavelift_text::Spellings;

use crate::inst::Op;
use crate::register::Class;

/// What the name of a virtual register starts with, after its `%`.
pub const CLASSES: Spellings<Class> = Spellings {
    what: "a register class",
    words: &[
        (Class::Sgpr, "s"),
        (Class::Vgpr, "v"),
        (Class::Agpr, "a"),
        (Class::VgprOrAgpr, "av"),
        (Class::Slot, "slot"),
    ],
};

/// The pseudo-instructions that have nothing but operands.
pub const PSEUDO_OPS: Spellings<Op> = Spellings {
    what: "an instruction",
    words: &[
        (Op::Address, "address"),
        (Op::Call, "call"),
        (Op::FrameSize, "frame_size"),
        (Op::RaiseStack, "raise_stack"),
        (Op::Fence, "fence"),
        (Op::Move, "move"),
        (Op::Swap, "swap"),
        (Op::EnterWholeWave, "enter_whole_wave"),
        (Op::LeaveWholeWave, "leave_whole_wave"),
    ],
};

/// One word for an operation, which is the mnemonic if it has an opcode.
pub fn op_name(op: Op) -> &'static str {
    match op {
        Op::Machine(opcode) | Op::WithM0(opcode) | Op::Dpp(opcode, _) | Op::SwapRows(opcode) => opcode.name(),
        Op::Dpp8(_) => "dpp8",
        Op::ReadIndexed { .. } => "read_indexed",
        Op::WriteIndexed { .. } => "write_indexed",
        Op::Wait(_) => "wait",
        Op::Assembly(assembly) if assembly.is_blank => "blank_assembly",
        Op::Assembly(_) => "assembly",
        Op::Hint(_) => "schedule_hint",
        Op::Call | Op::FrameSize | Op::RaiseStack => PSEUDO_OPS.word(op),
        Op::Address | Op::Fence | Op::Move | Op::Swap | Op::EnterWholeWave | Op::LeaveWholeWave => PSEUDO_OPS.word(op),
    }
}

pub const INPUTS: Spellings<Input> = Spellings {
    what: "an input",
    words: &[
        (Input::ImplicitBufferPtr, "implicit-buffer-ptr"),
        (Input::GlobalTable, "global-table"),
        (Input::ScratchDescriptor, "scratch-descriptor"),
        (Input::DispatchPtr, "dispatch-ptr"),
        (Input::QueuePtr, "queue-ptr"),
        (Input::KernargPtr, "kernarg-ptr"),
        (Input::DispatchId, "dispatch-id"),
        (Input::FlatScratchInit, "flat-scratch-init"),
        (Input::PrivateSegmentSize, "private-segment-size"),
        (Input::WorkGroupIdX, "work-group-id-x"),
        (Input::WorkGroupIdY, "work-group-id-y"),
        (Input::WorkGroupIdZ, "work-group-id-z"),
        (Input::WorkGroupInfo, "work-group-info"),
        (Input::ScratchWaveOffset, "scratch-wave-offset"),
        (Input::ImplicitArgPtr, "implicit-arg-ptr"),
        (Input::ReturnAddress, "return-address"),
        (Input::StackPointer, "stack-pointer"),
        (Input::WorkItemIdX, "work-item-id-x"),
        (Input::WorkItemIdY, "work-item-id-y"),
        (Input::WorkItemIdZ, "work-item-id-z"),
    ],
};

pub const ARGUMENT_FILES: Spellings<RegisterFile> = Spellings {
    what: "a kind of argument",
    words: &[(RegisterFile::Scalar, "scalar-argument"), (RegisterFile::Vector, "vector-argument")],
};

pub const WAVE_SIZES: Spellings<WaveSize> =
    Spellings { what: "a wave size", words: &[(WaveSize::Wave32, "32"), (WaveSize::Wave64, "64")] };

pub const RELOCATIONS: Spellings<Relocation> = Spellings {
    what: "a relocation",
    words: &[
        (Relocation::Abs32Lo, "abs32-lo"),
        (Relocation::Abs32Hi, "abs32-hi"),
        (Relocation::Rel32Lo, "rel32-lo"),
        (Relocation::Rel32Hi, "rel32-hi"),
        (Relocation::GotPcRel32Lo, "gotpcrel32-lo"),
        (Relocation::GotPcRel32Hi, "gotpcrel32-hi"),
    ],
};

pub const SELECTS: Spellings<Select> = Spellings {
    what: "a part of a dword",
    words: &[
        (Select::Byte0, "byte0"),
        (Select::Byte1, "byte1"),
        (Select::Byte2, "byte2"),
        (Select::Byte3, "byte3"),
        (Select::Word0, "word0"),
        (Select::Word1, "word1"),
        (Select::Dword, "dword"),
    ],
};
