//! Compiles a whole module: each function on its own, callees before their callers, and perhaps on several threads.

use std::num::NonZeroUsize;
use std::time::Duration;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use wavelift_abi::{Convention, Interface, Warning};
use wavelift_ir::{CallingConvention, Func, Module, Position};
use wavelift_object::Program;
use wavelift_translate::{self as translate, CallGraph, Inline, Refusals, Symbols};

use crate::callees::{Callees, named_symbols};
use crate::entries::live_entries;
use crate::error::{Error, ErrorKind};
use crate::function::{Compiled, Compiler, Finished, Input};
use crate::options::Options;
use crate::passes::Pass;
use crate::program::Table;
use crate::reach::Reach;
use crate::report::Trace;
use crate::text::{Document, read_functions};

/// With fewer instructions than this to share out, starting threads costs more than it saves.
const LEAST_PARALLEL_INSTS: usize = 20_000;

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
    /// For each entry, what it can call, if it makes calls.
    pub reaches: Vec<Option<Reach>>,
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

/// A call takes registers, stack and inputs that inlined code does without, so where it fails, that may still succeed.
fn compile_module(input: Input, options: &Options) -> Result<Output, Error> {
    let entries = live_entries(input.module);
    let graph_for = |inline| CallGraph::new(input.module, input.target, &entries, inline, options.allows_undefined);
    let graph = graph_for(options.inline);
    match compile_with(input, options, &entries, &graph) {
        Err(error) if graph.has_avoidable_calls && matches!(error.kind, ErrorKind::Unsupported | ErrorKind::Limit) => {
            let mut output = compile_with(input, options, &entries, &graph_for(Inline::All))?;
            output.warnings.push((error.position, Warning::AllInlined(error.message)));
            Ok(output)
        }
        outcome => outcome,
    }
}

/// What came of each function: first the ordinary ones, and then the entries in their order.
type Outcomes = Vec<(Func, Result<Compiled, Error>)>;

fn compile_with(input: Input, options: &Options, entries: &[Func], graph: &CallGraph) -> Result<Output, Error> {
    let Input { module, target, .. } = input;
    let mut refusals = Refusals::default();
    let symbols = &Symbols::new(module, options.allows_undefined);
    let definitions = translate::define_symbols(module, symbols, &mut refusals)?;
    let constant_data: &Vec<&[u8]> = &definitions.data.iter().map(translate::constant_bytes).collect();
    let mut compiler = Compiler { input, options, symbols, graph, constant_data, caller_budgets: FxHashMap::default() };
    let mut callees = Callees::new(target.processor);
    let outcomes = match input.document.zip(input.plan.start_after) {
        Some((document, pass)) => compile_document(&mut compiler, document, pass, entries, &mut callees)?,
        None => compile_sources(&mut compiler, entries, &mut callees)?,
    };

    // One error lists what is unsupported in any function.
    let is_needed =
        |id: Func| module.functions[id].convention.is_entry() || graph.is_needed(id) || input.document.is_some();
    let errors = || outcomes.iter().filter(|(id, _)| is_needed(*id)).filter_map(|(_, outcome)| outcome.as_ref().err());
    for refusal in errors().flat_map(Error::refusals) {
        refusals.note(refusal)?;
    }
    refusals.check()?;
    errors().next().cloned().map_or(Ok(()), Err)?;
    let is_address_taken = |id| graph.is_address_taken(id) || input.document.is_some();
    gather(
        Table::new(module, target, symbols, definitions, &is_address_taken),
        input,
        options,
        symbols,
        &callees,
        outcomes,
    )
}

fn compile_sources(compiler: &mut Compiler, entries: &[Func], callees: &mut Callees) -> Result<Outcomes, Error> {
    let graph = compiler.graph;
    for (kernel, reached) in &graph.reached {
        compiler.limit_callees(*kernel, reached)?;
    }
    let groups = || graph.levels.iter().map(Vec::as_slice).chain([entries]);
    let pool =
        thread_pool(compiler.input.module, groups().map(<[Func]>::len).max().unwrap_or(0), compiler.options.threads);
    let mut outcomes = Outcomes::new();
    for ids in groups() {
        let compile = |&id: &Func| (id, compiler.compile_source(id, callees));
        let group: Outcomes = match &pool {
            Some(pool) => pool.install(|| ids.par_iter().with_max_len(1).map(compile).collect()),
            None => ids.iter().map(compile).collect(),
        };
        for compiled in group.iter().filter_map(|(_, outcome)| outcome.as_ref().ok()) {
            note_callee(compiler, compiled, callees);
        }
        outcomes.extend(group);
    }
    Ok(outcomes)
}

