//! Why a module could not be compiled.

use wavelift_ir::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// Valid IR that this compiler or this target cannot take.
    Unsupported,
    /// The code needs more of something than there is.
    Limit,
    /// A fault of the compiler.
    Internal,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    /// The instruction, function or variable at fault.
    pub position: Position,
    pub message: String,
}

impl Error {
    /// `what` is a noun phrase.
    pub(crate) fn unsupported(position: Position, what: impl std::fmt::Display) -> Self {
        Self { kind: ErrorKind::Unsupported, position, message: format!("unsupported: {what}") }
    }

    pub(crate) fn limit(position: Position, message: String) -> Self {
        Self { kind: ErrorKind::Limit, position, message }
    }

    pub(crate) fn internal(position: Position, fault: impl std::fmt::Display) -> Self {
        Self { kind: ErrorKind::Internal, position, message: format!("internal compiler error: {fault}") }
    }

    pub(crate) fn of_abi(position: Position, error: wavelift_abi::Error) -> Self {
        let is_limit = matches!(error, wavelift_abi::Error::Limit { .. });
        Self {
            kind: if is_limit { ErrorKind::Limit } else { ErrorKind::Unsupported },
            position,
            message: error.to_string(),
        }
    }
}
