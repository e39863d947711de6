//! From a module to bytes.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use wavelift_abi::{Mode, Os, Target, TargetError, TargetRequest, Warning};
use wavelift_codegen::{self as codegen, Document, Pass};
use wavelift_ir::{self as ir, Module, Position};
use wavelift_isa_defs::PROCESSORS;
use wavelift_object::{Entry, Program, WriteError};

use crate::assemble::{assemble, write_with_module_assembly};
use crate::plan::PARSE;
use crate::report::{self, Report};
use crate::{Abi, Diagnostic, Error, ErrorKind, Format, Kernel, Location, Options, disagreement};

/// The step after the last pass of the code generator.
pub(crate) const WRITE: &str = "write";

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
    files: ir::Files,
}

impl Compilation {
    pub(crate) fn empty(files: ir::Files) -> Self {
        Compilation {
            bytes: Vec::new(),
            kernels: Vec::new(),
            warnings: Vec::new(),
            dumps: Vec::new(),
            reports: Vec::new(),
            pass_times: Vec::new(),
            files,
        }
    }

    /// Places a line of a [`Report`], which counts through all the linked sources in their order.
    pub fn locate(&self, line: u32) -> SourceLine {
        let (source, line) = self.files.locate(line);
        SourceLine { source, line }
    }
}

/// A line of one of the sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceLine {
    /// An index into the sources that were linked, or 0 if there was one text.
    pub source: usize,
    /// From 1, in that source.
    pub line: u32,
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

/// Compiles the text of an LLVM IR module, or the low IR or machine IR that [`Options::stop_after`] gives.
/// A text that starts as assembly does is [assembled](crate::assemble()).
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
    let source = source.as_ref();
    let text = ir::decode(source).ok();
    if text.is_some_and(wavelift_asm::looks_like_assembly) {
        return assemble(source, options);
    }
    let document = text.map(Document::read).transpose();
    let document = document.map_err(|error| options.codegen_error(error))?.flatten();
    let module_text = document.as_ref().map_or(source, |document| document.module_text.as_bytes());
    let (module, parse_time) = timed(PARSE, || ir::parse_listing_refusals(module_text));
    let module = module.map_err(|rejection| options.all_refusals(&rejection))?;
    let mut compilation = options.compile(&module, document.as_ref())?;
    compilation.pass_times.insert(0, parse_time);
    Ok(compilation)
}

/// The names that [`Options::processor`] accepts: each `gfx` name, followed by its aliases.
pub fn processors() -> impl Iterator<Item = &'static str> {
    PROCESSORS.iter().flat_map(|processor| [processor.name].into_iter().chain(processor.aliases.iter().copied()))
}

impl Options {
    /// `document` is the file that has the code, if the module came out of one.
    pub(crate) fn compile(&self, module: &Module, document: Option<&Document>) -> Result<Compilation, Error> {
        let wrong_options = |message| self.error(ErrorKind::Options, Position::default(), message);
        let plan = self.plan(document).map_err(wrong_options)?;
        let mut codegen_options = self.for_codegen().map_err(wrong_options)?;
        // What the module only declares, its assembly may define.
        codegen_options.allows_undefined |= !module.assembly.is_empty();
        let mut compilation = Compilation::empty(module.files.clone());
        if self.dump_after.iter().any(|pass| pass == PARSE) {
            compilation.dumps.push(Dump { pass: PARSE, text: module.to_string() });
        }
        if let Some(document) = document {
            document.check_start(plan.start_after).map_err(|error| self.codegen_error(error))?;
        } else if self.stops_after_parsing() {
            return Ok(Compilation { bytes: module.to_string().into_bytes(), ..compilation });
        }

        let (target, target_warnings) = match document {
            Some(document) => self.target_of_document(module, document)?,
            None => {
                Target::resolve(module, &self.target_request()).map_err(|error| self.target_error(module, &error))?
            }
        };
        let overruled = self.check_agreement(module, &target)?;
        let input = codegen::Input { module, target: &target, document, plan: &plan };
        let output = codegen::compile(input, &codegen_options).map_err(|error| self.codegen_error(error))?;
        let (bytes, write_time) = timed(WRITE, || match plan.stop_after {
            Some(pass) => {
                let request = document.map_or_else(|| self.target_request(), Document::target_request);
                Ok(file_text(module, &target, request, pass, &output.texts).into_bytes())
            }
            None => self.write(module, &output.program),
        });
        compilation.bytes = bytes?;
        compilation.warnings = overruled;
        compilation.warnings.extend(self.warnings(module, &target_warnings, &output));
        compilation.kernels = output.program.entries.iter().filter_map(Kernel::of).collect();
        compilation.reports = report::reports(&output, self.dynamic_lds);
        compilation.dumps.extend(output.dumps.into_iter().map(|(pass, text)| Dump { pass: pass.name(), text }));
        let pass_times = Pass::all().zip(output.times).map(|(pass, time)| PassTime { pass: pass.name(), time });
        compilation.pass_times = pass_times.chain([write_time]).collect();
        Ok(compilation)
    }

    fn write(&self, module: &Module, program: &Program) -> Result<Vec<u8>, Error> {
        let written = match self.format {
            _ if !module.assembly.is_empty() => {
                let text = program.assembly().map_err(|error| self.write_error(module, &error))?;
                return write_with_module_assembly(module, &program.target, &text, self);
            }
            Format::Assembly => program.assembly().map(String::into_bytes),
            Format::Object => program.relocatable(),
            Format::CodeObject => program.loadable(),
        };
        written.map_err(|error| self.write_error(module, &error))
    }

