//! Places in the text, the reasons for refusing it, and warnings about it.

use std::fmt;

/// A place in the text. Both numbers count from 1; the default, line 0, marks IR that was built rather than parsed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: u32,
    /// In characters.
    pub column: u32,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// Something in the text that was skipped although it may change the meaning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub position: Position,
    pub message: String,
}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Syntax,
    /// A name that is undefined, or defined twice.
    Name,
    Type,
    /// A use that its definition does not dominate, or malformed control flow.
    Structure,
    /// One of the [`limits`](crate::limits) is exceeded.
    Limit,
    /// Valid LLVM input that this IR cannot hold.
    Unsupported,
}

/// Why a module was refused. Displays as `line:column: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    position: Position,
    message: String,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, position: Position, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, position, message: message.into() }))
    }

    /// Places the error in a symbol. Built IR has no positions, so there the message names the symbol instead.
    #[cold]
    pub(crate) fn at(mut self, position: Position, symbol: &str) -> Self {
        self.0.position = position;
        if position.line == 0 {
            self.0.message.insert_str(0, &format!("in `@{symbol}`: "));
        }
        self
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub fn position(&self) -> Position {
        self.0.position
    }

    /// The cause, without the position.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.position().line > 0 {
            write!(f, "{}: ", self.position())?;
        }
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}
