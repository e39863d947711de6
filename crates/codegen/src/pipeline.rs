//! Runs passes on one function. After each, it records the time, and prints and verifies the code if asked to.

use std::time::{Duration, Instant};

use wavelift_finish as finish;
use wavelift_mir as mir;
use wavelift_select::select;
use wavelift_translate::Context;

use crate::body::Body;
use crate::error::Error;
use crate::job::{Attempt, Job, Verdict};
use crate::low_passes::{self, LowFunction};
use crate::machine_passes;
use crate::passes::{Action, Pass, Span};
use crate::text::display_function;

/// Which passes run, and whose results are printed.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// The pass that the input has been through, if it is not LLVM IR.
    pub start_after: Option<Pass>,
    /// The pass after which the output is text.
    pub stop_after: Option<Pass>,
    pub dump_after: Vec<Pass>,
}

pub(crate) struct Pipeline<'a> {
    pub job: Job<'a>,
    plan: &'a Plan,
    span: Span,
    pub times: [Duration; Pass::COUNT],
    pub dumps: Vec<(Pass, String)>,
    /// The function after [`Plan::stop_after`].
    pub stopped_text: Option<String>,
    /// When the current pass began.
    clock: Instant,
}

impl<'a> Pipeline<'a> {
    pub fn new(job: Job<'a>, plan: &'a Plan) -> Self {
        Self {
            job,
            plan,
            span: Span::between(plan.start_after, plan.stop_after),
            times: [Duration::ZERO; Pass::COUNT],
            dumps: Vec::new(),
            stopped_text: None,
            clock: Instant::now(),
        }
    }

    /// Takes the function through the passes of the plan.
    pub fn run(&mut self, mut body: Body) -> Result<Body, Error> {
        if let Some(pass) = self.plan.start_after {
            self.print(pass, &body);
        }
        let [low_passes, machine_passes, code_passes] = self.span.split();
        for pass in low_passes.passes() {
            self.run_pass(pass, &mut body)?;
        }
        if machine_passes.passes().len() > 0 {
            body = self.run_attempts(&machine_passes, body)?;
        }
        for pass in code_passes.passes() {
            self.run_pass(pass, &mut body)?;
        }
        Ok(body)
    }

    /// Runs the passes over machine IR, again and again from the same input, until none asks for another attempt.
    fn run_attempts(&mut self, passes: &Span, mut input: Body) -> Result<Body, Error> {
        // The text after an early stop should be that of the attempt which succeeds, so the later passes run as well.
        // A pass that is run alone is left alone.
        let passes = if self.span.passes().len() > 1 { passes.through_machine_ir() } else { passes.clone() };
        let usage = self.job.usage;
        let dump_count = self.dumps.len();
        loop {
            match self.run_attempt(&passes, &mut input) {
                Ok(Some(body)) => return Ok(body),
                // A pass that was not asked for has failed, and whoever stops before it wants to see its input.
                Err(_) if self.stopped_text.is_some() => return Ok(input),
                Err(error) => return Err(error),
                Ok(None) => {}
            }
            self.job.attempt = Attempt { plan: self.job.attempt.plan, ..Attempt::default() };
            self.job.usage = usage;
            self.dumps.truncate(dump_count);
            self.stopped_text = None;
        }
    }

    /// Gives nothing if a pass asks for another attempt. `input` stays as it is.
    fn run_attempt(&mut self, passes: &Span, input: &mut Body) -> Result<Option<Body>, Error> {
        let mut passes = passes.passes();
        let mut body = match input {
            Body::MachineIr(function) => Body::MachineIr(function.clone()),
            Body::LowIr(low) if let Some(selection) = passes.next() => {
                let body = Body::MachineIr(self.select(low));
                self.end_pass(selection, &body)?;
                body
            }
            _ => return Err(self.job.internal_error("there is no code to select from")),
        };
        for pass in passes {
            if self.run_pass(pass, &mut body)? == Verdict::Retry {
                return Ok(None);
            }
        }
        Ok(Some(body))
    }

