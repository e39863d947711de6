//! How a builder refuses a call.

use std::fmt;

use wavelift_ir as ir;

/// The broad cause of a [`BuildError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BuildErrorKind {
    /// An operand or a result has the wrong type, or the operation cannot have this ordering or alignment.
    Type,
    /// A value or a block belongs to another function.
    Foreign,
    /// A name is unknown, taken or reserved.
    Name,
    /// A block is not ended or is ended twice, a branch does not suit its target, a value is used where it may not
    /// have been defined, or the function cannot be given a work-group size.
    Structure,
    /// A width, a length or a size is zero or too large.
    Limit,
}

/// Why a [`Builder`](super::Builder) refused a call. It displays as its message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuildError {
    /// The broad cause.
    pub kind: BuildErrorKind,
    /// The exact cause.
    pub message: String,
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for BuildError {}

impl BuildErrorKind {
    pub(super) fn error(self, message: impl Into<String>) -> BuildError {
        BuildError { kind: self, message: message.into() }
    }
}

/// Not a `From`, which would make the IR's type public.
pub(super) fn from_ir_error(error: ir::Error) -> BuildError {
    let kind = match error.kind() {
        ir::ErrorKind::Type | ir::ErrorKind::Syntax | ir::ErrorKind::Unsupported => BuildErrorKind::Type,
        ir::ErrorKind::Name => BuildErrorKind::Name,
        ir::ErrorKind::Structure => BuildErrorKind::Structure,
        ir::ErrorKind::Limit => BuildErrorKind::Limit,
    };
    kind.error(error.message())
}
