//! Compiles a whole module: each kernel or shader on its own, with every call inlined, and perhaps on several threads.

use std::num::NonZeroUsize;
use std::time::Duration;

use rayon::prelude::*;
use wavelift_abi::{Interface, Resources, ScratchSetup, Target, Usage, Warning};
use wavelift_finish::count_registers;
use wavelift_ir::{Func, Module, Position};
use wavelift_isa::{Listing, Operand};
use wavelift_object::{Data, Entry, Program, Symbol};
use wavelift_translate::{self as translate, Context, DataIndices, Refusals};

use crate::body::Body;
use crate::entries::live_entries;
use crate::error::{Error, ErrorKind};
use crate::job::{Attempt, Job, Symbols};
use crate::options::Options;
use crate::passes::Pass;
use crate::pipeline::{Pipeline, Plan};
use crate::report::Trace;
use crate::text::{Document, ReadFunction, read_functions};

/// With fewer instructions than this to share out, starting threads costs more than it saves.
const LEAST_PARALLEL_INSTS: usize = 20_000;

#[derive(Clone, Copy)]
pub struct Input<'a, 'text> {
    /// Verified.
    pub module: &'a Module,
    pub target: &'a Target,
    /// The file that has the functions' code, if the plan starts after a pass.
    pub document: Option<&'a Document<'text>>,
    pub plan: &'a Plan,
}

#[derive(Debug)]
pub struct Output {
    /// It has no entries if the plan stops after a pass.
    pub program: Program,
    /// If the plan stops after a pass, the text of each function.
    pub texts: Vec<String>,
    /// Each with the position of its function.
    pub warnings: Vec<(Position, Warning)>,
    /// Each is one function after a pass.
    pub dumps: Vec<(Pass, String)>,
    /// For each pass, summed over the functions.
    pub times: [Duration; Pass::COUNT],
    /// One for each entry, if they were asked for.
    pub traces: Vec<Trace>,
}

/// The output is the same for any number of threads.
pub fn compile(input: Input, options: &Options) -> Result<Output, Error> {
    let most_waves = input.target.max_waves();
    if options.limits.waves.is_some_and(|waves| !(1..=most_waves).contains(&waves)) {
        let message = format!("the waves per SIMD must be from 1 to {most_waves} on {}", input.target.processor.name);
        return Err(Error::new(ErrorKind::Options, Position::default(), message));
    }
    compile_module(input, options).map_err(|error| name_least_budget(error, input, options))
}

/// If the limits are what made a compilation fail, eases them until the whole module compiles, and says where that is.
/// Nothing short of trying can tell, since every step from selection on depends on the budget.
fn name_least_budget(first: Error, input: Input, options: &Options) -> Error {
    let Some(limits) = first.eased_limits else { return first };
    let mut eased = Options { limits, ..options.clone() };
    while let Err(error) = compile_module(input, &eased) {
        let Some(limits) = error.eased_limits else { return error };
        eased.limits = limits;
    }
    let asked = options.limits.unlike(eased.limits);
    let least = eased.limits.unlike(options.limits);
    Error::limit(first.position, format!("a budget of {asked} is too small; the least that works is {least}"))
}

/// What all the functions of a module are compiled within.
struct Compiler<'a, 'text> {
    input: Input<'a, 'text>,
    options: &'a Options,
    data_indices: DataIndices,
    constant_data: &'a [&'a [u8]],
    variable_count: u32,
}

/// One function's part of the [`Output`].
struct Compiled {
    position: Position,
    entry: Option<Entry>,
    text: Option<String>,
    dumps: Vec<(Pass, String)>,
    times: [Duration; Pass::COUNT],
    trace: Option<Box<Trace>>,
}

fn compile_module(input: Input, options: &Options) -> Result<Output, Error> {
    let mut refusals = Refusals::default();
    let (data, data_indices) = translate::collect_data(input.module, &mut refusals)?;
    let constant_data: Vec<&[u8]> = data.iter().map(translate::constant_bytes).collect();
    let compiler =
        Compiler { input, options, data_indices, constant_data: &constant_data, variable_count: data.len() as u32 };
    let functions = compiler.compile_functions()?;

    // One error lists what is unsupported in any function.
    for error in functions.iter().filter_map(|outcome| outcome.as_ref().err()) {
        for refusal in error.refusals() {
            refusals.note(refusal)?;
        }
    }
    refusals.check()?;

    let mut output = Output {
        program: Program { target: input.target.clone(), entries: Vec::new(), data: Vec::new() },
        texts: Vec::new(),
        warnings: Vec::new(),
        dumps: Vec::new(),
        times: [Duration::ZERO; Pass::COUNT],
        traces: Vec::new(),
    };
    for function in functions {
        output.add(function?, options);
    }
    let names_scratch_symbols = output.program.entries.iter().any(|entry| compiler.names_scratch_symbols(entry));
    output.program.data = data;
    if names_scratch_symbols {
        output.program.data.extend(ScratchSetup::SYMBOLS.map(Data::undefined));
    }
    Ok(output)
}

