//! Errors and warnings, with their places.

use std::fmt;

/// A place in the text. The default stands for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// From 1. In a macro, it is a line of the definition.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// In a macro, the line of the outermost call.
    pub call: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Invalid,
    /// Another assembler, or another processor, may take it.
    Unsupported,
    Limit,
    /// The target that was asked for is missing or wrong.
    Options,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}:{}: {message}", position.line, position.column)]
pub struct Error {
    pub kind: ErrorKind,
    pub position: Position,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub position: Position,
    pub message: String,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The message with the line of the text that it is about, for a text that the user cannot see by its number.
    pub fn quoting(&self, text: &str) -> String {
        let number = self.position.call.unwrap_or(self.position.line);
        match text.lines().nth(number.saturating_sub(1) as usize) {
            Some(line) => format!("`{}`: {}", line.trim(), self.message),
            None => self.message.clone(),
        }
    }
}

impl Position {
    fn explain(self, message: impl fmt::Display) -> String {
        match self.call {
            Some(line) => format!("{message} (in a macro that line {line} calls)"),
            None => message.to_string(),
        }
    }

    pub(crate) fn error_of(self, kind: ErrorKind, message: impl fmt::Display) -> Error {
        Error { kind, position: self, message: self.explain(message) }
    }

    pub(crate) fn error(self, message: impl fmt::Display) -> Error {
        self.error_of(ErrorKind::Invalid, message)
    }

    pub(crate) fn unsupported(self, message: impl fmt::Display) -> Error {
        self.error_of(ErrorKind::Unsupported, message)
    }

    pub(crate) fn limit(self, message: impl fmt::Display) -> Error {
        self.error_of(ErrorKind::Limit, message)
    }

    pub(crate) fn warning(self, message: impl fmt::Display) -> Warning {
        Warning { position: self, message: self.explain(message) }
    }
}
