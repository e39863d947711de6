//! What the emulator reports when a wave breaks a rule.

use std::fmt;

use wavelift_isa::{DecodeError, Reg};

/// A broken rule, and where it happened.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    pub kernel: String,
    /// The called function that holds the instruction, unless the kernel does.
    pub function: Option<String>,
    /// The instruction's address in the code object, as a disassembler shows it.
    pub address: u64,
    /// The instruction in assembly syntax, unless it could not be decoded.
    pub instruction: Option<String>,
    pub work_group: [u32; 3],
    /// The wave's number within its work-group.
    pub wave: u32,
    /// The first lane at fault, unless the whole wave is.
    pub lane: Option<u32>,
    pub cause: Cause,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}` faulted: {}\n  at {:#x}", self.kernel, self.cause, self.address)?;
        if let Some(function) = &self.function {
            write!(f, " in `{function}`")?;
        }
        if let Some(instruction) = &self.instruction {
            write!(f, ": {instruction}")?;
        }
        let [x, y, z] = self.work_group;
        write!(f, "\n  in work-group ({x}, {y}, {z}), wave {}, ", self.wave)?;
        match self.lane {
            Some(lane) => write!(f, "lane {lane}"),
            None => write!(f, "all lanes"),
        }
    }
}

impl std::error::Error for Fault {}

/// Whether memory or a register is read or written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::Read { "read" } else { "write" })
    }
}

/// Such as `1 byte` and `2 bytes`.
pub(crate) fn byte_count(count: usize) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}

/// The rule that a wave broke. Fields named `earlier` hold another instruction's address in the code object.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("{access} of {register} without waiting for the load at {earlier:#x}")]
    PendingLoad { access: Access, register: Reg, earlier: u64 },
    #[error("write of {register} without waiting on expcnt for the store at {earlier:#x} to read it")]
    PendingStoreData { register: Reg, earlier: u64 },
    #[error("read of LDS byte {offset}, which wave {wave} stored without waiting before the barrier")]
    PendingLdsStore { offset: u32, wave: u32 },
    #[error("access to LDS byte {offset} without waiting for the load into it at {earlier:#x}")]
    PendingLoadIntoLds { offset: u32, earlier: u64 },
    #[error("read of {address:#x}, which wave {wave} stored without waiting before the barrier")]
    PendingGlobalStore { address: u64, wave: u32 },
    #[error("the wave gives up its scratch without waiting for the store at {earlier:#x}")]
    PendingScratchStore { earlier: u64 },
    #[error("the wave has given up its VGPRs, so it can only end")]
    AfterDeallocation,
    #[error("the clause is not valid: {0}")]
    BadClause(&'static str),
    #[error("the wave {0}")]
    BadBarrier(&'static str),
    #[error("the result of this instruction is undefined: {0}")]
    Undefined(&'static str),
    #[error("a transposing read of LDS needs every lane to be active")]
    TransposeWithInactiveLanes,
    #[error("scalar load of {address:#x}, which this wave has stored to; the scalar cache does not see stores")]
    StaleScalarLoad { address: u64 },
    #[error("too few wait states, {found} of {needed}, for this hazard: {hazard}")]
    MissingWaitStates { hazard: &'static str, needed: u32, found: u32 },
    #[error("no wait for the ALU, and too few vector instructions, for this hazard: {hazard}")]
    UnguardedHazard { hazard: &'static str },
    #[error("branch on VCCZ, which may be stale because {because}")]
    StaleVccz { because: &'static str },
    #[error("with XNACK these memory instructions may be replayed, but {register} is both read and written")]
    ReplayClobbersOperand { register: Reg },
    #[error("with XNACK these memory instructions may be replayed, but a store follows a load")]
    ReplayAfterStore,
    #[error("the code needs {needed} {file}s, but the descriptor grants {granted}")]
    TooFewRegisters { file: &'static str, needed: u32, granted: u32 },
    #[error("a 64-bit shift takes its amount from {register}, the wave's last VGPR, which this processor gets wrong")]
    ShiftAmountInLastVgpr { register: Reg },
    #[error("the result of this matrix instruction is undefined: {0}")]
    UndefinedBroadcast(&'static str),
    #[error("v_lshl_add_u64 cannot shift by more than 4")]
    ShiftTooFar,
    #[error("{access} of {} at LDS offset {offset}, but the work-group has {}", byte_count(*.size), byte_count(*.granted))]
    OutsideLds { access: Access, offset: u32, size: usize, granted: usize },
    #[error("LDS access at offset {offset}, but M0 limits it to {limit} bytes")]
    BeyondM0 { offset: u32, limit: u32 },
    #[error("{access} of {} at scratch offset {offset}, but a lane has {granted} bytes", byte_count(*.size))]
    OutsideScratch { access: Access, offset: u32, size: usize, granted: usize },
    #[error(
        "stack overflow: {access} of {} at scratch offset {offset}, but a lane has {granted} bytes; \
         raise --dynamic-stack",
        byte_count(*.size)
    )]
    StackOverflow { access: Access, offset: u32, size: usize, granted: usize },
    #[error("{0} does not lead to this wave's scratch")]
    BadScratchSetUp(&'static str),
    #[error("the buffer descriptor is not valid: {0}")]
    BadDescriptor(&'static str),
    #[error("an access to a swizzled buffer crosses the end of an element of {element_size} bytes")]
    CrossesElement { element_size: u64 },
    #[error("the emulator does not support the buffer data format {data} with the number format {number}")]
    UnsupportedFormat { data: &'static str, number: &'static str },
    #[error("the emulator does not support this instruction while MODE says to {0}")]
    UnsupportedRounding(&'static str),
    #[error("the register part of this address is negative, which this processor rejects before it adds the offset")]
    NegativeBase,
    #[error("{access} of {} at {address:#x}, {place}", byte_count(*.size))]
    OutsideBuffers { access: Access, address: u64, size: usize, place: String },
    #[error("address {address:#x} is not a multiple of {alignment}")]
    Misaligned { address: u64, alignment: usize },
    #[error("{0}")]
    Undecodable(DecodeError),
    #[error("the function returns without having preserved {register}")]
    NotPreserved { register: Reg },
    #[error("execution left the code")]
    OutsideCode,
    #[error("the emulator does not support {0}")]
    Unsupported(&'static str),
    #[error("the code trapped")]
    Trapped,
    #[error("the wave halted, and nothing resumes it")]
    Halted,
    #[error("the work-group has not finished after {limit} instructions, and wave {waiting} waits at a barrier")]
    BarrierNeverCompletes { waiting: u32, limit: u64 },
    #[error("the work-group has not finished after {limit} instructions")]
    TooManySteps { limit: u64 },
    #[error("the run was stopped")]
    Stopped,
}

impl Cause {
    pub(crate) fn in_lane(self, lane: usize) -> Box<Violation> {
        Box::new(Violation { cause: self, lane: Some(lane as u32) })
    }
}

/// A broken rule. The scheduler adds where it happened, to make a [`Fault`].
#[derive(Debug)]
pub(crate) struct Violation {
    pub cause: Cause,
    pub lane: Option<u32>,
}

impl From<Cause> for Box<Violation> {
    fn from(cause: Cause) -> Self {
        Box::new(Violation { cause, lane: None })
    }
}

/// The result of executing an instruction. The error is boxed to keep it small.
pub(crate) type Step<T = ()> = Result<T, Box<Violation>>;
