//! What the parser leaves to its caller: the expressions that stand for numbers, labels and symbols.

use super::error::ParseErrorKind;
use crate::{Label, SymbolRef, syntax};

/// What an expression stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Integer(i64),
    Label(Label),
    Symbol(SymbolRef),
}

/// Where an expression stands, which decides what it may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An integer.
    Integer,
    /// An integer between the bars of `abs`, where `|` is no operator.
    IntegerInBars,
    /// An integer or a symbol.
    Source,
    /// An integer or a label.
    Target,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScopeError {
    /// In bytes, from the start of the expression.
    pub offset: usize,
    pub cause: ParseErrorKind,
}

pub trait Scope {
    /// Reads the expression that `text` starts with, and gives its length in bytes too. It may be asked twice.
    fn read(&mut self, text: &str, role: Role) -> Result<(Term, usize), ScopeError>;
}

/// Knows what [`Inst::display`](crate::Inst::display) writes: plain integers, `.L3` and `symbol3@rel32@lo+4`.
pub(super) struct Numbered;

impl Scope for Numbered {
    fn read(&mut self, text: &str, role: Role) -> Result<(Term, usize), ScopeError> {
        let word = signed_word(text);
        let unknown = || match (word, role) {
            ("", Role::Source | Role::Target) => ParseErrorKind::Expected("an operand"),
            (_, Role::Source | Role::Target) => ParseErrorKind::UnknownOperand(word.to_owned()),
            _ => ParseErrorKind::Expected("an integer"),
        };
        let read = if word.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit()) {
            integer(word).map(|integer| (Term::Integer(integer), word.len()))
        } else if let Some(number) = numbered(word, syntax::LABEL_PREFIX) {
            Ok((Term::Label(Label(number)), word.len()))
        } else if let Some(symbol) = symbol(word) {
            with_addend(symbol, &text[word.len()..]).map(|(symbol, length)| (Term::Symbol(symbol), word.len() + length))
        } else {
            Err(unknown())
        };
        read.map_err(|cause| ScopeError { offset: 0, cause })
    }
}

fn signed_word(text: &str) -> &str {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let after = unsigned.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '@'));
    &text[..text.len() - after.len()]
}

fn integer(word: &str) -> Result<i64, ParseErrorKind> {
    let unsigned = word.strip_prefix(['-', '+']).unwrap_or(word);
    let (radix, digits) = unsigned.strip_prefix("0x").map_or((10, unsigned), |digits| (16, digits));
    // Assemblers read a leading zero as octal.
    let looks_octal = radix == 10 && digits.len() > 1 && digits.starts_with('0');
    if digits.is_empty() || looks_octal || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err(ParseErrorKind::Expected("a decimal or hexadecimal integer"));
    }
    let magnitude = u64::from_str_radix(digits, radix).map_err(|_| ParseErrorKind::OutOfRange)?;
    if word.starts_with('-') {
        0i64.checked_sub_unsigned(magnitude).ok_or(ParseErrorKind::OutOfRange)
    } else {
        Ok(magnitude.cast_signed())
    }
}

fn numbered(word: &str, prefix: &str) -> Option<u32> {
    word.strip_prefix(prefix)?.parse().ok()
}

fn symbol(word: &str) -> Option<SymbolRef> {
    let (name, relocation) = word.split_at(word.find('@')?);
    let symbol = numbered(name, syntax::SYMBOL_PREFIX)?;
    let kind = syntax::meaning(&syntax::RELOCATIONS, relocation)?;
    Some(SymbolRef { symbol, kind, addend: 0 })
}

fn with_addend(symbol: SymbolRef, text: &str) -> Result<(SymbolRef, usize), ParseErrorKind> {
    if !text.starts_with(['+', '-']) {
        return Ok((symbol, 0));
    }
    let word = signed_word(text);
    let addend = integer(word)?.try_into().map_err(|_| ParseErrorKind::OutOfRange)?;
    Ok((SymbolRef { addend, ..symbol }, word.len()))
}
