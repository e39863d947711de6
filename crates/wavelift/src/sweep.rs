//! Compares compilations of one source, as `wavelift sweep` does.
//!
//! A variant is any [`Options`], so it can hold a custom policy. With a launch, each variant also runs on the emulator,
//! must give the results of the first compilation, and is ranked by its modelled elapsed cycles.
//!
//! ```
//! use wavelift::sweep::Sweep;
//! use wavelift::{Argument, Launch, Options};
//!
//! let source = "define amdgpu_kernel void @k(ptr addrspace(1) %p) { store i32 7, ptr addrspace(1) %p  ret void }";
//! let mut options = Options::default();
//! options.processor = Some("gfx900".into());
//! let arguments = [Argument::Buffer(&mut [0; 4])];
//! let mut sweep = Sweep::with_launch(source, &options, &Launch::new(&[4096], &[64]), &arguments)?;
//! for waves in [4, 8] {
//!     options.waves = Some(waves);
//!     sweep.add(format!("{waves} waves"), &options)?;
//! }
//! let winner = sweep.rows("k").into_iter().find(|row| row.is_winner).expect("a variant has run");
//! println!("{} wins", winner.name);
//! # Ok::<(), wavelift::sweep::SweepError>(())
//! ```

mod measures;
mod ranking;
mod runner;

use std::fmt;
use std::time::Duration;

use wavelift_isa_defs::Processor;

pub use self::measures::{Measures, VariantError};
pub use self::ranking::Row;
use self::runner::Runner;
use crate::report::Report;
use crate::run::parse_object;
use crate::{
    Argument, Compilation, Error, ErrorKind, Format, Launch, Options, RunError, RunErrorKind, Source, compile,
    compile_linked,
};

/// A compilation is timed this often, or until it has taken this long, and the shortest time counts.
const MAX_TIMINGS: usize = 3;
const ENOUGH_TIMING: Duration = Duration::from_millis(50);

/// Why a sweep could not start, or could not take a variant. It displays as the error that it holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SweepError {
    /// The first compilation failed, or a variant's options are wrong whatever the source.
    Compile(Error),
    /// The first run failed, or a baseline is not a code object for the same processor.
    Run(RunError),
}