/// The error is one of the file as a whole. Its ordinary functions are compiled in the order in which it has them.
fn compile_document(
    compiler: &mut Compiler,
    document: &Document,
    after: Pass,
    entries: &[Func],
    callees: &mut Callees,
) -> Result<Outcomes, Error> {
    let Input { module, target, .. } = compiler.input;
    let with_interface = |id: Func| compiler.interface(id).map(|interface| (id, interface));
    let mut candidates: Vec<(Func, Interface)> =
        entries.iter().copied().map(with_interface).collect::<Result<_, _>>()?;
    let is_callable =
        |&id: &Func| !module.functions[id].convention.is_entry() && !module.functions[id].is_declaration();
    let callables: Vec<Func> = module.functions.keys().filter(is_callable).collect();
    candidates.extend(callables.iter().filter_map(|&id| with_interface(id).ok()));
    let functions =
        read_functions(document.functions.clone(), after.row().gives, target, &candidates, compiler.symbols.count)?;
    // The module of a file has no code to tell which kernel calls what.
    for &kernel in entries.iter().filter(|&&id| module.functions[id].convention == CallingConvention::Kernel) {
        compiler.limit_callees(kernel, &callables)?;
    }
    let mut outcomes = Outcomes::new();
    for (id, start) in functions {
        let outcome = compiler.compile(id, start, callees);
        if let Ok(compiled) = &outcome {
            note_callee(compiler, compiled, callees);
        }
        outcomes.push((id, outcome));
    }
    Ok(outcomes)
}

fn note_callee(compiler: &Compiler, compiled: &Compiled, callees: &mut Callees) {
    let Some(finished) = compiled.finished.as_ref().filter(|_| compiled.interface.is_callable()) else { return };
    let symbols = compiler.symbols;
    let may_be_replaced = compiler.graph.may_be_replaced(&compiler.input.module.functions[compiled.id]);
    let is_function = |symbol| symbols.function(symbol).is_some();
    callees.add(symbols.of_function(compiled.id), &finished.listing, finished.usage, may_be_replaced, is_function);
}

fn gather(
    mut table: Table,
    input: Input,
    options: &Options,
    symbols: &Symbols,
    callees: &Callees,
    outcomes: Outcomes,
) -> Result<Output, Error> {
    let mut output = Output {
        program: Program { target: input.target.clone(), entries: Vec::new(), data: Vec::new() },
        texts: Vec::new(),
        warnings: Vec::new(),
        dumps: Vec::new(),
        times: [Duration::ZERO; Pass::COUNT],
        traces: Vec::new(),
        reaches: Vec::new(),
    };
    let mut entries = Vec::new();
    let mut needed: Vec<u32> = (0..symbols.scratch()).collect();
    for (id, outcome) in outcomes {
        match outcome.map(|mut compiled| (output.take_records(&mut compiled), compiled)) {
            Err(error) => table.define(symbols.of_function(id), Err(error)),
            Ok((Some(finished), compiled)) if compiled.interface.is_callable() => {
                table.define(symbols.of_function(id), Ok(finished))
            }
            Ok((Some(finished), compiled)) => {
                needed.extend(named_symbols(&finished.listing));
                entries.push((compiled, finished));
            }
            Ok((None, _)) => {}
        }
    }
    table.keep(needed)?;
    let runs_on =
        |interface: &Interface| matches!(&interface.convention, Convention::Shader(shader) if !shader.ends_program);
    output.warnings = table.keep_exported(entries.last().is_some_and(|(last, _)| runs_on(&last.interface)));
    for (compiled, finished) in entries {
        let position = compiled.position;
        let (entry, reach) = table.entry(options.limits, callees, compiled, finished)?;
        let warnings = entry.resources.warning.clone().into_iter().chain(options.limits.warning(&entry));
        output.warnings.extend(warnings.map(|warning| (position, warning)));
        output.program.entries.push(entry);
        output.reaches.push(reach);
    }
    output.program.data = table.into_data();
    Ok(output)
}

impl Output {
    /// Takes all that a function has left besides its code, and gives that.
    fn take_records(&mut self, function: &mut Compiled) -> Option<Finished> {
        self.texts.extend(function.text.take());
        self.dumps.append(&mut function.dumps);
        self.traces.extend(function.trace.take().map(|trace| *trace));
        for (total, time) in self.times.iter_mut().zip(function.times) {
            *total += time;
        }
        function.finished.take()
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