    fn select(&self, low: &mut LowFunction) -> Box<mir::Function> {
        let Context { target, interface, .. } = self.job.context;
        let (function, structure) = low.with_structure();
        let callees = self.job.callees;
        Box::new(select(function, structure, target, interface, &|callee| callees.clobbers(callee).to_vec()))
    }

    fn run_pass(&mut self, pass: Pass, body: &mut Body) -> Result<Verdict, Error> {
        let job = &mut self.job;
        let mut verdict = Verdict::Continue;
        match (pass.row().action, &mut *body) {
            (Action::Translate, Body::Source) => {
                *body = Body::LowIr(Box::new(low_passes::translate(job)?));
            }
            _ if !pass.row().is_wanted_by(job) && self.span.passes().len() > 1 => {}
            (Action::OnLowIr(run), Body::LowIr(low)) => run(job, low)?,
            (Action::OnMachineIr(run), Body::MachineIr(function)) => verdict = run(job, function)?,
            (Action::Emit, Body::MachineIr(function)) => *body = Body::Code(machine_passes::emit(job, function)?),
            (Action::OnCode(run), Body::Code(code)) => run(code, job.machine()),
            (Action::RelaxBranches, Body::Code(code)) => {
                let mut listing = finish::relax_branches(std::mem::take(code), job.machine())
                    .ok_or_else(|| job.limit_error("has too many branches that go beyond 128 KiB"))?;
                listing.comments = std::mem::take(&mut job.comments);
                if let Some(trace) = &mut job.trace {
                    trace.note_listing(&listing);
                }
                *body = Body::Listing(listing);
            }
            _ => return Err(job.internal_error(format_args!("{} was given code in the wrong form", pass.name()))),
        }
        if verdict == Verdict::Continue {
            self.end_pass(pass, body)?;
        } else {
            self.record_time(pass);
        }
        Ok(verdict)
    }

    fn end_pass(&mut self, pass: Pass, body: &Body) -> Result<(), Error> {
        self.record_time(pass);
        if self.plan.start_after.is_some() && matches!(body, Body::LowIr(_)) {
            // A text can be valid for one pass and not for a later one, as when a value that must be scalar turns out
            // to be divergent. That is a fault of the input.
            let line = self.job.position.line;
            body.verify(pass.row().gives, &self.job.scope(), &[]).map_err(|fault| {
                let message = format_args!("after {}, {}", pass.name(), fault.message);
                wavelift_text::Error::on_line(fault.line.max(line), message)
            })?;
            self.clock = Instant::now();
        } else if self.job.options.verify && self.span.contains(pass) {
            body.verify(pass.row().gives, &self.job.scope(), &[])
                .map_err(|fault| self.job.internal_error(format_args!("after {}: {}", pass.name(), fault.message)))?;
            self.clock = Instant::now();
        }
        if self.span.contains(pass) {
            self.print(pass, body);
        }
        Ok(())
    }

    fn record_time(&mut self, pass: Pass) {
        let now = Instant::now();
        self.times[pass.index()] += now - self.clock;
        self.clock = now;
    }

    /// Keeps the text of the code after this pass, if the plan asks for it.
    fn print(&mut self, pass: Pass, body: &Body) {
        let is_dumped = self.plan.dump_after.contains(&pass);
        let is_last = self.plan.stop_after == Some(pass);
        if !is_dumped && !is_last {
            return;
        }
        let processor = self.job.context.target.processor;
        let text = display_function(self.job.name(), &self.job.usage, body.display(processor)).to_string();
        if is_dumped {
            self.dumps.push((pass, format!("; {} after {}\n{text}", self.job.name().escape_debug(), pass.name())));
        }
        if is_last {
            self.stopped_text = Some(text);
        }
        self.clock = Instant::now();
    }
}
