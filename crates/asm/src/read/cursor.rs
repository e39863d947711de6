//! Reads names, strings and punctuation from one line.

use std::cell::Cell;

use wavelift_isa::is_name_character;

use super::lines::{Line, quoted_length};
use crate::error::{Error, Position, Result};

/// Always stands at the start of a token, or at the end of its line.
#[derive(Clone)]
pub struct Cursor {
    line: Line,
    offset: usize,
    /// An offset and the characters before it, so that positions along a line take linear time.
    counted: Cell<(usize, u32)>,
}

impl Cursor {
    pub fn new(line: Line) -> Self {
        let mut cursor = Self { line, offset: 0, counted: Cell::new((0, 0)) };
        cursor.advance(0);
        cursor
    }

    pub fn line(&self) -> &Line {
        &self.line
    }

    pub fn rest(&self) -> &str {
        &self.line.text[self.offset..]
    }

    pub fn is_at_end(&self) -> bool {
        self.rest().is_empty()
    }

    /// Passes over so many bytes, and the blanks after them.
    pub fn advance(&mut self, length: usize) {
        self.offset = self.line.text.len() - self.rest()[length..].trim_ascii_start().len();
    }

    /// The same line, where this many bytes are left of it.
    pub fn with_rest(&self, length: usize) -> Self {
        Self { offset: self.line.text.len() - length, ..self.clone() }
    }

    pub fn position(&self) -> Position {
        let end = self.offset.min(self.line.unshifted);
        let (start, before) = Some(self.counted.get()).filter(|&(start, _)| start <= end).unwrap_or((0, 0));
        let characters = before + self.line.text[start..end].chars().count() as u32;
        self.counted.set((end, characters));
        Position { line: self.line.number, column: characters + 1, call: self.line.call }
    }

    pub fn expected(&self, what: &str) -> Error {
        self.position().error(expectation(what, self.rest()))
    }

    /// Passes over `text`, if that comes next.
    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.rest().starts_with(text);
        if is_next {
            self.advance(text.len());
        }
        is_next
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn expect_end(&self) -> Result<()> {
        if self.is_at_end() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    /// The next name or number. It is empty if something else comes next.
    pub fn peek_word(&self) -> &str {
        leading_word(self.rest())
    }

    pub fn take_word(&mut self) -> String {
        let word = self.peek_word().to_owned();
        self.advance(word.len());
        word
    }

    pub fn word(&mut self, what: &str) -> Result<String> {
        if self.peek_word().is_empty() { Err(self.expected(what)) } else { Ok(self.take_word()) }
    }

    /// The name of a symbol, which may be in quotes.
    pub fn name(&mut self) -> Result<String> {
        let position = self.position();
        let name = match self.rest().chars().next() {
            Some('"') => self.text()?,
            Some('0'..='9') => return Err(self.expected("a name")),
            _ => self.word("a name")?,
        };
        if name.is_empty() || name == "." || name.contains(char::is_control) {
            return Err(position.error("a name cannot be empty or `.`, or have a control character"));
        }
        Ok(name)
    }

    pub fn text(&mut self) -> Result<String> {
        let position = self.position();
        String::from_utf8(self.string()?).map_err(|_| position.error("this string is not UTF-8"))
    }

    pub fn string(&mut self) -> Result<Vec<u8>> {
        if self.rest().starts_with('"') { self.quoted() } else { Err(self.expected("a string in quotes")) }
    }

    /// The bytes between the quote that comes next and its partner.
    pub fn quoted(&mut self) -> Result<Vec<u8>> {
        let length = quoted_length(self.rest());
        let bytes = unescape(&self.rest().as_bytes()[..length]).map_err(|problem| self.position().error(problem))?;
        self.advance(length);
        Ok(bytes)
    }
}

pub fn leading_word(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(is_name_character).len()]
}

/// Says what was expected, and what `rest` starts with instead. That may be invisible.
pub fn expectation(what: &str, rest: &str) -> String {
    match (leading_word(rest), rest.chars().next()) {
        (_, None) => format!("expected {what}"),
        ("", Some(other)) if !other.is_ascii_graphic() => {
            format!("expected {what}, found the character U+{:04X}", u32::from(other))
        }
        ("", Some(other)) => format!("expected {what}, found `{other}`"),
        (word, _) => format!("expected {what}, found `{word}`"),
    }
}

/// `quoted` starts with a quote, and should end with one.
fn unescape(quoted: &[u8]) -> Result<Vec<u8>, &'static str> {
    let mut bytes = Vec::with_capacity(quoted.len());
    let mut rest = &quoted[1..];
    loop {
        let (byte, after) = match rest {
            [] | [b'\\'] => return Err("the closing quote is missing"),
            [last] if *last == quoted[0] => return Ok(bytes),
            [b'\\', b'x' | b'X', digits @ ..] => escaped_number(digits, 16, usize::MAX)?,
            [b'\\', b'0'..=b'7', ..] => escaped_number(&rest[1..], 8, 3)?,
            [b'\\', letter, after @ ..] => {
                let index = b"bfnrt\\\"'".iter().position(|known| known == letter);
                (b"\x08\x0c\n\r\t\\\"'"[index.ok_or("this string has an unknown escape")?], after)
            }
            [byte, after @ ..] => (*byte, after),
        };
        bytes.push(byte);
        rest = after;
    }
}

fn escaped_number(text: &[u8], radix: u32, most_digits: usize) -> Result<(u8, &[u8]), &'static str> {
    let length = text.iter().take(most_digits).take_while(|&&byte| char::from(byte).is_digit(radix)).count();
    let byte = u8::from_str_radix(&String::from_utf8_lossy(&text[..length]), radix);
    byte.map(|byte| (byte, &text[length..])).map_err(|_| "an escape in this string is not one byte")
}
