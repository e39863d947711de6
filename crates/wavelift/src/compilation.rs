//! The result of a compile or an assembly: its bytes, and what is said about them.

use std::time::{Duration, Instant};

use wavelift_ir as ir;

use crate::report::Report;
use crate::{Diagnostic, Kernel};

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
    /// What [`Options::dump_after`](crate::Options::dump_after) asked for.
    pub dumps: Vec<Dump>,
    /// If [`Options::report`](crate::Options::report) is set, one for each kernel and shader, in the order of the
    /// module.
    pub reports: Vec<Report>,
    /// Each pass in order, from parsing, where there was text, to writing.
    pub pass_times: Vec<PassTime>,
    pub(crate) files: ir::Files,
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

pub(crate) fn timed<T>(pass: &'static str, work: impl FnOnce() -> T) -> (T, PassTime) {
    let start = Instant::now();
    let result = work();
    (result, PassTime { pass, time: start.elapsed() })
}