impl Output {
    fn add(&mut self, function: Compiled, options: &Options) {
        if let Some(entry) = function.entry {
            let warnings = entry.resources.warning.clone().into_iter().chain(options.limits.warning(&entry));
            self.warnings.extend(warnings.map(|warning| (function.position, warning)));
            self.program.entries.push(entry);
        }
        self.texts.extend(function.text);
        self.dumps.extend(function.dumps);
        self.traces.extend(function.trace.map(|trace| *trace));
        for (total, time) in self.times.iter_mut().zip(function.times) {
            *total += time;
        }
    }
}

impl Compiler<'_, '_> {
    /// The outer error is one of the file as a whole.
    fn compile_functions(&self) -> Result<Vec<Result<Compiled, Error>>, Error> {
        let ids = live_entries(self.input.module);
        if let Some((document, pass)) = self.input.document.zip(self.input.plan.start_after) {
            let interfaces: Vec<Interface> = ids.iter().map(|&id| self.interface(id)).collect::<Result<_, _>>()?;
            let entries: Vec<_> =
                interfaces.iter().map(|interface| (interface, self.symbols(interface).count)).collect();
            let functions = read_functions(document.functions.clone(), pass.row().gives, self.input.target, &entries)?;
            let starts = ids.into_iter().zip(interfaces).zip(functions);
            return Ok(starts.map(|((id, interface), start)| self.compile_function(id, interface, start)).collect());
        }
        let compile = |&id: &Func| {
            let position = self.input.module.functions[id].position;
            let start = ReadFunction { position, usage: Usage::default(), body: Body::Source };
            self.compile_function(id, self.interface(id)?, start)
        };
        Ok(match thread_pool(self.input.module, ids.len(), self.options.threads) {
            Some(pool) => pool.install(|| ids.par_iter().with_max_len(1).map(compile).collect()),
            None => ids.iter().map(compile).collect(),
        })
    }

    fn compile_function(&self, id: Func, interface: Interface, start: ReadFunction) -> Result<Compiled, Error> {
        let Input { module, target, plan, .. } = self.input;
        let ReadFunction { position, usage, body } = start;
        let Options { fp_contract, level, .. } = *self.options;
        let job = Job {
            context: Context {
                module,
                target,
                data: &self.data_indices,
                constant_data: self.constant_data,
                interface: &interface,
                fp_contract,
                level,
            },
            options: self.options,
            id,
            position,
            symbols: self.symbols(&interface),
            usage,
            attempt: Attempt::default(),
            trace: self.options.trace.then(|| Box::new(Trace::new(position.line))),
        };
        job.check_inputs(usage.inputs)?;
        let mut pipeline = Pipeline::new(job, plan);
        let body = pipeline.run(body)?;

        let Pipeline { job: Job { usage, trace, .. }, times, dumps, stopped_text: text, .. } = pipeline;
        let entry = match body {
            Body::Listing(listing) if text.is_none() => {
                Some(self.entry(id, interface, listing, usage).map_err(|error| Error::of_abi(position, error))?)
            }
            _ => None,
        };
        Ok(Compiled { position, entry, text, dumps, times, trace })
    }

    fn entry(
        &self,
        id: Func,
        interface: Interface,
        listing: Listing,
        usage: Usage,
    ) -> Result<Entry, wavelift_abi::Error> {
        let used = count_registers(&listing, self.input.target.processor);
        let usage = Usage {
            sgprs: used.sgprs as u16,
            vgprs: used.vgprs as u16,
            agprs: used.agprs as u16,
            vcc: used.vcc,
            ..usage
        };
        let resources = Resources::new(self.input.target, &interface, usage)?;
        let function = &self.input.module.functions[id];
        let symbol = Symbol { name: function.name.clone(), linkage: function.linkage, visibility: function.visibility };
        Ok(Entry { symbol, interface, resources, listing })
    }

    fn interface(&self, id: Func) -> Result<Interface, Error> {
        let Input { module, target, .. } = self.input;
        let function = &module.functions[id];
        Interface::new(module, function, target).map_err(|error| Error::of_abi(function.position, error))
    }

    fn symbols(&self, interface: &Interface) -> Symbols {
        let is_relocated = matches!(interface.scratch_setup(self.input.target), ScratchSetup::RelocatedBase { .. });
        let scratch_symbols = if is_relocated { ScratchSetup::SYMBOLS.len() as u32 } else { 0 };
        Symbols { variable_count: self.variable_count, count: self.variable_count + scratch_symbols }
    }

    fn names_scratch_symbols(&self, entry: &Entry) -> bool {
        let is_scratch = |operand| matches!(operand, Operand::Symbol(named) if named.symbol >= self.variable_count);
        let may_name_them = self.symbols(&entry.interface).count > self.variable_count;
        may_name_them && entry.listing.insts.iter().flat_map(|inst| inst.operands).any(is_scratch)
    }
}

/// A pool of this call's own, so that the library leaves no threads behind. Without one, the caller's thread works.
fn thread_pool(module: &Module, entry_count: usize, wanted: Option<NonZeroUsize>) -> Option<rayon::ThreadPool> {
    let inst_count: usize = module.functions.values().map(|function| function.inst_count()).sum();
    let is_worthwhile = entry_count > 1 && inst_count >= LEAST_PARALLEL_INSTS;
    let threads = match wanted {
        Some(threads) => threads,
        None if is_worthwhile => std::thread::available_parallelism().ok()?,
        None => return None,
    };
    let threads = threads.get().min(entry_count);
    (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok())?
}
