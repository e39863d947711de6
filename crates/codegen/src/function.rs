//! Compiles one function of a module.

use std::time::Duration;

use rustc_hash::FxHashMap;
use wavelift_abi::{Budget, Field, Interface, Needs, Target, Usage};
use wavelift_finish::{RegisterUse, count_registers};
use wavelift_ir::{Func, Module, Position};
use wavelift_isa::{Feature, Listing, Processor};
use wavelift_translate::{CallGraph, Context, Symbols, is_exported};

use crate::body::Body;
use crate::callees::Callees;
use crate::error::Error;
use crate::job::{Attempt, Job};
use crate::options::Options;
use crate::passes::Pass;
use crate::pipeline::{Pipeline, Plan};
use crate::report::Trace;
use crate::text::{Document, ReadFunction};

#[derive(Clone, Copy)]
pub struct Input<'a, 'text> {
    /// Verified.
    pub module: &'a Module,
    pub target: &'a Target,
    /// The file that has the functions' code, if the plan starts after a pass.
    pub document: Option<&'a Document<'text>>,
    pub plan: &'a Plan,
}

/// What all the functions of a module are compiled within.
pub(crate) struct Compiler<'a, 'text> {
    pub input: Input<'a, 'text>,
    pub options: &'a Options,
    pub symbols: &'a Symbols,
    pub graph: &'a CallGraph,
    /// For each symbol, the bytes that code may take for granted.
    pub constant_data: &'a [&'a [u8]],
    /// For each ordinary function, the most that all the kernels which can call it have room for.
    pub caller_budgets: FxHashMap<Func, Budget>,
}

pub(crate) struct Compiled {
    pub id: Func,
    pub position: Position,
    pub interface: Interface,
    /// Absent if the plan stops after a pass, which gives a text instead.
    pub finished: Option<Finished>,
    pub text: Option<String>,
    pub dumps: Vec<(Pass, String)>,
    pub times: [Duration; Pass::COUNT],
    pub trace: Option<Box<Trace>>,
}

pub(crate) struct Finished {
    pub listing: Listing,
    pub usage: Usage,
}

impl Compiler<'_, '_> {
    pub fn interface(&self, id: Func) -> Result<Interface, Error> {
        let Input { module, target, .. } = self.input;
        let function = &module.functions[id];
        let mut interface =
            Interface::new(module, function, target).map_err(|error| Error::of_abi(function.position, error))?;
        let has_unknown_callers = is_exported(function) && !self.graph.is_needed(id);
        if has_unknown_callers || self.graph.calls_other_objects(module, id) {
            let budget = self.options.limits.budget(&interface, target, Needs::default());
            interface.halve_unified_file(target, &budget);
        }
        Ok(interface)
    }

    /// Notes that a kernel can call these functions, and fails if one of them is made for other waves than its own.
    /// A fault in an interface is left for that function's own compilation to name.
    pub fn limit_callees(&mut self, kernel: Func, callees: &[Func]) -> Result<(), Error> {
        let Ok(interface) = self.interface(kernel) else { return Ok(()) };
        let target = self.input.target;
        let needs = Needs { flat_scratch: target.processor.has(Feature::Flat), ..Needs::default() };
        let budget = self.options.limits.budget(&interface, target, needs);
        for &callee in callees {
            let least = self.caller_budgets.get(&callee).map_or_else(|| budget.clone(), |other| budget.within(other));
            self.caller_budgets.insert(callee, least);
            self.check_waves(&interface, callee)?;
        }
        Ok(())
    }

    fn check_waves(&self, kernel: &Interface, callee: Func) -> Result<(), Error> {
        let function = &self.input.module.functions[callee];
        let own = self.input.target.of_function(function);
        let cause = if function.is_declaration() {
            return Ok(());
        } else if own.wave_size != kernel.wave_size {
            format!("waves of {} lanes", own.wave_size.lanes())
        } else if own.cu_mode && !kernel.cu_mode {
            // Its fences would not reach the other compute unit.
            "CU mode".to_owned()
        } else {
            return Ok(());
        };
        let what =
            format_args!("a call of '{}', which is for {cause}, from '{}', which is not", function.name, kernel.name);
        Err(wavelift_translate::Error::unsupported(function.position, what).into())
    }

    pub fn compile_source(&self, id: Func, callees: &Callees) -> Result<Compiled, Error> {
        let position = self.input.module.functions[id].position;
        self.compile(id, ReadFunction { position, usage: Usage::default(), body: Body::Source }, callees)
    }

    pub fn compile(&self, id: Func, start: ReadFunction, callees: &Callees) -> Result<Compiled, Error> {
        let Input { module, target, plan, .. } = self.input;
        let ReadFunction { position, usage, body } = start;
        let Options { fp_contract, level, .. } = *self.options;
        let interface = self.interface(id)?;
        let target = &interface.target(target);
        let job = Job {
            context: Context {
                module,
                target,
                symbols: self.symbols,
                calls: self.graph,
                constant_data: self.constant_data,
                interface: &interface,
                fp_contract,
                level,
            },
            options: self.options,
            id,
            position,
            callees,
            caller_budget: self.caller_budgets.get(&id),
            usage,
            attempt: Attempt::default(),
            comments: Vec::new(),
            assembly_registers: RegisterUse::default(),
            trace: (self.options.trace && !interface.is_callable()).then(|| Box::new(Trace::new(position.line))),
        };
        job.check_inputs(usage.inputs)?;
        let mut pipeline = Pipeline::new(job, plan);
        let body = pipeline.run(body)?;

        let Pipeline { job: Job { usage, trace, assembly_registers, .. }, times, dumps, stopped_text: text, .. } =
            pipeline;
        let finished = match body {
            Body::Listing(listing) if text.is_none() => {
                let used = count_registers(&listing, target.processor, assembly_registers);
                let usage = Usage {
                    sgprs: used.sgprs as u16,
                    vgprs: used.vgprs as u16,
                    agprs: used.agprs as u16,
                    vcc: used.vcc,
                    code_bytes: code_bytes(&listing, target.processor),
                    ..usage
                };
                Some(Finished { listing, usage })
            }
            _ => None,
        };
        Ok(Compiled { id, position, interface, finished, text, dumps, times, trace })
    }
}

/// The size of the code, where a descriptor tells the hardware how much of it to fetch ahead.
fn code_bytes(listing: &Listing, processor: &Processor) -> u32 {
    Field::prefetch_size(processor.generation)
        .map_or(0, |_| listing.insts.iter().map(|inst| inst.size(processor)).sum())
}
