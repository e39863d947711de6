//! From several sources to one module, and from that module's lines back to the sources.
//!
//! Every diagnostic about a linked module passes through [`relocate`] once, as it leaves the crate.

use wavelift_codegen::Document;
use wavelift_ir::{self as ir, Files, Position};

use crate::compilation::timed;
use crate::plan::PARSE;
use crate::{Compilation, Diagnostic, Error, ErrorKind, Options, Source, compile};

/// Links LLVM IR modules as `llvm-link` does, and compiles the kernels and shaders of all of them.
///
/// Only the functions and variables that those reach are parsed and checked, so a large library costs little. One source
/// alone is compiled exactly as by [`compile`](compile()). [`Options::file_name`] is not used.
///
/// ```
/// use wavelift::Source;
///
/// let library = Source::new("math.ll", "define float @square(float %x) { %y = fmul float %x, %x  ret float %y }");
/// let kernel = Source::new(
///     "kernel.ll",
///     "declare float @square(float)
///      define amdgpu_kernel void @k(ptr addrspace(1) %out, float %x) {
///        %y = call float @square(float %x)
///        store float %y, ptr addrspace(1) %out
///        ret void
///      }",
/// );
/// let mut options = wavelift::Options::default();
/// options.processor = Some("gfx900".to_owned());
/// let compilation = wavelift::compile_linked(&[kernel, library.clone()], &options)?;
/// assert_eq!(compilation.kernels[0].name, "k");
/// # Ok::<(), wavelift::Error>(())
/// ```
pub fn compile_linked(sources: &[Source], options: &Options) -> Result<Compilation, Error> {
    if let [only] = sources {
        return compile(only.text(), &Options { file_name: Some(only.name().to_owned()), ..options.clone() });
    }
    let (module, parse_time) = timed(PARSE, || link(sources, &[], |rejection| options.all_refusals(rejection)));
    let mut compilation = compile_module(&module?, options)?;
    compilation.pass_times.insert(0, parse_time);
    Ok(compilation)
}

/// `explain` makes the error for what the parser rejects.
pub(crate) fn link(
    sources: &[Source],
    keep: &[&str],
    explain: impl FnOnce(&ir::Rejection) -> Error,
) -> Result<ir::Module, Error> {
    let inputs = sources.iter().map(|source| source.scanned().map_err(|error| scan_error(source, error)));
    let (outcome, files) = ir::link(&inputs.collect::<Result<Vec<_>, _>>()?, keep);
    outcome.map_err(|rejection| relocate_error(explain(&rejection), &files))
}

/// Compiles a module that may have been linked.
pub(crate) fn compile_module(module: &ir::Module, options: &Options) -> Result<Compilation, Error> {
    let mut compilation = options.compile(module, None).map_err(|error| relocate_error(error, &module.files))?;
    compilation.warnings.iter_mut().for_each(|warning| relocate(warning, &module.files));
    Ok(compilation)
}

fn scan_error(source: &Source, error: ir::Error) -> Error {
    let options = Options { file_name: Some(source.name().to_owned()), ..Options::default() };
    if ir::decode(source.text()).is_ok_and(|text| !matches!(Document::read(text), Ok(None))) {
        return options.error(ErrorKind::Unsupported, Position::default(), "low IR and machine IR cannot be linked");
    }
    if ir::decode(source.text()).is_ok_and(wavelift_asm::looks_like_assembly) {
        let message = "assembly cannot be linked here; make an object of it, and use a linker";
        return options.error(ErrorKind::Unsupported, Position::default(), message);
    }
    options.parse_error(&Box::from(error))
}

fn relocate_error(mut error: Error, files: &Files) -> Error {
    relocate(&mut error.diagnostic, files);
    error.further.iter_mut().for_each(|other| relocate(other, files));
    error
}

/// What has no line is said of the first file.
fn relocate(diagnostic: &mut Diagnostic, files: &Files) {
    let (index, line) = files.locate(diagnostic.location.map_or(0, |location| location.line));
    let Some(file) = files.all().get(index) else { return };
    diagnostic.file = Some(file.name.clone());
    if let Some(location) = &mut diagnostic.location {
        location.line = line;
    }
}
