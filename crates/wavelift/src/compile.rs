//! From text to bytes.

use std::time::Duration;

use crate::{Diagnostic, Error, ErrorKind, Options};

/// What a successful compilation gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compilation {
    /// The output, in the [`Format`](crate::Format) that was asked for. Assembly is UTF-8.
    pub bytes: Vec<u8>,
    /// What was ignored or could not be met.
    pub warnings: Vec<Diagnostic>,
    /// What [`Options::dump_after`] asked for.
    pub dumps: Vec<Dump>,
    /// Each pass in order, from parsing to writing.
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
pub fn compile(_source: impl AsRef<[u8]>, options: &Options) -> Result<Compilation, Error> {
    let message = "the parser and the code generator are not connected yet".to_owned();
    let diagnostic = Diagnostic { file: options.file_name.clone(), location: None, message };
    Err(Error { kind: ErrorKind::Internal, diagnostic })
}
