//! From assembly to bytes.

use wavelift_abi::Target;
use wavelift_asm as asm;
use wavelift_ir::{self as ir, Position};
use wavelift_object::CodeObject;

use crate::compilation::timed;
use crate::compile::WRITE;
use crate::plan::PARSE;
use crate::{Compilation, Error, ErrorKind, Format, Kernel, Options};

/// Assembles text in the syntax of LLVM's assembler, such as [`Format::Assembly`] and llc give.
///
/// The target is what the text's `.amdgcn_target` says. The options fill in what it leaves out, and must agree with the
/// rest. Those that steer code generation have no effect, and those that ask for a pass's result are refused. For
/// [`Format::Assembly`], the result is the text with its macros expanded and its expressions evaluated.
/// [`Compilation::kernels`] has the kernels that the metadata describes.
///
/// ```
/// let mut options = wavelift::Options::default();
/// options.processor = Some("gfx900".to_owned());
/// let compilation = wavelift::assemble(".rept 2\n s_nop 1 + 2\n.endr", &options)?;
/// assert!(compilation.bytes.starts_with(b"\x7fELF"));
///
/// let error = wavelift::assemble("s_mov_b32 s0, v0", &options).unwrap_err();
/// assert_eq!(error.to_string(), "1:15: the instruction cannot take this operand here");
/// # Ok::<(), wavelift::Error>(())
/// ```
pub fn assemble(source: impl AsRef<[u8]>, options: &Options) -> Result<Compilation, Error> {
    let pass_names = [&options.start_after, &options.stop_after, &options.run_pass];
    if pass_names.iter().any(|name| name.is_some()) || !options.dump_after.is_empty() || options.report {
        let message = "the source is assembly, so it goes through no pass and has no allocation to report";
        return Err(options.error(ErrorKind::Options, Position::default(), message));
    }
    let text = ir::decode(source.as_ref()).map_err(|error| options.parse_error(&Box::from(error)))?;
    let (assembled, parse_time) = timed(PARSE, || asm::assemble(text, &options.target_request()));
    let assembled = assembled.map_err(|error| convert(error, options))?;

    let mut compilation = Compilation::empty(ir::Files::default());
    let warnings = assembled.warnings.iter();
    compilation.warnings =
        warnings.map(|warning| options.diagnostic(place(warning.position), &warning.message)).collect();
    let (bytes, write_time) = timed(WRITE, || match options.format {
        Format::CodeObject => assembled.loadable(),
        Format::Assembly | Format::Object => Ok(assembled.relocatable()),
    });
    let bytes = bytes.map_err(|error| convert(error, options))?;
    // A text can put any bytes where a descriptor or a note belongs.
    let unreadable = |error| {
        options.error(ErrorKind::Invalid, Position::default(), format!("what it assembles to cannot be read: {error}"))
    };
    let object = CodeObject::parse(&bytes).map_err(unreadable)?;
    compilation.kernels = object.entries.iter().filter_map(|entry| Kernel::described(entry, &object.target)).collect();
    compilation.pass_times = vec![parse_time, write_time];
    let text = (options.format == Format::Assembly).then(|| asm::disassemble(&object).to_string());
    compilation.bytes = text.map_or(bytes, String::into_bytes);
    Ok(compilation)
}

/// Assembles a module's own assembly along with the text of its compiled code, which is how the two are linked.
pub(crate) fn write_with_module_assembly(
    module: &ir::Module,
    target: &Target,
    compiled: &str,
    options: &Options,
) -> Result<Vec<u8>, Error> {
    let text = module.assembly_text() + compiled;
    let in_module = |error: asm::Error| {
        let ir::Position { line, column } = module.assembly_position(error.position.line);
        let message = format!("with `module asm`, {}", error.quoting(&text));
        convert(asm::Error { position: asm::Position { line, column, call: None }, message, ..error }, options)
    };
    let assembled = asm::assemble_for(&text, target).map_err(in_module)?;
    match options.format {
        Format::Assembly => Ok(text.into_bytes()),
        Format::Object => Ok(assembled.relocatable()),
        Format::CodeObject => assembled.loadable().map_err(in_module),
    }
}

fn place(asm::Position { line, column, .. }: asm::Position) -> Position {
    Position { line, column }
}

fn convert(error: asm::Error, options: &Options) -> Error {
    let kind = match error.kind {
        asm::ErrorKind::Invalid => ErrorKind::Invalid,
        asm::ErrorKind::Unsupported => ErrorKind::Unsupported,
        asm::ErrorKind::Limit => ErrorKind::Limit,
        asm::ErrorKind::Options => ErrorKind::Options,
    };
    options.error(kind, place(error.position), error.message)
}
