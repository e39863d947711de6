//! Why a module could not be compiled.

use wavelift_ir::Position;
use wavelift_translate as translate;

use crate::limits::Limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The text of low IR or machine IR is malformed, or breaks an invariant.
    Invalid,
    /// Valid IR that this compiler or this target cannot take.
    Unsupported,
    /// The code needs more of something than there is.
    Limit,
    /// No code could meet the options on this target.
    Options,
    /// A custom allocation policy, spiller or splitter gave a wrong answer.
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
    /// What else is unsupported, each kind once, in the order of the source.
    pub further: Vec<Error>,
    /// If the user's limits left too few registers, the next ones to try.
    pub(crate) eased_limits: Option<Limits>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, position: Position, message: String) -> Self {
        Self { kind, position, message, further: Vec::new(), eased_limits: None }
    }

    pub(crate) fn limit(position: Position, message: String) -> Self {
        Self::new(ErrorKind::Limit, position, message)
    }

    pub(crate) fn internal(position: Position, fault: impl std::fmt::Display) -> Self {
        Self::new(ErrorKind::Internal, position, format!("internal compiler error: {fault}"))
    }

    pub(crate) fn of_abi(position: Position, error: wavelift_abi::Error) -> Self {
        translate::Error::of_abi(position, error).into()
    }

    /// Each thing that this error calls unsupported.
    pub(crate) fn refusals(&self) -> impl Iterator<Item = translate::Error> {
        let all = std::iter::once(self).chain(&self.further).filter(|error| error.kind == ErrorKind::Unsupported);
        all.map(|error| translate::Error::new(translate::ErrorKind::Unsupported, error.position, error.message.clone()))
    }
}

impl From<translate::Error> for Error {
    fn from(error: translate::Error) -> Self {
        let kind = match error.kind {
            translate::ErrorKind::Unsupported => ErrorKind::Unsupported,
            translate::ErrorKind::Limit => ErrorKind::Limit,
        };
        let further = error.further.into_iter().map(Self::from).collect();
        Self { further, ..Self::new(kind, error.position, error.message) }
    }
}

impl From<wavelift_text::Error> for Error {
    fn from(error: wavelift_text::Error) -> Self {
        Self::new(ErrorKind::Invalid, Position { line: error.line, column: error.column }, error.message)
    }
}