impl fmt::Display for SweepError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Compile(error) => error.fmt(f),
            Self::Run(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for SweepError {}

struct Variant {
    name: String,
    is_baseline: bool,
    /// The name and the measures of each kernel.
    kernels: Result<Vec<(String, Measures)>, VariantError>,
    /// The name of each kernel that got another policy or heuristic than this variant's, and the reason.
    substitutions: Vec<(String, String)>,
}

enum Program {
    Text(Vec<u8>),
    Linked(Vec<Source>),
}

impl Program {
    fn compile(&self, options: &Options) -> Result<Compilation, Error> {
        match self {
            Self::Text(text) => compile(text, options),
            Self::Linked(sources) => compile_linked(sources, options),
        }
    }
}

/// One program, and the variants that have been measured.
pub struct Sweep {
    program: Program,
    /// The code of the first compilation, and what it is for.
    reference: Vec<u8>,
    processor: &'static Processor,
    /// The LDS that a launch adds to each work-group.
    dynamic_lds: u32,
    runner: Option<Runner>,
    variants: Vec<Variant>,
}

impl Sweep {
    /// Starts a sweep that runs nothing. The source must compile with `options`, which are not yet a variant.
    pub fn new(source: impl AsRef<[u8]>, options: &Options) -> Result<Self, SweepError> {
        Self::start(Program::Text(source.as_ref().to_vec()), options)
    }

    /// As [`new`](Self::new), for sources that are [linked](compile_linked).
    pub fn linked(sources: &[Source], options: &Options) -> Result<Self, SweepError> {
        Self::start(Program::Linked(sources.to_vec()), options)
    }

    fn start(program: Program, options: &Options) -> Result<Self, SweepError> {
        let dynamic_lds = options.dynamic_lds;
        let reference = program.compile(&reporting(options, dynamic_lds)).map_err(SweepError::Compile)?.bytes;
        let processor = parse_object(&reference).map_err(SweepError::Run)?.target.processor;
        Ok(Self { program, reference, processor, dynamic_lds, runner: None, variants: Vec::new() })
    }

    /// Starts a sweep that runs each variant on a copy of `arguments`. The code from `options` gives the results that
    /// all must match. Occupancy counts the LDS that the launch adds, in place of [`Options::dynamic_lds`].
    pub fn with_launch(
        source: impl AsRef<[u8]>,
        options: &Options,
        launch: &Launch,
        arguments: &[Argument],
    ) -> Result<Self, SweepError> {
        Self::new(source, options)?.launching(launch, arguments)
    }

    /// As [`with_launch`](Self::with_launch), for sources that are [linked](compile_linked).
    pub fn linked_with_launch(
        sources: &[Source],
        options: &Options,
        launch: &Launch,
        arguments: &[Argument],
    ) -> Result<Self, SweepError> {
        Self::linked(sources, options)?.launching(launch, arguments)
    }

    fn launching(self, launch: &Launch, arguments: &[Argument]) -> Result<Self, SweepError> {
        let runner = Runner::new(&self.reference, launch, arguments).map_err(SweepError::Run)?;
        Ok(Self { dynamic_lds: runner.added_lds_bytes, runner: Some(runner), ..self })
    }

    /// Compiles and measures a variant. One that does not fit, or goes wrong, is no error here: its rows say why.
    pub fn add(&mut self, name: impl Into<String>, options: &Options) -> Result<(), SweepError> {
        let options = reporting(options, self.dynamic_lds);
        let mut substitutions = Vec::new();
        let kernels = match self.program.compile(&options) {
            Ok(compilation) => {
                substitutions.extend(compilation.reports.iter().filter_map(substitution));
                let time = self.compile_time(options);
                let reports = compilation.reports.iter();
                let kernels = reports.map(|report| (report.name.clone(), Measures::of_report(report, time)));
                self.run(&compilation.bytes, kernels.collect())
            }
            Err(error) if error.kind == ErrorKind::Options => return Err(SweepError::Compile(error)),
            Err(error) if error.kind == ErrorKind::Limit => Err(VariantError::Impossible(error.diagnostic.message)),
            Err(error) => Err(VariantError::Wrong(error.diagnostic.message)),
        };
        self.variants.push(Variant { name: name.into(), is_baseline: false, kernels, substitutions });
        Ok(())
    }

    /// Measures a code object from any compiler, whose kernels have the same names and arguments.
    pub fn add_baseline(&mut self, name: impl Into<String>, code_object: &[u8]) -> Result<(), SweepError> {
        let object = parse_object(code_object).map_err(SweepError::Run)?;
        if object.target.processor != self.processor {
            let message =
                format!("it is for {}, and the sweep for {}", object.target.processor.name, self.processor.name);
            return Err(SweepError::Run(RunError { kind: RunErrorKind::Object, message, site: None }));
        }
        let measures = |entry| Measures::of_entry(entry, &object.target, self.dynamic_lds);
        let kernels = object.entries.iter().map(|entry| (entry.name.clone(), measures(entry))).collect();
        let kernels = self.run(code_object, kernels);
        self.variants.push(Variant { name: name.into(), is_baseline: true, kernels, substitutions: Vec::new() });
        Ok(())
    }

    /// One row for each variant and baseline, in the order in which they were added.
    pub fn rows(&self, kernel: &str) -> Vec<Row> {
        let row = |variant: &Variant| Row::new(variant.name.clone(), variant.is_baseline, variant.measures_of(kernel));
        let mut rows: Vec<Row> = self.variants.iter().map(row).collect();
        ranking::mark_best(&mut rows);
        ranking::rank(&mut rows);
        rows
    }

    /// Fills in [`Measures::run`] for the launched kernel, if there is a launch and the code has that kernel.
    fn run(
        &mut self,
        code: &[u8],
        mut kernels: Vec<(String, Measures)>,
    ) -> Result<Vec<(String, Measures)>, VariantError> {
        if let Some(runner) = &mut self.runner
            && let Some((_, measures)) = kernels.iter_mut().find(|(name, _)| runner.launches(name))
        {
            measures.run = Some(runner.confirm(code).map_err(VariantError::Wrong)?);
        }
        Ok(kernels)
    }

    /// Takes compilations of its own, since making a report takes time too.
    fn compile_time(&self, mut options: Options) -> Duration {
        options.report = false;
        let mut times: Vec<Duration> = Vec::new();
        while times.len() < MAX_TIMINGS && times.iter().sum::<Duration>() < ENOUGH_TIMING {
            let passes = self.program.compile(&options).into_iter().flat_map(|compilation| compilation.pass_times);
            times.push(passes.map(|pass| pass.time).sum());
        }
        times.into_iter().min().unwrap_or_default()
    }
}

impl fmt::Debug for Sweep {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let variants: Vec<_> = self.variants.iter().map(|variant| &variant.name).collect();
        f.debug_struct("Sweep").field("variants", &variants).finish_non_exhaustive()
    }
}

impl Variant {
    fn measures_of(&self, kernel: &str) -> Result<Measures, VariantError> {
        let kernels = self.kernels.as_ref().map_err(VariantError::clone)?;
        if let Some((_, reason)) = self.substitutions.iter().find(|(name, _)| name == kernel) {
            return Err(VariantError::Impossible(reason.clone()));
        }
        match kernels.iter().find(|(name, _)| name == kernel) {
            Some((_, measures)) => Ok(*measures),
            None => Err(VariantError::Impossible(format!("it has no kernel `{kernel}`"))),
        }
    }
}

/// The kernel's name and the reason, if it was not allocated in the way that was asked for.
fn substitution(report: &Report) -> Option<(String, String)> {
    let reason = report.vgprs.substitution.as_ref().or(report.sgprs.substitution.as_ref())?;
    Some((report.name.clone(), reason.text.clone()))
}

/// The same options, changed to give a code object and its reports.
fn reporting(options: &Options, dynamic_lds: u32) -> Options {
    Options { format: Format::CodeObject, report: true, dynamic_lds, ..options.clone() }
}
