//! Why a module could not be compiled.

use wavelift_ir::Position;

use crate::Limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// Valid IR that this compiler or this target cannot take.
    Unsupported,
    /// The code needs more of something than there is.
    Limit,
    /// No code could meet the options on this target.
    Options,
    /// A custom allocation policy gave a wrong answer.
    Policy,
    /// A fault of the compiler.
    Internal,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    /// The instruction, function or variable at fault.
    pub position: Position,
    pub message: String,
    /// If the user's limits left too few registers, the next ones to try.
    pub(crate) eased_limits: Option<Limits>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, position: Position, message: String) -> Self {
        Self { kind, position, message, eased_limits: None }
    }

    /// `what` is a noun phrase.
    pub(crate) fn unsupported(position: Position, what: impl std::fmt::Display) -> Self {
        Self::new(ErrorKind::Unsupported, position, format!("unsupported: {what}"))
    }

    pub(crate) fn limit(position: Position, message: String) -> Self {
        Self::new(ErrorKind::Limit, position, message)
    }

    pub(crate) fn internal(position: Position, fault: impl std::fmt::Display) -> Self {
        Self::new(ErrorKind::Internal, position, format!("internal compiler error: {fault}"))
    }

    pub(crate) fn of_abi(position: Position, error: wavelift_abi::Error) -> Self {
        let is_limit = matches!(error, wavelift_abi::Error::Limit { .. });
        Self::new(if is_limit { ErrorKind::Limit } else { ErrorKind::Unsupported }, position, error.to_string())
    }
}
