//! From a module to bytes: settles the target, runs the code generator and writes the result.

use wavelift_abi::{Mode, Target, TargetRequest, Warning};
use wavelift_codegen::{self as codegen, Document, Pass};
use wavelift_ir::{self as ir, Module, Position};
use wavelift_isa_defs::PROCESSORS;
use wavelift_object::Program;

use crate::assemble::{assemble, write_with_module_assembly};
use crate::compilation::timed;
use crate::plan::PARSE;
use crate::report;
use crate::{Abi, Compilation, Diagnostic, Dump, Error, ErrorKind, Format, Kernel, Options, PassTime, disagreement};

/// The step after the last pass of the code generator.
pub(crate) const WRITE: &str = "write";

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
