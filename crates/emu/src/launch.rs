//! What a caller asks for, and what comes back.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use wavelift_isa::Reg;
use wavelift_object::{CodeObject, EntryPoint, ReadError};

use crate::{Fault, Registers};

/// The most bytes that the buffers of one launch, or a code object's image, may take.
pub const MEMORY_LIMIT: usize = 1 << 30;

/// One explicit argument of a kernel. For a shader, a buffer that a [`Preset::Address`] can point to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// Passed by value: the bytes in memory order.
    Value(Vec<u8>),
    /// The contents of a buffer in global memory.
    Buffer(Vec<u8>),
    /// This many bytes of LDS; or a null pointer, where the kernel takes a global one.
    Local(u32),
}

/// Makes an argument point into another's buffer, in place of its own, so that the two share memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alias {
    pub argument: usize,
    /// The index of the other argument.
    pub buffer: usize,
    pub offset: usize,
}

/// What a shader finds in a register.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Preset {
    /// One value for all lanes, or one for each of a VGPR's first lanes.
    Values(Vec<u32>),
    /// In this register and the next, the address of the buffer argument with this index.
    Address(usize),
}

#[derive(Clone, Debug)]
pub struct Launch {
    /// Needed only if the object has several kernels or shaders.
    pub kernel: Option<String>,
    /// The work-items in each of up to three dimensions. Empty means one work-group.
    pub grid: Vec<u32>,
    /// The size of a work-group. Empty means the one that the kernel requires, or else 64 work-items at most.
    pub block: Vec<u32>,
    pub global_offset: Vec<u64>,
    /// Bytes of LDS for a variable without a size.
    pub dynamic_lds: u32,
    /// Bytes of scratch that each lane gets on top, if the kernel's stack has no fixed size.
    pub dynamic_stack: u32,
    /// Whether every callee must preserve the registers that `ccc` asks it to. Correct code need not: it may use
    /// another convention, or know all its callers.
    pub checks_calls: bool,
    /// Starts the code as a shader with these registers. Outside HSA and Mesa, an object does not say whether
    /// compute code is a kernel or a shader; without this it is taken for a kernel.
    pub shader: Option<Vec<(Reg, Preset)>>,
    /// Moves the inexact results of approximating instructions by one ulp, across the true value.
    pub perturb: bool,
    /// The most instructions that the waves of one work-group may execute.
    pub max_steps: u64,
    /// Whether to work out [`Outcome::elapsed_cycles`], which slows the run.
    pub measure_elapsed: bool,
    pub aliases: Vec<Alias>,
    /// Once another thread sets this, the run ends within a time slice, with [`Cause::Stopped`](crate::Cause::Stopped).
    pub stop: Option<Arc<AtomicBool>>,
}

impl Launch {
    pub const DEFAULT_DYNAMIC_STACK: u32 = 16 << 10;
    pub const DEFAULT_MAX_STEPS: u64 = 50_000_000;

    pub(crate) fn find_entry<'a>(&self, object: &'a CodeObject) -> Result<&'a EntryPoint, Error> {
        let names = || object.entries.iter().map(|entry| entry.name.as_str()).collect::<Vec<_>>().join(", ");
        match (&self.kernel, &object.entries[..]) {
            (_, []) => Err(Error::Unsupported("the object has no kernel or shader".to_owned())),
            (None, [only]) => Ok(only),
            (None, _) => Err(Error::Launch(format!("the object has several kernels, so name one of: {}", names()))),
            (Some(name), entries) => (entries.iter().find(|entry| entry.name == *name))
                .ok_or_else(|| Error::Launch(format!("there is no kernel `{name}`; the object has: {}", names()))),
        }
    }
}

impl Default for Launch {
    fn default() -> Self {
        Self {
            kernel: None,
            grid: Vec::new(),
            block: Vec::new(),
            global_offset: Vec::new(),
            dynamic_lds: 0,
            dynamic_stack: Self::DEFAULT_DYNAMIC_STACK,
            checks_calls: false,
            shader: None,
            perturb: false,
            max_steps: Self::DEFAULT_MAX_STEPS,
            measure_elapsed: false,
            aliases: Vec::new(),
            stop: None,
        }
    }
}

/// What a finished launch leaves, besides its buffers.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub waves: u64,
    /// Executed instructions, summed over the waves.
    pub instructions: u64,
    /// Modelled cycles, summed over the waves. They compare two compilations, and predict no running time.
    pub cycles: u64,
    /// Modelled cycles of the whole launch on one compute unit, if [`Launch::measure_elapsed`] asked for them.
    pub elapsed_cycles: Option<u64>,
    /// The LDS that the launch added to the kernel's own, for [`Launch::dynamic_lds`] and [`Argument::Local`].
    pub added_lds_bytes: u32,
    /// The last wave's registers at its end, where a shader leaves its results.
    pub registers: Registers,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Object(#[from] ReadError),
    /// The object asks for something that the emulator cannot give.
    #[error("{0}")]
    Unsupported(String),
    /// The launch or its arguments do not suit the kernel.
    #[error("{0}")]
    Launch(String),
    #[error(transparent)]
    Fault(Box<Fault>),
}
