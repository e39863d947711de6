//! Splits a line of assembly into words, numbers and punctuation.

use super::error::{ParseError, ParseErrorKind};

/// Always stands at the start of a token, or at the end of the line.
///
/// It passes over ASCII only, so a byte offset is also a column.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    line: &'a str,
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(line: &'a str) -> Self {
        Self { line, rest: line.trim_ascii_start() }
    }

    pub fn column(&self) -> usize {
        self.line.len() - self.rest.len() + 1
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    fn take(&mut self, length: usize) -> &'a str {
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

    pub fn expect(&mut self, character: char) -> Result<(), ParseError> {
        if !self.rest.starts_with(character) {
            return Err(ParseErrorKind::ExpectedCharacter(character).at(self.column()));
        }
        self.take(character.len_utf8());
        Ok(())
    }

    /// The next name or number, with any minus sign before it. It is empty if something else comes next.
    pub fn peek_word(&self) -> &'a str {
        let unsigned = self.rest.strip_prefix('-').unwrap_or(self.rest);
        let after = unsigned.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '@'));
        &self.rest[..self.rest.len() - after.len()]
    }

    pub fn word(&mut self, expected: &'static str) -> Result<&'a str, ParseError> {
        match self.peek_word().len() {
            0 => Err(ParseErrorKind::Expected(expected).at(self.column())),
            length => Ok(self.take(length)),
        }
    }

    /// A word with the brackets that follow it directly, such as `v[0:3]`.
    pub fn subscripted_word(&mut self, expected: &'static str) -> Result<&'a str, ParseError> {
        let Some(inside) = self.rest[self.peek_word().len()..].strip_prefix('[') else { return self.word(expected) };
        let after = inside.trim_start_matches(|c: char| c.is_ascii_digit() || c == ':');
        let after = after.strip_prefix(']').unwrap_or(after);
        Ok(self.take(self.rest.len() - after.len()))
    }

    /// A decimal or hexadecimal integer that fits the type.
    pub fn integer<T: TryFrom<i128>>(&mut self) -> Result<T, ParseError> {
        let column = self.column();
        let word = self.word("an integer")?;
        let (sign, unsigned) = word.strip_prefix('-').map_or((1, word), |unsigned| (-1, unsigned));
        let (radix, digits) = unsigned.strip_prefix("0x").map_or((10, unsigned), |digits| (16, digits));
        // Other assemblers read a leading zero as octal.
        let looks_octal = radix == 10 && digits.len() > 1 && digits.starts_with('0');
        if digits.is_empty() || looks_octal || !digits.chars().all(|digit| digit.is_digit(radix)) {
            return Err(ParseErrorKind::Expected("a decimal or hexadecimal integer").at(column));
        }
        let magnitude = i128::from_str_radix(digits, radix).ok();
        let value = magnitude.and_then(|magnitude| T::try_from(sign * magnitude).ok());
        value.ok_or(ParseErrorKind::OutOfRange.at(column))
    }

    pub fn integer_up_to(&mut self, greatest: u8) -> Result<u8, ParseError> {
        let column = self.column();
        let value = self.integer()?;
        if value <= greatest { Ok(value) } else { Err(ParseErrorKind::OutOfRange.at(column)) }
    }
}
