//! From a module to bytes.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use wavelift_abi::{Mode, Os, Target, TargetError, TargetRequest};
use wavelift_codegen as codegen;
use wavelift_ir::{self as ir, Module, Position};
use wavelift_isa_defs::PROCESSORS;
use wavelift_object::{Entry, Program, WriteError};

use crate::report::{self, Report};
use crate::{Abi, Diagnostic, Error, ErrorKind, Format, Kernel, Location, Options};

/// The passes before and after those of the code generator.
const PARSE: &str = "parse";
const WRITE: &str = "write";

/// What a successful compilation gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compilation {
    /// The output, in the [`Format`](crate::Format) that was asked for. Assembly is UTF-8.
    pub bytes: Vec<u8>,
    /// Each kernel, in the order of the module. Shaders are not listed.
    pub kernels: Vec<Kernel>,
    /// What was ignored or could not be met.
    pub warnings: Vec<Diagnostic>,
    /// What [`Options::dump_after`] asked for.
    pub dumps: Vec<Dump>,
    /// If [`Options::report`] is set, one for each kernel and shader, in the order of the module.
    pub reports: Vec<Report>,
    /// Each pass in order, from parsing, where there was text, to writing.
    pub pass_times: Vec<PassTime>,
}

/// The code after one pass, for people to read. Its form can change in any release.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dump {
    /// The name of the pass.
    pub pass: &'static str,
    /// The code.
    pub text: String,
}

/// How long one pass took.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PassTime {
    /// The name of the pass.
    pub pass: &'static str,
    /// Summed over all functions, and so over all threads.
    pub time: Duration,
}

/// Compiles the text of an LLVM IR module.
///
/// ```
/// let mut options = wavelift::Options::default();
/// options.processor = Some("gfx900".to_owned());
/// let compilation = wavelift::compile("define amdgpu_kernel void @k() { ret void }", &options)?;
/// assert!(compilation.bytes.starts_with(b"\x7fELF"));
///
/// let error = wavelift::compile("define amdgpu_kernel void @k() { ret i32 0 }", &options).unwrap_err();
/// assert_eq!(error.kind, wavelift::ErrorKind::Invalid);
/// # Ok::<(), wavelift::Error>(())
/// ```
pub fn compile(source: impl AsRef<[u8]>, options: &Options) -> Result<Compilation, Error> {
    let (module, parse_time) = timed(PARSE, || ir::parse_listing_refusals(source.as_ref()));
    let module = module.map_err(|rejection| options.all_refusals(&rejection))?;
    let mut compilation = options.compile(&module)?;
    compilation.pass_times.insert(0, parse_time);
    Ok(compilation)
}

/// The names that [`Options::processor`] accepts: each `gfx` name, followed by its aliases.
pub fn processors() -> impl Iterator<Item = &'static str> {
    PROCESSORS.iter().flat_map(|processor| [processor.name].into_iter().chain(processor.aliases.iter().copied()))
}

impl Options {
    pub(crate) fn compile(&self, module: &Module) -> Result<Compilation, Error> {
        let codegen_options = self.for_codegen()?;
        let target = Target::resolve(module, &self.target_request());
        let (target, target_warnings) = target.map_err(|error| self.target_error(module, &error))?;
        let output = codegen::compile(module, &target, &codegen_options).map_err(|error| self.codegen_error(error))?;
        let (bytes, write_time) = timed(WRITE, || match self.format {
            Format::Assembly => output.program.assembly().map(String::into_bytes),
            Format::Object => output.program.relocatable(),
            Format::CodeObject => output.program.loadable(),
        });
        let bytes = bytes.map_err(|error| self.write_error(module, &error))?;

        let mut warnings: Vec<_> =
            target_warnings.iter().map(|warning| self.diagnostic(Position::default(), warning)).collect();
        warnings.extend(module.warnings.iter().map(|warning| self.diagnostic(warning.position, &warning.message)));
        warnings.extend(self.ignored_attributes(module));
        warnings.extend(output.warnings.iter().map(|(position, warning)| self.diagnostic(*position, warning)));
        warnings.extend(lack_of_code(module).map(|message| self.diagnostic(Position::default(), message)));
        warnings.extend(self.dead_entries(module));
        warnings.extend(self.undescribed_entries(module, &output.program));
        warnings.extend(self.unlaunchable_entries(module, &output.program));
        let parsed =
            self.dump_after.iter().any(|pass| pass == PARSE).then(|| Dump { pass: PARSE, text: module.to_string() });
        let dumps =
            parsed.into_iter().chain(output.dumps.into_iter().map(|(pass, text)| Dump { pass, text })).collect();
        let codegen_times = codegen::PASSES.into_iter().zip(output.times).map(|(pass, time)| PassTime { pass, time });
        let pass_times = codegen_times.chain([write_time]).collect();
        let kernels = output.program.entries.iter().filter_map(Kernel::of).collect();
        let reports = report::reports(&output.program, &output.traces, self.dynamic_lds);
        Ok(Compilation { bytes, kernels, warnings, dumps, reports, pass_times })
    }

