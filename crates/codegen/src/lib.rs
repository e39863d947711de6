//! Turns IR into GCN instructions.
//!
//! Each kernel or shader is compiled on its own, with every call inlined; the `pipeline` module lists the steps. It
//! passes through the low IR (`lir`), in which values are dwords, and then machine IR.

mod data;
mod emit;
mod entries;
mod error;
mod expand;
mod graph;
mod inactive_lanes;
mod limits;
mod linearise;
mod lir;
mod passes;
mod pipeline;
mod prologue;
mod report;
mod schedule;
mod select;
mod translate;

use std::num::NonZeroUsize;
use std::time::Duration;

use rayon::prelude::*;
use wavelift_abi::{Interface, ScratchSetup, Target, Warning};
use wavelift_ir::{Func, Module, Position};
use wavelift_object::{Data, Entry, Program, Symbol};
pub use wavelift_regalloc as regalloc;

pub use crate::entries::live_entries;
use crate::error::Refusals;
pub use crate::error::{Error, ErrorKind};
pub use crate::limits::{Limits, Rule};
pub use crate::pipeline::PASSES;
use crate::pipeline::Pipeline;
pub use crate::report::{Allocation, Trace};
pub use crate::schedule::Schedule;
use crate::translate::Context;
pub use crate::translate::FpContract;

/// With fewer instructions than this to share out, starting threads costs more than it saves.
const LEAST_PARALLEL_INSTS: usize = 20_000;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Checks the code between passes, and the allocation.
    pub verify: bool,
    /// Without a number, as many as are worth starting.
    pub threads: Option<NonZeroUsize>,
    pub strategy: regalloc::Strategy,
    pub limits: Limits,
    pub schedule: Schedule,
    pub fp_contract: FpContract,
    /// Names out of [`PASSES`].
    pub dump_after: Vec<String>,
    /// Fills in [`Output::traces`].
    pub trace: bool,
}

#[derive(Debug)]
pub struct Output {
    pub program: Program,
    /// Each with the position of its function.
    pub warnings: Vec<(Position, Warning)>,
    /// The name of a pass, and one function after it.
    pub dumps: Vec<(&'static str, String)>,
    /// For each of [`PASSES`], summed over the functions.
    pub times: [Duration; PASSES.len()],
    /// One for each entry, if they were asked for.
    pub traces: Vec<Trace>,
}

/// Compiles a verified module. The output is the same for any number of threads.
pub fn compile(module: &Module, target: &Target, options: &Options) -> Result<Output, Error> {
    options.limits.check(target)?;
    let attempt = |options: &Options| compile_entries(module, target, options);
    attempt(options).map_err(|error| limits::name_least_budget(error, options, |eased| attempt(eased).err()))
}

fn compile_entries(module: &Module, target: &Target, options: &Options) -> Result<Output, Error> {
    let mut refusals = Refusals::default();
    let (mut data, indices) = data::collect(module, &mut refusals)?;
    let scratch_symbols = data.len() as u32;
    let compile_entry = |&id: &Func| {
        let function = &module.functions[id];
        let interface =
            Interface::new(module, function, target).map_err(|error| Error::of_abi(function.position, error))?;
        let context =
            Context { module, target, data: &indices, interface: &interface, fp_contract: options.fp_contract };
        let mut pipeline = Pipeline::new(context, options, function.position, scratch_symbols);
        let (listing, resources) = pipeline.run(id)?;
        let Pipeline { times, dumps, trace, .. } = pipeline;
        let symbol = Symbol { name: function.name.clone(), linkage: function.linkage, visibility: function.visibility };
        Ok((Entry { symbol, interface, resources, listing }, times, dumps, trace))
    };
    let ids = live_entries(module);
    let compiled: Vec<Result<_, Error>> = match thread_pool(module, ids.len(), options.threads) {
        Some(pool) => pool.install(|| ids.par_iter().with_max_len(1).map(compile_entry).collect()),
        None => ids.iter().map(compile_entry).collect(),
    };

    for error in compiled.iter().filter_map(|outcome| outcome.as_ref().err()) {
        if error.kind == ErrorKind::Unsupported {
            refusals.note(error.clone())?;
        }
    }
    refusals.check()?;

    let (mut entries, mut warnings, mut dumps, mut times) =
        (Vec::new(), Vec::new(), Vec::new(), [Duration::ZERO; PASSES.len()]);
    let mut traces = Vec::new();
    for (&id, outcome) in ids.iter().zip(compiled) {
        let (entry, own_times, own_dumps, trace) = outcome?;
        traces.extend(trace.map(|trace| *trace));
        let own_warnings = entry.resources.warning.clone().into_iter().chain(options.limits.warning(&entry));
        warnings.extend(own_warnings.map(|warning| (module.functions[id].position, warning)));
        times.iter_mut().zip(own_times).for_each(|(total, own)| *total += own);
        dumps.extend(own_dumps);
        entries.push(entry);
    }
    let names_scratch = |entry: &Entry| {
        matches!(entry.interface.scratch_setup(target), ScratchSetup::RelocatedBase { .. })
            && entry.resources.usage.inputs.contains(wavelift_abi::Input::ScratchWaveOffset)
    };
    if entries.iter().any(names_scratch) {
        data.extend(ScratchSetup::SYMBOLS.map(Data::undefined));
    }
    Ok(Output { program: Program { target: target.clone(), entries, data }, warnings, dumps, times, traces })
}

/// A pool of this call's own, so that the library leaves no threads behind. Without one, the caller's thread works.
fn thread_pool(module: &Module, entry_count: usize, wanted: Option<NonZeroUsize>) -> Option<rayon::ThreadPool> {
    let inst_count: usize = module.functions.values().map(|function| function.inst_count()).sum();
    let is_worthwhile = entry_count > 1 && inst_count >= LEAST_PARALLEL_INSTS;
    let threads =
        wanted.or_else(|| is_worthwhile.then(std::thread::available_parallelism)?.ok())?.get().min(entry_count);
    (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok())?
}
