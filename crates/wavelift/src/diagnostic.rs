//! Errors and warnings.

use std::fmt;

/// A place in the source text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
}

/// A message about the source. It displays as `file:line:column: message`, without the parts that are unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// [`Options::file_name`](crate::Options::file_name), or the name of a linked [`Source`](crate::Source).
    pub file: Option<String>,
    /// Absent where the cause has no one place.
    pub location: Option<Location>,
    /// The cause.
    pub message: String,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.file, self.location) {
            (Some(file), Some(Location { line, column })) => write!(f, "{file}:{line}:{column}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(Location { line, column })) => write!(f, "{line}:{column}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.message)
    }
}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An option has a value that no source could be compiled with, or a necessary one is missing.
    Options,
    /// The source is not valid IR or assembly.
    Invalid,
    /// The source is valid, but uses something that wavelift or the target does not have.
    Unsupported,
    /// The source, or the code made from it, is too large for wavelift or for the hardware.
    Limit,
    /// A custom [`Policy`](crate::policy::Policy) gave a wrong answer.
    Policy,
    /// A fault in wavelift, which one of its own checks caught.
    Internal,
}

/// Why nothing was compiled. It displays as its diagnostic does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The broad cause.
    pub kind: ErrorKind,
    /// The place and the exact cause.
    pub diagnostic: Diagnostic,
    /// For [`ErrorKind::Unsupported`], what else the source has that is unsupported: each kind once, in its order.
    pub further: Vec<Diagnostic>,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.diagnostic.fmt(f)
    }
}

impl std::error::Error for Error {}