    fn target_request(&self) -> TargetRequest<'_> {
        TargetRequest {
            processor: self.processor.as_deref(),
            triple: self.triple.as_deref(),
            features: &self.features,
            code_object_version: self.code_object_version,
            mode: match self.abi {
                Abi::Llvm22 => Mode::Llvm22,
                Abi::Classic => Mode::Classic,
            },
        }
    }

    fn for_codegen(&self) -> Result<codegen::Options, Error> {
        let unknown = |what: &str, name: &str, known: &[&str]| {
            let message = format!("'{name}' is not {what}; these are: {}", known.join(", "));
            self.error(ErrorKind::Options, Position::default(), message)
        };
        let passes = [&[PARSE][..], &codegen::PASSES].concat();
        if let Some(name) = self.dump_after.iter().find(|name| !passes.contains(&name.as_str())) {
            return Err(unknown("a pass", name, &passes));
        }
        Ok(codegen::Options {
            verify: self.verify,
            threads: self.threads,
            strategy: self
                .strategy()
                .map_err(|message| self.error(ErrorKind::Options, Position::default(), message))?,
            limits: self.limits(),
            schedule: self.schedule.for_codegen(),
            fp_contract: self.fp_contract.for_codegen(),
            dump_after: self.dump_after.clone(),
            trace: self.report,
        })
    }

    fn dead_entries(&self, module: &Module) -> impl Iterator<Item = Diagnostic> {
        let live = codegen::live_entries(module);
        module.entry_points().filter(move |(id, _)| live.binary_search(id).is_err()).map(|(_, function)| {
            let message =
                format!("'{}' is left out: it is {}, and nothing refers to it", function.name, function.linkage);
            self.diagnostic(function.position, message)
        })
    }

    /// Each message comes once, at the first function that gives cause for it.
    fn ignored_attributes(&self, module: &Module) -> Vec<Diagnostic> {
        let mut seen = HashSet::new();
        let mut diagnostics = Vec::new();
        for (_, function) in module.entry_points() {
            let warnings = wavelift_abi::ignored_attributes(function);
            let new = warnings.iter().filter(|warning| seen.insert(warning.to_string()));
            diagnostics.extend(new.map(|warning| self.diagnostic(function.position, warning)));
        }
        diagnostics
    }

    fn undescribed_entries(&self, module: &Module, program: &Program) -> impl Iterator<Item = Diagnostic> {
        let entries = compiled_entries(module, program).filter(|_| program.target.os() == Os::Pal);
        entries.filter_map(|(function, entry)| {
            let stage = entry.interface.kind().stage();
            let described = program.pal_entry(stage).filter(|last| last.symbol.name != entry.symbol.name)?;
            let message = format!(
                "PAL's metadata has room for one {} function, and describes '{}'",
                stage.name(),
                described.symbol.name
            );
            Some(self.diagnostic(function.position, message))
        })
    }

    fn unlaunchable_entries(&self, module: &Module, program: &Program) -> impl Iterator<Item = Diagnostic> {
        compiled_entries(module, program).filter_map(|(function, entry)| {
            let group = &entry.interface.work_group;
            let (items, most) = (group.required_size?.into_iter().fold(1, u32::saturating_mul), *group.flat_size.end());
            let message = || {
                format!(
                    "'{}' cannot be launched: it requires groups of {items} work-items, and allows at most {most}",
                    function.name
                )
            };
            (items > most).then(|| self.diagnostic(function.position, message()))
        })
    }

    fn diagnostic(&self, Position { line, column }: Position, message: impl ToString) -> Diagnostic {
        let location = (line > 0).then_some(Location { line, column });
        Diagnostic { file: self.file_name.clone(), location, message: message.to_string() }
    }

    fn error(&self, kind: ErrorKind, position: Position, message: impl ToString) -> Error {
        Error { kind, diagnostic: self.diagnostic(position, message), further: Vec::new() }
    }

    /// The parser's error, with whatever the later passes refuse in the rest of the module.
    fn all_refusals(&self, rejection: &ir::Rejection) -> Error {
        let of_parser = self.parse_error(rejection);
        let later = rejection.remainder.as_ref().and_then(|remainder| self.compile(remainder).err());
        let Some(later) = later.filter(|error| error.kind == ErrorKind::Unsupported) else { return of_parser };
        let mut all = vec![of_parser.diagnostic, later.diagnostic];
        all.extend(of_parser.further);
        all.extend(later.further);
        all.sort_by_key(|refusal| refusal.location.map_or((u32::MAX, 0), |place| (place.line, place.column)));
        let diagnostic = all.remove(0);
        Error { kind: ErrorKind::Unsupported, diagnostic, further: all }
    }

    pub(crate) fn parse_error(&self, rejection: &ir::Rejection) -> Error {
        let error = &rejection.error;
        let kind = match error.kind() {
            ir::ErrorKind::Syntax | ir::ErrorKind::Name | ir::ErrorKind::Type | ir::ErrorKind::Structure => {
                ErrorKind::Invalid
            }
            ir::ErrorKind::Limit => ErrorKind::Limit,
            ir::ErrorKind::Unsupported => ErrorKind::Unsupported,
        };
        let further = rejection.further.iter().map(|other| self.diagnostic(other.position(), other.message()));
        Error { further: further.collect(), ..self.error(kind, error.position(), error.message()) }
    }

    fn target_error(&self, module: &Module, error: &TargetError) -> Error {
        let from_options = match error {
            TargetError::NoProcessor | TargetError::Family { .. } => true,
            TargetError::Triple(_) | TargetError::UnknownArchitecture(_) => self.triple.is_some(),
            TargetError::OutsideTriple { .. } => self.triple.is_some() && self.processor.is_some(),
            TargetError::UnknownProcessor(_) | TargetError::TargetId { .. } | TargetError::RepeatedInTargetId(_) => {
                self.processor.is_some()
            }
            TargetError::Feature(feature) => self.features.contains(feature),
            TargetError::Version(_) => self.code_object_version.is_some(),
            TargetError::NotInVersion2 { .. } => self.processor.is_some() && self.code_object_version.is_some(),
            TargetError::MixedProcessors(..) | TargetError::MixedFeature(_) | TargetError::AgainstModuleFlag(_) => {
                false
            }
        };
        let kind = if from_options { ErrorKind::Options } else { ErrorKind::Unsupported };
        let is_about_triple = matches!(
            error,
            TargetError::Triple(_)
                | TargetError::UnknownArchitecture(_)
                | TargetError::Family { .. }
                | TargetError::OutsideTriple { .. }
        );
        let position =
            if is_about_triple && self.triple.is_none() { module.triple_position } else { Position::default() };
        self.error(kind, position, error)
    }

    fn codegen_error(&self, error: codegen::Error) -> Error {
        let kind = match error.kind {
            codegen::ErrorKind::Unsupported => ErrorKind::Unsupported,
            codegen::ErrorKind::Limit => ErrorKind::Limit,
            codegen::ErrorKind::Options => ErrorKind::Options,
            codegen::ErrorKind::Policy => ErrorKind::Policy,
            codegen::ErrorKind::Internal => ErrorKind::Internal,
        };
        let further = error.further.into_iter().map(|other| self.diagnostic(other.position, other.message));
        Error { further: further.collect(), ..self.error(kind, error.position, error.message) }
    }

    fn write_error(&self, module: &Module, error: &WriteError) -> Error {
        let (kind, name) = match error {
            WriteError::Encode { function, .. } => (ErrorKind::Internal, function),
            WriteError::Symbol { name, .. } => (ErrorKind::Unsupported, name),
        };
        let globals = module.globals.values().map(|global| (&global.name, global.position));
        let mut symbols = globals.chain(module.functions.values().map(|function| (&function.name, function.position)));
        self.error(
            kind,
            symbols.find(|(known, _)| *known == name).map(|(_, position)| position).unwrap_or_default(),
            error,
        )
    }
}

/// Each entry of the program, with the function that it was made from.
fn compiled_entries<'m, 'p>(
    module: &'m Module,
    program: &'p Program,
) -> impl Iterator<Item = (&'m ir::Function, &'p Entry)> {
    codegen::live_entries(module).into_iter().map(|id| &module.functions[id]).zip(&program.entries)
}

/// Why no code came out, unless the module is there for its variables.
fn lack_of_code(module: &Module) -> Option<&'static str> {
    if module.entry_points().next().is_some() {
        None
    } else if module.functions.values().any(|function| !function.is_declaration()) {
        Some("the module has no kernel or shader, and other functions are compiled only into those")
    } else {
        module.globals.is_empty().then_some("the module defines nothing")
    }
}

fn timed<T>(pass: &'static str, work: impl FnOnce() -> T) -> (T, PassTime) {
    let start = Instant::now();
    let result = work();
    (result, PassTime { pass, time: start.elapsed() })
}