    /// The code in a file is for one target, so options may repeat that but not change it.
    fn target_of_document(&self, module: &Module, document: &Document) -> Result<(Target, Vec<Warning>), Error> {
        let stated = document.target_request();
        let (target, warnings) = Target::resolve(module, &stated)
            .map_err(|error| self.error(ErrorKind::Invalid, document.target_position, error))?;
        let own = self.target_request();
        let combined = TargetRequest {
            processor: own.processor.or(stated.processor),
            triple: own.triple.or(stated.triple),
            features: &format!("{},{}", stated.features, own.features),
            code_object_version: own.code_object_version.or(stated.code_object_version),
            mode: if own.mode == Mode::default() { stated.mode } else { own.mode },
        };
        let (asked, _) = Target::resolve(module, &combined).map_err(|error| self.target_error(module, &error))?;
        if asked != target {
            let message = "the options ask for another target than the one that this code is for";
            return Err(self.error(ErrorKind::Options, document.target_position, message));
        }
        Ok((target, warnings))
    }

    /// Linked files must be for one target. An option replaces what all of them say, and leaves only a warning.
    fn check_agreement(&self, module: &Module, target: &Target) -> Result<Vec<Diagnostic>, Error> {
        let mut warnings = Vec::new();
        let of_triples = (disagreement::of_triples(module, target), &self.triple);
        let of_processors = (disagreement::of_processors(module), &self.processor);
        for (found, option) in [of_triples, of_processors] {
            let Some((position, message)) = found else { continue };
            let Some(option) = option else { return Err(self.error(ErrorKind::Invalid, position, message)) };
            warnings.push(self.diagnostic(position, format!("{message}; both are compiled for {option}")));
        }
        Ok(warnings)
    }

    fn warnings(&self, module: &Module, target_warnings: &[Warning], output: &codegen::Output) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        warnings.extend(target_warnings.iter().map(|warning| self.diagnostic(Position::default(), warning)));
        warnings.extend(module.warnings.iter().map(|warning| self.diagnostic(warning.position, &warning.message)));
        warnings.extend(self.ignored_attributes(module));
        warnings.extend(output.warnings.iter().map(|(position, warning)| self.diagnostic(*position, warning)));
        warnings.extend(lack_of_code(module).map(|message| self.diagnostic(Position::default(), message)));
        warnings.extend(self.dead_entries(module));
        warnings.extend(self.undescribed_entries(module, &output.program));
        warnings.extend(self.unlaunchable_entries(module, &output.program));
        warnings
    }

    pub(crate) fn target_request(&self) -> TargetRequest<'_> {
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

    fn for_codegen(&self) -> Result<codegen::Options, String> {
        Ok(codegen::Options {
            verify: self.verify,
            threads: self.threads,
            strategy: self.strategy()?,
            limits: self.limits(),
            schedule: self.schedule.for_codegen(),
            fp_contract: self.fp_contract.for_codegen(),
            level: self.opt_level.for_codegen(),
            inline: self.inline.for_codegen(),
            allows_undefined: self.format != Format::CodeObject,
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
            let items = group.required_size?.into_iter().fold(1, u32::saturating_mul);
            let most = *group.flat_size.end();
            let message = || {
                format!(
                    "'{}' cannot be launched: it requires groups of {items} work-items, and allows at most {most}",
                    function.name
                )
            };
            (items > most).then(|| self.diagnostic(function.position, message()))
        })
    }

    pub(crate) fn diagnostic(&self, Position { line, column }: Position, message: impl ToString) -> Diagnostic {
        let location = (line > 0).then_some(Location { line, column });
        Diagnostic { file: self.file_name.clone(), location, message: message.to_string() }
    }

    pub(crate) fn error(&self, kind: ErrorKind, position: Position, message: impl ToString) -> Error {
        Error { kind, diagnostic: self.diagnostic(position, message), further: Vec::new() }
    }

    /// The parser's error, with whatever the later passes refuse in the rest of the module.
    pub(crate) fn all_refusals(&self, rejection: &ir::Rejection) -> Error {
        let of_parser = self.parse_error(rejection);
        let later = rejection.remainder.as_ref().and_then(|remainder| self.compile(remainder, None).err());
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
            TargetError::NotInVersion2 { .. } | TargetError::GenericNeedsVersion6(_) => {
                self.processor.is_some() && self.code_object_version.is_some()
            }
            TargetError::MixedProcessors(..) | TargetError::MixedFeature(_) | TargetError::AgainstModuleFlag(_) => {
                false
            }
        };
        if let TargetError::MixedProcessors(..) = error
            && let Some((position, message)) = disagreement::of_processors(module)
        {
            return self.error(ErrorKind::Invalid, position, message);
        }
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
            codegen::ErrorKind::Invalid => ErrorKind::Invalid,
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

/// The file that holds these functions, which have been through `pass`.
fn file_text(module: &Module, target: &Target, request: TargetRequest, pass: Pass, functions: &[String]) -> String {
    let request = TargetRequest { processor: request.processor.or(Some(target.processor.name)), ..request };
    let mut text = codegen::display_header(module, &request, pass).to_string();
    for function in functions {
        text += "\n";
        text += function;
    }
    text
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
    let defined = || module.functions.values().filter(|function| !function.is_declaration());
    let exports_code = defined().any(|function| !function.linkage.is_local())
        || defined().next().is_some() && module.globals.values().any(|variable| !variable.linkage.is_local());
    if module.entry_points().next().is_some() || exports_code {
        None
    } else if defined().next().is_some() || module.files.is_linked() && module.globals.is_empty() {
        Some("the module has no kernel or shader, and no function that another can call")
    } else {
        module.globals.is_empty().then_some("the module defines nothing")
    }
}

pub(crate) fn timed<T>(pass: &'static str, work: impl FnOnce() -> T) -> (T, PassTime) {
    let start = Instant::now();
    let result = work();
    (result, PassTime { pass, time: start.elapsed() })
}
