//! Runs small programs that are built from instructions, with no compiler and no object file.

macro_rules! assert_matches {
    ($value:expr, $pattern:pat) => {
        let value = $value;
        assert!(matches!(value, $pattern), "{value:?}");
    };
}

mod buffers;
mod calls;
mod cdna;
mod cdna4;
mod elapsed;
mod faults;
mod launches;
mod matrix;
mod memory;
mod operations;
mod rdna;

use wavelift_abi::{Denormals, Field, Input, KernelDescriptor, Os, Stage, Target, Triple};
use wavelift_isa::{Form, HardwareField, HardwareRegister, Inst, Modifiers, Opcode, Operand, Processor, Reg, Waitcnt};
use wavelift_object::EntryPoint;

use crate::dispatch::{self, Image};
use crate::memory::{GlobalMemory, Region};
use crate::{Argument, Cause, Error, Fault, Launch, Outcome};

const OFF: Operand = Operand::Off;
const VCC: Operand = Operand::Reg(Reg::VCC);
const EXEC: Operand = Operand::Reg(Reg::EXEC);
const M0: Operand = Operand::Reg(Reg::M0);

/// The inputs of a [`TestKernel`]. `v0` holds the work-item id.
const SCRATCH: Operand = s(0);
const KERNARG: Operand = s(4);
const FLAT_SCRATCH_INIT: [Operand; 2] = [s(6), s(7)];
const WAVE_OFFSET: Operand = s(9);
/// Where [`TestKernel::prologue`] leaves the buffer's address.
const BUFFER: Operand = s(10);

const fn s(number: u16) -> Operand {
    Operand::Reg(Reg::sgpr(number))
}

const fn v(number: u16) -> Operand {
    Operand::Reg(Reg::vgpr(number))
}

const fn a(number: u16) -> Operand {
    Operand::Reg(Reg::agpr(number))
}

const fn c(bits: u32) -> Operand {
    Operand::Const(bits as u64)
}

fn op<const N: usize>(opcode: Opcode, operands: [Operand; N]) -> Inst {
    Inst::new(opcode, &operands)
}

fn hwreg(register: HardwareRegister, offset: u16, width: u16) -> Operand {
    c(HardwareField::new(register, offset, width).0.into())
}

fn immediate_offset(offset: i32) -> Modifiers {
    Modifiers { offset, ..Modifiers::default() }
}

/// A kernel with 32 SGPRs, 16 VGPRs, 16 AGPRs if there are any, 512 bytes of LDS, 16 of scratch, and one buffer of
/// 300 bytes that count up.
struct TestKernel {
    target: Target,
    entry: EntryPoint,
    launch: Launch,
    arguments: Vec<Argument>,
}

impl TestKernel {
    fn new(processor: &str) -> Self {
        use Input::*;
        let mut descriptor = KernelDescriptor { lds_bytes: 512, scratch_bytes: 16, ..KernelDescriptor::default() };
        let inputs = [ScratchDescriptor, KernargPtr, FlatScratchInit, WorkGroupIdX, ScratchWaveOffset];
        for field in inputs.into_iter().filter_map(Field::enabling) {
            descriptor.set(field, 1);
        }
        descriptor.set(Field::SGPR_BLOCKS, 3);
        descriptor.set(Field::VGPR_BLOCKS, 3);
        descriptor.set(Field::ACCUM_OFFSET, 3);
        descriptor.set(Field::DENORMALS_32, Denormals::KEEP.bits());
        descriptor.set(Field::DENORMALS_16_64, Denormals::KEEP.bits());
        descriptor.set(Field::DX10_CLAMP, 1);
        descriptor.set(Field::IEEE, 1);
        let entry = EntryPoint {
            name: "test".to_owned(),
            stage: Stage::Compute,
            address: 0,
            code_size: 0,
            descriptor_address: None,
            descriptor,
            kernel_code: None,
            info: None,
        };
        let target = Target::new(Processor::by_name(processor).unwrap(), Triple::of(Os::Hsa));
        let arguments = vec![Argument::Buffer((0..300).map(|byte| byte as u8).collect())];
        Self { target, entry, launch: Launch::default(), arguments }
    }

    fn wait(&self, vm: Option<u8>, lgkm: Option<u8>) -> Inst {
        Inst::waitcnt(Waitcnt { vm, exp: None, lgkm }, self.target.processor.generation)
    }

    fn wait_all(&self) -> Inst {
        Inst::waitcnt(Waitcnt::ALL, self.target.processor.generation)
    }

    /// Loads [`BUFFER`], puts four times the work-item id in `v1`, and sets M0 and the scratch descriptor up.
    fn prologue(&self) -> Vec<Inst> {
        use Opcode::*;
        vec![
            op(s_load_dwordx2, [BUFFER, KERNARG]),
            op(v_lshlrev_b32, [v(1), c(2), v(0)]),
            op(s_mov_b32, [M0, c(u32::MAX)]),
            op(s_add_u32, [s(0), s(0), WAVE_OFFSET]),
            op(s_addc_u32, [s(1), s(1), c(0)]),
            self.wait_all(),
        ]
    }

    fn encode(&self, code: &[Inst]) -> Vec<u8> {
        let mut bytes = Vec::new();
        for inst in code {
            let encoded = inst.encode(self.target.processor, &mut bytes);
            encoded.unwrap_or_else(|cause| panic!("{}: {cause}", inst.display(self.target.processor)));
        }
        bytes
    }

    fn run_bytes(&mut self, bytes: Vec<u8>) -> Result<Outcome, Error> {
        self.entry.code_size = bytes.len() as u64;
        let mut global = GlobalMemory::default();
        let id =
            global.map(Region { name: "the code".to_owned(), bytes: bytes.clone(), alignment: 256, writable: 0..0 });
        let image =
            Image { base: global.base(id), code: 0..bytes.len() as u64, bytes, callables: Vec::new(), table: 0 };
        dispatch::run(&self.target, &self.entry, &image, global, &self.launch, &mut self.arguments, None)
    }

    /// Runs the prologue, then `code`, then `s_endpgm`.
    fn run(&mut self, code: &[Inst]) -> Result<Outcome, Error> {
        self.run_bytes(self.encode(&[&self.prologue(), code, &[op(Opcode::s_endpgm, [])]].concat()))
    }

    #[track_caller]
    fn passes(&mut self, code: &[Inst]) -> Outcome {
        self.run(code).unwrap_or_else(|error| panic!("{error}"))
    }

    #[track_caller]
    fn fault(&mut self, code: &[Inst]) -> Fault {
        match self.run(code) {
            Err(Error::Fault(fault)) => *fault,
            other => panic!("expected a fault, got {:?}", other.map(|outcome| outcome.instructions)),
        }
    }

    /// Checks that `code` passes, and gives the cause of its fault once the instruction at `index` is taken out.
    #[track_caller]
    fn fault_without(&mut self, index: usize, code: &[Inst]) -> Cause {
        self.passes(code);
        self.fault(&[&code[..index], &code[index + 1..]].concat()).cause
    }

    /// What `code` leaves in a register, lane by lane.
    #[track_caller]
    fn values(&mut self, register: Operand, code: &[Inst]) -> Vec<u32> {
        self.passes(code).registers.values(register.reg().unwrap()).unwrap().to_vec()
    }

    fn buffer(&self) -> Vec<u32> {
        let Argument::Buffer(bytes) = &self.arguments[0] else { panic!("the first argument is a buffer") };
        bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()
    }
}
