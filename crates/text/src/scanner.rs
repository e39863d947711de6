//! A cursor over the statements of a text.

use std::fmt::Display;

use crate::spelling::Spellings;

/// A fault in a text, or in the code that was read from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// A fault of a whole line.
    pub fn on_line(line: u32, message: impl Display) -> Self {
        Self { line, column: 1, message: message.to_string() }
    }
}

/// A token is a word, a quoted string, or any other single character. A word may hold digits, `_`, `.`, `-` and `+`,
/// so numbers are words too.
#[derive(Clone)]
pub struct Scanner<'a> {
    later_lines: std::str::Lines<'a>,
    line_number: u32,
    /// The current line, without its comment.
    statement: &'a str,
    /// What is left of it, from the next token on.
    rest: &'a str,
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_.-+".contains(c)
}

impl<'a> Scanner<'a> {
    /// Starts at the first statement.
    pub fn new(text: &'a str) -> Self {
        let mut scanner = Self { later_lines: text.lines(), line_number: 0, statement: "", rest: "" };
        scanner.next_statement();
        scanner
    }

    fn next_statement(&mut self) {
        self.statement = "";
        self.rest = "";
        while self.rest.is_empty()
            && let Some(line) = self.later_lines.next()
        {
            self.line_number += 1;
            self.statement = line.split(';').next().unwrap_or_default().trim_end();
            self.rest = self.statement.trim_start();
        }
    }

    pub fn line(&self) -> u32 {
        self.line_number
    }

    /// Of the next token.
    pub fn column(&self) -> u32 {
        let before = &self.statement[..self.statement.len() - self.rest.len()];
        before.chars().count() as u32 + 1
    }

    /// Whether the text has no more statements.
    pub fn is_finished(&self) -> bool {
        self.statement.is_empty()
    }

    pub fn is_at_line_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// Goes on to the next statement. Nothing may be left of this one.
    pub fn end_line(&mut self) -> Result<()> {
        if !self.is_at_line_end() {
            return Err(self.expected("the end of the line"));
        }
        self.next_statement();
        Ok(())
    }

    /// Goes on to the next statement, whatever is left of this one.
    pub fn skip_line(&mut self) {
        self.next_statement();
    }

    /// An error at the next token.
    pub fn error(&self, message: impl Display) -> Error {
        Error { line: self.line_number.max(1), column: self.column(), message: message.to_string() }
    }

    pub fn expected(&self, what: impl Display) -> Error {
        match self.peek() {
            _ if self.is_finished() => self.error(format_args!("expected {what}, but the text ends")),
            "" => self.error(format_args!("expected {what}, but the line ends")),
            found => self.error(format_args!("expected {what}, not `{found}`")),
        }
    }

    /// The next token, which is empty at the end of the line.
    pub fn peek(&self) -> &'a str {
        let length = match self.rest.chars().next() {
            Some(c) if is_in_word(c) => self.rest.find(|c| !is_in_word(c)).unwrap_or(self.rest.len()),
            Some('"') => self.rest[1..].find('"').map_or(self.rest.len(), |end| end + 2),
            other => other.map_or(0, char::len_utf8),
        };
        &self.rest[..length]
    }

    pub fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.rest = self.rest[token.len()..].trim_start();
        token
    }

    /// Takes the next token if it is this one.
    pub fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.take();
        }
        is_next
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(format_args!("`{token}`"))) }
    }

    /// Takes the next token as what `read` makes of it. If that is nothing, `what` was expected.
    pub fn read<T>(&mut self, what: impl Display, read: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        let value = read(self.peek()).ok_or_else(|| self.expected(what))?;
        self.take();
        Ok(value)
    }

    /// A decimal or `0x` number that fits its type.
    pub fn number<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let what = format_args!("a number that fits in {}", std::any::type_name::<T>());
        self.read(what, |word| {
            let number =
                word.strip_prefix("0x").map_or_else(|| word.parse(), |digits| i128::from_str_radix(digits, 16));
            number.ok()?.try_into().ok()
        })
    }

    /// The number in a word such as `b12`.
    pub fn numbered(&mut self, prefix: &str, what: &str) -> Result<u32> {
        self.read(what, |word| word.strip_prefix(prefix)?.parse().ok())
    }

    pub fn keyword<T: Copy + PartialEq>(&mut self, spellings: &Spellings<T>) -> Result<T> {
        self.read(spellings.choices(), |word| spellings.value(word))
    }

    /// Text as [`Quoted`](crate::Quoted) writes it.
    pub fn string(&mut self) -> Result<String> {
        self.read("a string in quotes", |token| {
            let mut parts = token.strip_prefix('"')?.strip_suffix('"')?.split('\\');
            let mut bytes = parts.next()?.as_bytes().to_vec();
            for part in parts {
                let (digits, plain) = part.split_at_checked(2)?;
                bytes.push(u8::from_str_radix(digits, 16).ok()?);
                bytes.extend(plain.bytes());
            }
            String::from_utf8(bytes).ok()
        })
    }

    /// Reads items with commas between them, and the `closer` after them.
    pub fn list<T>(&mut self, closer: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(closer) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Takes what is left of the line up to `stop`, or all of it, for another parser.
    pub fn take_until(&mut self, stop: &str) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(stop).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken.trim_end()
    }

    /// Takes the lines after this one as they are, up to one that is only `closer`. Goes on after that.
    pub fn take_lines_until(&mut self, closer: &str) -> Result<Vec<&'a str>> {
        let unclosed = self.error(format_args!("no line `{closer}` closes this"));
        if !self.is_at_line_end() {
            return Err(self.expected("the end of the line"));
        }
        let mut lines = Vec::new();
        for line in self.later_lines.by_ref() {
            self.line_number += 1;
            if line.trim() == closer {
                self.next_statement();
                return Ok(lines);
            }
            lines.push(line);
        }
        Err(unclosed)
    }
}
