//! Compiling inside another program: flags come as words, and errors go back as values, without colour.

use std::any::Any;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::slice;

use annotate_snippets::{Level, Renderer};
use clap::Parser;
use wavelift::{Compilation, Diagnostic, ErrorKind, Location, Options, Source};

use crate::{AllocationFlags, CodeFlags, Emit, annotated};

/// An error or a warning.
#[derive(Debug)]
pub struct Message {
    pub location: Option<Location>,
    pub cause: String,
    /// As the command shows it, without the last line break.
    pub rendered: String,
}

impl Message {
    /// An error that is not about the source.
    pub fn error(cause: impl Display) -> Self {
        Self { location: None, cause: cause.to_string(), rendered: format!("error: {cause}") }
    }

    fn new(level: Level, diagnostic: &Diagnostic, source: &Source) -> Self {
        let rendered = annotated(&Renderer::plain(), level, diagnostic, slice::from_ref(source));
        Self { location: diagnostic.location, cause: diagnostic.message.clone(), rendered }
    }
}

/// Why nothing was compiled.
#[derive(Debug)]
pub struct Refusal {
    pub kind: ErrorKind,
    /// At least one.
    pub errors: Vec<Message>,
}

impl Refusal {
    /// One that is not about the source.
    pub fn new(kind: ErrorKind, cause: impl Display) -> Self {
        Self { kind, errors: vec![Message::error(cause)] }
    }
}

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true, args_override_self = true)]
struct Flags {
    #[arg(long, value_name = "KIND", default_value = "hsaco")]
    emit: Emit,
    #[command(flatten)]
    code: CodeFlags,
    #[command(flatten)]
    allocation: AllocationFlags,
}

/// The options that words such as `--mcpu=gfx900` stand for.
pub fn options(words: &[impl AsRef<str>]) -> Result<Options, Refusal> {
    let flags = Flags::try_parse_from(words.iter().map(AsRef::as_ref)).map_err(|error| {
        // The later paragraphs are about a command line's usage.
        let text = error.to_string();
        let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        Refusal::new(ErrorKind::Options, cause.trim_end())
    })?;
    let mut options = Options::default();
    options.format = flags.emit.into();
    flags.code.apply(&mut options);
    flags.allocation.apply(&mut options);
    Ok(options)
}

/// Compiles one source, and renders the warnings.
pub fn compile(source: &Source, options: &Options) -> Result<(Compilation, Vec<Message>), Refusal> {
    match wavelift::compile_linked(slice::from_ref(source), options) {
        Ok(compilation) => {
            let warnings = compilation.warnings.iter().map(|each| Message::new(Level::WARNING, each, source)).collect();
            Ok((compilation, warnings))
        }
        Err(error) if error.kind == ErrorKind::Options => Err(Refusal::new(error.kind, error.diagnostic.message)),
        Err(error) => {
            let all = [&error.diagnostic].into_iter().chain(&error.further);
            let errors = all.map(|each| Message::new(Level::ERROR, each, source)).collect();
            Err(Refusal { kind: error.kind, errors })
        }
    }
}

/// Turns a panic into an internal error. wavelift has no global state that the panic could have left broken.
pub fn contain<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        Err(Refusal::new(ErrorKind::Internal, format!("wavelift panicked, which is a bug: {}", cause(&*payload))))
    })
}

fn cause(payload: &dyn Any) -> &str {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no cause was given")
}

#[cfg(not(panic = "unwind"))]
compile_error!("a panic must unwind, or it would end the program that wavelift runs in");

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use wavelift::policy::{Policy, Problem};

    use super::*;

    struct Broken;

    impl Policy for Broken {
        fn assign(&self, problem: &Problem) -> Vec<u32> {
            panic!("lost {} webs", problem.webs().len().min(1));
        }
    }

    #[test]
    fn a_panic_on_any_thread_becomes_an_internal_error() {
        let kernel = |name| format!("define amdgpu_kernel void @{name}(ptr %p) {{ store i8 7, ptr %p  ret void }}\n");
        let source = Source::new("k.ll", kernel("a") + &kernel("b"));
        for threads in ["--threads=1", "--threads=2"] {
            let mut options = options(&["--mcpu=gfx900", threads]).unwrap();
            options.custom_policy = Some(Arc::new(Broken));
            let refusal = contain(|| compile(&source, &options)).unwrap_err();
            assert_eq!(refusal.kind, ErrorKind::Internal);
            assert_eq!(refusal.errors[0].rendered, "error: wavelift panicked, which is a bug: lost 1 webs");
        }
    }

    #[test]
    fn a_wrong_flag_is_named_without_a_usage() {
        for (word, cause) in [
            ("--help", "unexpected argument '--help' found"),
            ("--emit=exe", "invalid value 'exe' for '--emit <KIND>'\n  [possible values: asm, obj, hsaco]"),
        ] {
            let refusal = options(&[word]).unwrap_err();
            assert_eq!((refusal.kind, refusal.errors[0].cause.as_str()), (ErrorKind::Options, cause));
        }
    }
}
