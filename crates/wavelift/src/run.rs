//! Runs a code object on the emulator.

use std::fmt;

use wavelift_emu as emu;
use wavelift_object::CodeObject;

/// One explicit argument of a kernel. Hidden arguments are filled in from the code object's metadata.
#[derive(Debug)]
#[non_exhaustive]
pub enum Argument<'a> {
    /// Passed by value: the bytes in memory order, as many as the parameter takes.
    Value(&'a [u8]),
    /// A buffer in global memory. After a successful run it holds what the kernel left there.
    Buffer(&'a mut [u8]),
    /// This many bytes of LDS; or a null pointer, where the kernel takes a global one.
    Local(u32),
}

impl Argument<'_> {
    /// A copy, so that a run which fails leaves the caller's buffers alone.
    pub(crate) fn for_emulator(&self) -> emu::Argument {
        match self {
            Argument::Value(bytes) => emu::Argument::Value(bytes.to_vec()),
            Argument::Buffer(bytes) => emu::Argument::Buffer(bytes.to_vec()),
            Argument::Local(size) => emu::Argument::Local(*size),
        }
    }
}

/// Which kernel to run, and on how many work-items.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Launch {
    /// Needed only if the code object has several kernels.
    pub kernel: Option<String>,
    /// The work-items in each of up to three dimensions. Empty means one work-group.
    pub grid: Vec<u32>,
    /// The size of a work-group. Empty means the one that the kernel requires, or else up to 64 that divides the grid.
    pub block: Vec<u32>,
    /// OpenCL's global offset.
    pub global_offset: Vec<u64>,
    /// Bytes of LDS for a variable without a size.
    pub dynamic_lds: u32,
    /// Bytes of scratch that each lane gets on top, if the kernel's stack has no fixed size.
    pub dynamic_stack: u32,
    /// Whether to move the results of `v_rcp_f32` and its like by one ulp, as hardware may.
    pub perturb: bool,
    /// The most instructions that one work-group may execute before it faults.
    pub max_steps: u64,
    /// Whether to work out [`RunStats::elapsed_cycles`], which slows the run. Off by default.
    pub measure_elapsed: bool,
}

impl Launch {
    /// A launch of `grid` work-items in work-groups of `block`, with the defaults for everything else.
    pub fn new(grid: &[u32], block: &[u32]) -> Self {
        Launch { grid: grid.to_vec(), block: block.to_vec(), ..Launch::default() }
    }

    pub(crate) fn for_emulator(&self) -> emu::Launch {
        emu::Launch {
            kernel: self.kernel.clone(),
            grid: self.grid.clone(),
            block: self.block.clone(),
            global_offset: self.global_offset.clone(),
            dynamic_lds: self.dynamic_lds,
            dynamic_stack: self.dynamic_stack,
            checks_calls: false,
            shader: None,
            perturb: self.perturb,
            max_steps: self.max_steps,
            measure_elapsed: self.measure_elapsed,
            aliases: Vec::new(),
            stop: None,
        }
    }
}

impl Default for Launch {
    fn default() -> Self {
        Launch {
            kernel: None,
            grid: Vec::new(),
            block: Vec::new(),
            global_offset: Vec::new(),
            dynamic_lds: 0,
            dynamic_stack: emu::Launch::DEFAULT_DYNAMIC_STACK,
            perturb: false,
            max_steps: emu::Launch::DEFAULT_MAX_STEPS,
            measure_elapsed: false,
        }
    }
}

/// What a run cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunStats {
    /// How many waves ran.
    pub waves: u64,
    /// How many instructions they executed.
    pub instructions: u64,
    /// Modelled cycles of each wave alone, summed. They compare two compilations of one kernel, and predict no running
    /// time.
    pub cycles: u64,
    /// Modelled cycles of the whole launch on one compute unit, if [`Launch::measure_elapsed`] asked for them. Unlike
    /// `cycles` they depend on occupancy. They predict no running time either.
    pub elapsed_cycles: Option<u64>,
}

impl RunStats {
    pub(crate) fn of(outcome: &emu::Outcome) -> Self {
        let emu::Outcome { waves, instructions, cycles, elapsed_cycles, .. } = *outcome;
        RunStats { waves, instructions, cycles, elapsed_cycles }
    }
}

/// The broad cause of a [`RunError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RunErrorKind {
    /// The bytes are not a code object that the emulator can load.
    Object,
    /// The launch or its arguments do not suit the kernel.
    Launch,
    /// The kernel broke a rule of the hardware, or ran too long.
    Fault,
}

/// Why a run did not finish. It displays as its message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunError {
    /// The broad cause.
    pub kind: RunErrorKind,
    /// The exact cause; for a fault, with the instruction, work-group and lane.
    pub message: String,
    /// Where a [`RunErrorKind::Fault`] happened.
    pub site: Option<Box<FaultSite>>,
}

/// The instruction at which a kernel faulted, and who executed it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FaultSite {
    /// The instruction's address in the code object, as a disassembler shows it.
    pub address: u64,
    /// The instruction in assembly syntax, unless it could not be decoded.
    pub instruction: Option<String>,
    /// The work-group's index in each dimension.
    pub work_group: [u32; 3],
    /// The wave's number within its work-group.
    pub wave: u32,
    /// The first lane at fault, unless the whole wave is.
    pub lane: Option<u32>,
}

impl fmt::Display for RunError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for RunError {}

pub(crate) fn run_error(error: emu::Error) -> RunError {
    let message = error.to_string();
    let (kind, site) = match error {
        emu::Error::Object(_) | emu::Error::Unsupported(_) => (RunErrorKind::Object, None),
        emu::Error::Launch(_) => (RunErrorKind::Launch, None),
        emu::Error::Fault(fault) => {
            let emu::Fault { address, instruction, work_group, wave, lane, .. } = *fault;
            (RunErrorKind::Fault, Some(Box::new(FaultSite { address, instruction, work_group, wave, lane })))
        }
    };
    RunError { kind, message, site }
}

pub(crate) fn parse_object(bytes: &[u8]) -> Result<CodeObject<'_>, RunError> {
    CodeObject::parse(bytes).map_err(|error| run_error(error.into()))
}

/// Runs a kernel from any compiler's code object on the emulator, on the calling thread.
///
/// The emulator is stricter than hardware: a missing wait or an access outside the buffers is a fault. Work-groups run
/// one after another, so the same call always gives the same result.
///
/// # Errors
///
/// See [`RunErrorKind`]. After an error, the buffers are as they were.
pub fn run(code_object: &[u8], launch: &Launch, arguments: &mut [Argument]) -> Result<RunStats, RunError> {
    let object = parse_object(code_object)?;
    let mut copies: Vec<_> = arguments.iter().map(Argument::for_emulator).collect();
    let outcome = emu::run(&object, &launch.for_emulator(), &mut copies).map_err(run_error)?;
    for pair in arguments.iter_mut().zip(copies) {
        if let (Argument::Buffer(bytes), emu::Argument::Buffer(result)) = pair {
            bytes.copy_from_slice(&result);
        }
    }
    Ok(RunStats::of(&outcome))
}
