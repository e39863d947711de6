//! Why a text is not an instruction.

use crate::Illegal;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("column {column}: {cause}")]
pub struct ParseError {
    /// Counts characters from 1.
    pub column: usize,
    pub cause: ParseErrorKind,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseErrorKind {
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("expected `{0}`")]
    ExpectedCharacter(char),
    #[error("unknown instruction `{0}`")]
    UnknownInstruction(String),
    #[error("`{0}` is not a register, a constant, a label or a symbol")]
    UnknownOperand(String),
    #[error("there is no register `{0}`")]
    UnknownRegister(String),
    #[error("the register `{0}` is not supported")]
    UnsupportedRegister(String),
    #[error("`{0}` has no meaning here on this processor")]
    UnknownName(String),
    #[error("the instruction has no modifier `{0}`")]
    UnknownModifier(String),
    #[error("`{0}` is not a value of this modifier")]
    UnknownValue(String),
    #[error("`{0}` sets what is already set")]
    Repeated(String),
    #[error("the number is out of range")]
    OutOfRange,
    #[error("expected {expected} operands, found {found}")]
    OperandCount { expected: usize, found: usize },
    #[error("expected {expected} registers, found {found}")]
    Width { expected: u8, found: u8 },
    /// What a [`Scope`](crate::Scope) has against an expression.
    #[error("{0}")]
    Expression(String),
    #[error("{0}")]
    Illegal(Illegal),
}

impl ParseErrorKind {
    pub(super) fn at(self, column: usize) -> ParseError {
        ParseError { column, cause: self }
    }
}
