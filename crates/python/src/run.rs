//! Runs a loaded code object on copies of the arguments.
//!
//! The emulator has a thread of its own, because Python runs signal handlers only on its main one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use wavelift::ErrorKind;
use wavelift_emu::{self as emu, Alias, Launch};
use wavelift_interface::embedded::{self, Refusal};
use wavelift_isa::{Processor, WaveSize};
use wavelift_object::CodeObject as Parsed;

use crate::error::{not_run, refused};

/// How long Ctrl-C may wait.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

self_cell::self_cell!(
    struct Loaded {
        owner: Vec<u8>,
        #[covariant]
        dependent: Parsed,
    }
);

/// Each is told by the attribute that it has.
#[derive(FromPyObject)]
enum Argument {
    Value { value: PyBackedBytes },
    Buffer { contents: PyBackedBytes },
    Local { size: u32 },
}

impl From<Argument> for emu::Argument {
    fn from(argument: Argument) -> Self {
        match argument {
            Argument::Value { value } => Self::Value(value.to_vec()),
            Argument::Buffer { contents } => Self::Buffer(contents.to_vec()),
            Argument::Local { size } => Self::Local(size),
        }
    }
}

/// What `wavelift._run` asks for.
#[derive(FromPyObject)]
struct Request {
    kernel: Option<String>,
    grid: Vec<u32>,
    block: Vec<u32>,
    global_offset: Vec<u64>,
    dynamic_lds: u32,
    dynamic_stack: u32,
    perturb: bool,
    max_steps: u64,
    measure_elapsed: bool,
    arguments: Vec<Argument>,
    aliases: Vec<(usize, usize, usize)>,
}

/// The fields of `wavelift.Stats`.
#[derive(IntoPyObject)]
struct Stats {
    waves: u64,
    instructions: u64,
    cycles: u64,
    elapsed_cycles: Option<u64>,
}

#[pyclass(frozen, module = "wavelift._native")]
pub struct CodeObject(Loaded);

#[pymethods]
impl CodeObject {
    #[new]
    fn new(py: Python, code: PyBackedBytes) -> PyResult<Self> {
        let load = || Loaded::try_new(code.to_vec(), |bytes| Parsed::parse(bytes));
        let loaded = py.detach(|| embedded::contain(|| Ok(load()))).map_err(|refusal| refused(py, refusal))?;
        loaded.map(Self).map_err(|error| not_run(py, error.into()))
    }

    #[getter]
    fn processor(&self) -> &str {
        self.0.borrow_dependent().target.processor.name
    }

    /// The name, the VGPRs, the bytes of scratch and the largest work-group of each kernel.
    #[getter]
    fn kernels(&self) -> Vec<(&str, Option<u32>, u32, Option<u32>)> {
        let entries = self.0.borrow_dependent().entries.iter();
        let described = entries.map(|entry| {
            let vgprs = entry.info.as_ref().map(|info| info.vgpr_count);
            let largest = entry.info.as_ref().map(|info| info.max_work_group_size);
            (entry.name.as_str(), vgprs, entry.descriptor.scratch_bytes, largest)
        });
        described.collect()
    }

    /// What the run cost, and what it left in each argument: nothing, unless that is a buffer.
    fn run(&self, py: Python, request: Request) -> PyResult<(Stats, Vec<Vec<u8>>)> {
        let stop = Arc::new(AtomicBool::new(false));
        let alias = |(argument, buffer, offset)| Alias { argument, buffer, offset };
        let launch = Launch {
            kernel: request.kernel,
            grid: request.grid,
            block: request.block,
            global_offset: request.global_offset,
            dynamic_lds: request.dynamic_lds,
            dynamic_stack: request.dynamic_stack,
            perturb: request.perturb,
            max_steps: request.max_steps,
            measure_elapsed: request.measure_elapsed,
            aliases: request.aliases.into_iter().map(alias).collect(),
            stop: Some(stop.clone()),
            ..Launch::default()
        };
        let mut arguments: Vec<_> = request.arguments.into_iter().map(emu::Argument::from).collect();
        let work = || embedded::contain(|| Ok(emu::run(self.0.borrow_dependent(), &launch, &mut arguments)));
        let finished = py.detach(|| until_signalled(work, &stop))?.map_err(|refusal| refused(py, refusal))?;
        let emu::Outcome { waves, instructions, cycles, elapsed_cycles, .. } =
            finished.map_err(|error| not_run(py, error))?;
        let contents = |argument| if let emu::Argument::Buffer(bytes) = argument { bytes } else { Vec::new() };
        Ok((Stats { waves, instructions, cycles, elapsed_cycles }, arguments.into_iter().map(contents).collect()))
    }
}

/// Waits for `work`, which must not panic. If a signal's handler raises an exception meanwhile, it sets `stop`.
fn until_signalled<T: Send>(work: impl Send + FnOnce() -> T, stop: &AtomicBool) -> PyResult<T> {
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, move || sender.send(work()))?;
        loop {
            match receiver.recv_timeout(SIGNAL_INTERVAL) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => {
                    Python::attach(|py| py.check_signals()).inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
                }
                Err(RecvTimeoutError::Disconnected) => unreachable!("the thread sends before it ends"),
            }
        }
    })
}

/// The most LDS that a work-group can have.
#[pyfunction]
pub fn lds_bytes(py: Python, mcpu: &str) -> PyResult<u32> {
    Ok(processor(py, mcpu)?.lds_bytes)
}

/// The size of a wave, unless a kernel asks for another.
#[pyfunction]
pub fn lanes(py: Python, mcpu: &str) -> PyResult<u32> {
    Ok(WaveSize::default_on(processor(py, mcpu)?).lanes())
}

fn processor(py: Python, mcpu: &str) -> PyResult<&'static Processor> {
    Processor::by_name(mcpu).ok_or_else(|| {
        let known = Vec::from_iter(wavelift::processors()).join(", ");
        refused(py, Refusal::new(ErrorKind::Options, format!("'{mcpu}' is not one of these processors: {known}")))
    })
}
