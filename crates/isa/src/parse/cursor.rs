//! Splits a line of assembly into words, expressions and punctuation.

use super::error::{ParseError, ParseErrorKind};
use super::scope::{Role, Scope, Term};

/// Whether a mnemonic, a register or a symbol without quotes can have this character.
pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.' | '$')
}

/// Always stands at the start of a token, or at the end of the line. Its columns count bytes.
pub(super) struct Cursor<'a> {
    line: &'a str,
    rest: &'a str,
    scope: &'a mut dyn Scope,
}

/// A place to go back to.
#[derive(Clone, Copy)]
pub(super) struct Mark<'a>(&'a str);

impl<'a> Cursor<'a> {
    pub fn new(line: &'a str, scope: &'a mut dyn Scope) -> Self {
        Self { line, rest: line.trim_ascii_start(), scope }
    }

    pub fn column(&self) -> usize {
        self.line.len() - self.rest.len() + 1
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    pub fn mark(&self) -> Mark<'a> {
        Mark(self.rest)
    }

    pub fn go_back(&mut self, mark: Mark<'a>) {
        self.rest = mark.0;
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let (token, rest) = self.rest.split_at(length);
        self.rest = rest.trim_ascii_start();
        token
    }

    /// Passes over `text`, if that comes next.
    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.rest.starts_with(text);
        if is_next {
            self.take(text.len());
        }
        is_next
    }

    /// Passes over `name(`, if that comes next.
    pub fn eat_call(&mut self, name: &str) -> bool {
        self.peek_word() == name && self.after_word().starts_with('(') && self.eat(name) && self.eat("(")
    }

    pub fn expect(&mut self, character: char) -> Result<(), ParseError> {
        if !self.rest.starts_with(character) {
            return Err(ParseErrorKind::ExpectedCharacter(character).at(self.column()));
        }
        self.take(character.len_utf8());
        Ok(())
    }

    /// The next name or number. It is empty if something else comes next.
    pub fn peek_word(&self) -> &'a str {
        &self.rest[..self.rest.len() - self.rest.trim_start_matches(is_name_character).len()]
    }

    /// What follows the next word.
    pub fn after_word(&self) -> &'a str {
        self.rest.trim_start_matches(is_name_character).trim_ascii_start()
    }

    pub fn word(&mut self, expected: &'static str) -> Result<&'a str, ParseError> {
        match self.peek_word().len() {
            0 => Err(ParseErrorKind::Expected(expected).at(self.column())),
            length => Ok(self.take(length)),
        }
    }

    /// Whether any word from here on passes a test.
    pub fn has_word(&self, test: impl Fn(&str) -> bool) -> bool {
        self.rest.split(|character| !is_name_character(character)).any(test)
    }

    pub fn term(&mut self, role: Role) -> Result<Term, ParseError> {
        let column = self.column();
        let (term, length) = self.scope.read(self.rest, role).map_err(|error| error.cause.at(column + error.offset))?;
        self.take(length);
        Ok(term)
    }

    /// An expression whose value fits the type.
    pub fn integer<T: TryFrom<i64>>(&mut self) -> Result<T, ParseError> {
        let column = self.column();
        match self.term(Role::Integer)? {
            Term::Integer(value) => value.try_into().map_err(|_| ParseErrorKind::OutOfRange.at(column)),
            Term::Label(_) | Term::Symbol(_) => Err(ParseErrorKind::Expected("an integer").at(column)),
        }
    }

    pub fn integer_up_to(&mut self, greatest: u8) -> Result<u8, ParseError> {
        self.integer_where(|value| value <= greatest)
    }

    pub fn integer_where(&mut self, is_allowed: impl Fn(u8) -> bool) -> Result<u8, ParseError> {
        let column = self.column();
        let value = self.integer()?;
        if is_allowed(value) { Ok(value) } else { Err(ParseErrorKind::OutOfRange.at(column)) }
    }
}
