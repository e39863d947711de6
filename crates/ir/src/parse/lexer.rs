//! Tokens, with one token of look-ahead.
//!
//! The lexer never fails: what it cannot read becomes [`Kind::Invalid`], which no rule of the parser accepts. It can
//! skip bracketed text without making tokens and return to a [`Mark`] later, so metadata costs little unless needed.

use std::borrow::Cow;

use memchr::{memchr_iter, memchr2, memchr3, memrchr, memrchr3};

use crate::{Error, ErrorKind, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    /// `name:` or `"name":`
    Label,
    /// `12:`
    LabelId,
    /// `%name` or `%"name"`
    Local,
    /// `%12`
    LocalId,
    /// `@name` or `@"name"`
    Global,
    /// `@12`
    GlobalId,
    /// `$name`
    Comdat,
    /// `!name`
    Meta,
    /// `!12`
    MetaId,
    /// `#12`
    Group,
    /// `#dbg_value`
    Record,
    /// Decimal digits, perhaps after a minus sign.
    Int,
    /// Anything else that starts like a number.
    Float,
    String,
    Punct(u8),
    Invalid,
    End,
}

/// Where a token starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Mark {
    offset: u32,
    position: Position,
}

impl Mark {
    pub fn position(self) -> Position {
        self.position
    }

    /// The same place, where the text's lines are numbered on from so many others.
    pub fn after_lines(self, count: u32) -> Self {
        Self { position: Position { line: self.position.line + count, ..self.position }, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    /// Without sigil, quotes or colon; escapes are still in it.
    pub text: &'a str,
    pub mark: Mark,
}

impl<'a> Token<'a> {
    pub fn position(&self) -> Position {
        self.mark.position
    }

    pub fn error(&self, kind: ErrorKind, message: impl Into<String>) -> Error {
        Error::new(kind, self.position(), message)
    }

    /// The text with `\\` and `\XX` replaced.
    pub fn bytes(&self) -> Cow<'a, [u8]> {
        let mut rest = self.text.as_bytes();
        if !rest.contains(&b'\\') {
            return rest.into();
        }
        let hex = |digit: u8| char::from(digit).to_digit(16).unwrap_or(0) as u8;
        let mut bytes = Vec::with_capacity(rest.len());
        loop {
            let (byte, tail) = match rest {
                [] => return bytes.into(),
                [b'\\', b'\\', tail @ ..] => (b'\\', tail),
                [b'\\', high, low, tail @ ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                    (hex(*high) << 4 | hex(*low), tail)
                }
                [byte, tail @ ..] => (*byte, tail),
            };
            bytes.push(byte);
            rest = tail;
        }
    }

    /// As [`Self::bytes`], for names and other text.
    pub fn string(&self) -> Result<Cow<'a, str>, Error> {
        match self.bytes() {
            Cow::Borrowed(_) => Ok(self.text.into()),
            Cow::Owned(bytes) => String::from_utf8(bytes)
                .map(Cow::Owned)
                .map_err(|_| self.error(ErrorKind::Unsupported, "this name or string is not UTF-8")),
        }
    }
}

const NAME_BYTES: [bool; 256] = {
    let mut table = [true; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-');
        byte += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    source: &'a str,
    is_ascii: bool,
    /// Just past `token`.
    offset: usize,
    line: u32,
    /// Where the line starts, moved on by the continuation bytes seen in it, so that columns count characters.
    column_origin: usize,
    /// The line of the token before `token`.
    previous_line: u32,
    pub token: Token<'a>,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str) -> Self {
        Self::of_scanned(source, source.is_ascii())
    }

    /// As [`Self::new`], without a pass over the text.
    pub fn of_scanned(source: &'a str, is_ascii: bool) -> Self {
        let token = Token { kind: Kind::End, text: "", mark: Mark::default() };
        let mut lexer = Self { source, is_ascii, offset: 0, line: 1, column_origin: 0, previous_line: 0, token };
        lexer.advance();
        lexer
    }

    pub fn source(&self) -> &'a str {
        self.source
    }

    pub fn is_ascii(&self) -> bool {
        self.is_ascii
    }

    pub fn source_len(&self) -> usize {
        self.source.len()
    }

    /// The bytes up to the next `}`, which is a fair guess at the length of the function that has just started.
    pub fn bytes_to_brace(&self) -> usize {
        self.source[self.offset..].find('}').unwrap_or(0)
    }

    /// Makes the token at `mark` the current one again.
    pub fn seek(&mut self, mark: Mark) {
        self.offset = mark.offset as usize;
        self.line = mark.position.line;
        self.column_origin = self.offset + 1 - mark.position.column as usize;
        self.advance();
    }

    /// Whether the current token is on the line of the one before it.
    pub fn on_same_line(&self) -> bool {
        self.token.position().line == self.previous_line
    }

    /// Returns the current token and moves on.
    #[inline]
    pub fn take(&mut self) -> Token<'a> {
        let token = self.token;
        self.advance();
        token
    }

    #[inline(never)]
    pub fn advance(&mut self) {
        self.previous_line = self.line;
        if self.advance_quickly().is_none() {
            self.advance_fully();
        }
    }

    /// The fast path: reads the tokens that most text is made of, with no call and no stack frame. For any other token
    /// it gives `None`, having moved past white space at most.
    #[inline(always)]
    fn advance_quickly(&mut self) -> Option<()> {
        let bytes = self.source.as_bytes();
        let start = match *bytes.get(self.offset..)? {
            [b'\n', b' ', b' ', ..] => {
                self.pass_newline();
                self.offset + 2
            }
            [first, ..] => self.offset + usize::from(first == b' '),
            [] => return None,
        };
        let name_from =
            |at: usize| Some(at + bytes.get(at..)?.iter().position(|&byte| !NAME_BYTES[usize::from(byte)])?);
        let digits_from = |at: usize| Some(at + bytes.get(at..)?.iter().position(|byte| !byte.is_ascii_digit())?);
        let (kind, from, end) = match *bytes.get(start)? {
            b'a'..=b'z' if self.is_ascii => (Kind::Word, start, name_from(start)?),
            byte @ (b',' | b'=' | b'(' | b')' | b'[' | b']' | b'<' | b'>') => {
                self.set_token(Kind::Punct(byte), "", start, start + 1);
                return Some(());
            }
            b'%' => (Kind::LocalId, start + 1, digits_from(start + 1)?),
            b'0'..=b'9' => (Kind::Int, start, digits_from(start)?),
            b'!' if self.is_ascii && bytes.get(start + 1)?.is_ascii_lowercase() => {
                (Kind::Meta, start + 1, name_from(start + 1)?)
            }
            b'!' => (Kind::MetaId, start + 1, digits_from(start + 1)?),
            _ => return None,
        };
        if from == end || bytes[end] == b':' || NAME_BYTES[usize::from(bytes[end])] {
            return None;
        }
        self.set_token(kind, self.source.split_at_checked(end)?.0.split_at_checked(from)?.1, start, end);
        Some(())
    }

    #[inline(always)]
    fn set_token(&mut self, kind: Kind, text: &'a str, start: usize, end: usize) {
        self.token = Token { kind, text, mark: self.mark_at(start) };
        self.offset = end;
    }

    #[inline(always)]
    fn mark_at(&self, offset: usize) -> Mark {
        let position = Position { line: self.line, column: (offset + 1 - self.column_origin) as u32 };
        Mark { offset: offset as u32, position }
    }

    #[inline(never)]
    fn advance_fully(&mut self) {
        let first = self.skip_blanks();
        let start = self.offset;
        let mark = self.mark_at(self.offset);
        let (kind, text) = match first {
            None => (Kind::End, ""),
            Some(b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'.' | 0x80..) => {
                let text = self.name();
                (if self.eat_colon() { Kind::Label } else { Kind::Word }, text)
            }
            Some(b'%') => self.sigil(Kind::Local, Kind::LocalId),
            Some(b'0'..=b'9' | b'-' | b'+') => self.number(),
            Some(b'@') => self.sigil(Kind::Global, Kind::GlobalId),
            Some(b'#') => self.sigil(Kind::Record, Kind::Group),
            Some(b'!') if NAME_BYTES[usize::from(self.byte_at(start + 1))] => self.sigil(Kind::Meta, Kind::MetaId),
            Some(b'$') => match self.sigil(Kind::Comdat, Kind::Comdat) {
                _ if self.eat_colon() => (Kind::Label, &self.source[start..self.offset - 1]),
                comdat => comdat,
            },
            Some(b'"') => match self.quoted(Kind::String) {
                (Kind::String, text) if self.eat_colon() => (Kind::Label, text),
                string => string,
            },
            Some(byte) => {
                self.offset += 1;
                (Kind::Punct(byte), "")
            }
        };
        self.token = Token { kind, text, mark };
    }

    #[inline]
    fn byte_at(&self, offset: usize) -> u8 {
        self.source.as_bytes().get(offset).copied().unwrap_or(0)
    }

    fn rest(&self) -> &'a [u8] {
        &self.source.as_bytes()[self.offset..]
    }

    fn distance_to(&self, [one, other]: [u8; 2]) -> Option<usize> {
        self.rest().iter().position(|&byte| byte == one || byte == other)
    }

    /// Moves past white space and comments, and returns the byte after them.
    #[inline(always)]
    fn skip_blanks(&mut self) -> Option<u8> {
        // Most tokens follow one space or none, and which of the two is hard to predict.
        self.offset += usize::from(self.byte_at(self.offset) == b' ');
        loop {
            match *self.source.as_bytes().get(self.offset)? {
                byte @ b'!'.. if byte != b';' => return Some(byte),
                b'\n' => {
                    self.pass_newline();
                    self.offset += if self.rest().starts_with(b"  ") { 2 } else { 0 };
                }
                b' ' | b'\t' | b'\r' => self.offset += self.rest()[1..].iter().take_while(|&&b| b == b' ').count() + 1,
                b';' => self.offset += self.distance_to(*b"\n\r").unwrap_or(self.rest().len()),
                byte => return Some(byte),
            }
        }
    }

    #[inline]
    fn pass_newline(&mut self) {
        self.offset += 1;
        self.line += 1;
        self.column_origin = self.offset;
    }

    /// Moves past `length` bytes of one line and returns them.
    #[inline(always)]
    fn pass(&mut self, length: usize) -> &'a str {
        let text = &self.source[self.offset..self.offset + length];
        self.offset += length;
        if !self.is_ascii {
            self.count_characters(text);
        }
        text
    }

    #[cold]
    fn count_characters(&mut self, text: &str) {
        self.column_origin += text.len() - text.chars().count();
    }

    #[inline(always)]
    fn name(&mut self) -> &'a str {
        let rest = self.rest();
        self.pass(rest.iter().position(|&byte| !NAME_BYTES[usize::from(byte)]).unwrap_or(rest.len()))
    }

    #[inline]
    fn eat_colon(&mut self) -> bool {
        let found = self.byte_at(self.offset) == b':';
        self.offset += usize::from(found);
        found
    }

    #[inline(always)]
    fn sigil(&mut self, named: Kind, numbered: Kind) -> (Kind, &'a str) {
        self.offset += 1;
        if self.byte_at(self.offset) == b'"' {
            return self.quoted(named);
        }
        match self.name() {
            "" => (Kind::Invalid, "a sigil without a name"),
            text => (if is_digits(text) { numbered } else { named }, text),
        }
    }

    fn number(&mut self) -> (Kind, &'a str) {
        let start = self.offset;
        self.offset += 1;
        let tail = self.name();
        if tail.ends_with(['e', 'E', 'p', 'P']) && self.byte_at(self.offset) == b'+' {
            self.offset += 1;
            self.name();
        }
        let text = &self.source[start..self.offset];
        let kind = match (self.eat_colon(), is_digits(text.strip_prefix('-').unwrap_or(text))) {
            (true, true) => Kind::LabelId,
            (true, false) => Kind::Label,
            (false, true) => Kind::Int,
            (false, false) => Kind::Float,
        };
        (kind, text)
    }

    #[inline(never)]
    fn quoted(&mut self, kind: Kind) -> (Kind, &'a str) {
        self.offset += 1;
        let start = self.offset;
        while let Some(length) = self.distance_to(*b"\"\n") {
            self.pass(length);
            if self.byte_at(self.offset) == b'"' {
                self.offset += 1;
                return (kind, &self.source[start..self.offset - 1]);
            }
            self.pass_newline();
        }
        self.offset = self.source.len();
        (Kind::Invalid, "a string without its closing quote")
    }

    /// Skips from the current token, an opening bracket, to just past the bracket that closes it.
    pub fn skip_brackets(&mut self) -> Result<(), Error> {
        let opening = self.token;
        if !matches!(opening.kind, Kind::Punct(b'(' | b'[' | b'{' | b'<')) {
            return Err(self.expected("an opening bracket"));
        }
        let mut depth = 1usize;
        while depth > 0 {
            match self.skip_blanks() {
                None => return Err(opening.error(ErrorKind::Syntax, "this bracket is never closed")),
                Some(b'"') => drop(self.quoted(Kind::String)),
                Some(byte) if NAME_BYTES[usize::from(byte)] => drop(self.name()),
                Some(byte) => {
                    depth += usize::from(matches!(byte, b'(' | b'[' | b'{' | b'<'));
                    depth -= usize::from(matches!(byte, b')' | b']' | b'}' | b'>'));
                    self.offset += 1;
                }
            }
        }
        self.advance();
        Ok(())
    }

    /// As [`Self::skip_brackets`] for a `{` or a `[`, but many times faster on long text. It stops only at brackets of
    /// that one kind and at quotes, and looks back from each to see whether it is in a comment.
    pub fn skip_block(&mut self) -> Result<(), Error> {
        let opening = self.token;
        let (open, close) = if self.at(b'[') { (b'[', b']') } else { (b'{', b'}') };
        let unclosed = || opening.error(ErrorKind::Syntax, "this bracket is never closed");
        let text = self.rest();
        // Always outside strings and comments.
        let mut at = 0;
        let mut depth = 1usize;
        while depth > 0 {
            let found = at + memchr3(open, close, b'"', &text[at..]).ok_or_else(unclosed)?;
            let passed = &text[at..found];
            at = found + 1;
            if memrchr3(b';', b'\n', b'\r', passed).is_some_and(|last| passed[last] == b';') {
                at += memchr2(b'\n', b'\r', &text[at..]).ok_or_else(unclosed)?;
            } else if text[found] == b'"' {
                at += memchr::memchr(b'"', &text[at..]).ok_or_else(unclosed)? + 1;
            } else if text[found] == open {
                depth += 1;
            } else {
                depth -= 1;
            }
        }
        let last_line = memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1);
        if last_line > 0 {
            self.line += memchr_iter(b'\n', &text[..last_line]).count() as u32;
            self.offset += last_line;
            self.column_origin = self.offset;
        }
        self.pass(at - last_line);
        self.advance();
        Ok(())
    }

    /// Takes a word together with a `(7)` right after it, which saves three tokens on every pointer type.
    #[inline]
    pub fn take_digit_argument(&mut self) -> Option<u32> {
        let &[b'(', digit @ b'0'..=b'9', b')', ..] = self.rest() else { return None };
        self.offset += 3;
        self.advance();
        Some((digit - b'0').into())
    }

    /// Skips the parenthesised argument of an attribute, if there is one.
    pub fn skip_argument(&mut self) -> Result<(), Error> {
        if self.at(b'(') { self.skip_brackets() } else { Ok(()) }
    }

    #[inline]
    pub fn at(&self, punct: u8) -> bool {
        self.token.kind == Kind::Punct(punct)
    }

    /// The current token if it is a word, else the empty string.
    #[inline]
    pub fn word(&self) -> &'a str {
        if self.token.kind == Kind::Word { self.token.text } else { "" }
    }

    #[inline]
    pub fn eat(&mut self, punct: u8) -> bool {
        self.advance_if(self.at(punct))
    }

    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.advance_if(self.word() == word)
    }

    /// Takes the current word if `meaning` knows it.
    #[inline]
    pub fn eat_keyword<T>(&mut self, meaning: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let found = if self.token.kind == Kind::Word { meaning(self.token.text) } else { None };
        self.advance_if(found.is_some());
        found
    }

    #[inline]
    fn advance_if(&mut self, condition: bool) -> bool {
        if condition {
            self.advance();
        }
        condition
    }

    #[inline]
    pub fn expect(&mut self, punct: u8) -> Result<(), Error> {
        if self.eat(punct) { Ok(()) } else { Err(self.expected_spelling(&char::from(punct))) }
    }

    #[inline]
    pub fn expect_word(&mut self, word: &str) -> Result<(), Error> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected_spelling(&word)) }
    }

    #[inline]
    pub fn expect_keyword<T>(&mut self, what: &str, meaning: impl FnOnce(&str) -> Option<T>) -> Result<T, Error> {
        self.eat_keyword(meaning).ok_or_else(|| self.expected(what))
    }

    pub fn expect_kind(&mut self, kind: Kind, what: &str) -> Result<Token<'a>, Error> {
        if self.token.kind == kind { Ok(self.take()) } else { Err(self.expected(what)) }
    }

    pub fn expect_string(&mut self) -> Result<String, Error> {
        Ok(self.expect_kind(Kind::String, "a string")?.string()?.into_owned())
    }

    /// An unsigned decimal number that fits `T`.
    #[inline]
    pub fn expect_number<T: TryFrom<u64>>(&mut self) -> Result<T, Error> {
        let token = self.expect_kind(Kind::Int, "a number")?;
        let number = token.text.parse::<u64>().ok().and_then(|number| number.try_into().ok());
        number.ok_or_else(|| token.error(ErrorKind::Limit, "this number is out of range"))
    }

    #[cold]
    fn expected_spelling(&self, spelling: &dyn std::fmt::Display) -> Error {
        self.expected(&format!("`{spelling}`"))
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Error {
        let found = match self.token.kind {
            Kind::End => "the end of the file".into(),
            Kind::Invalid => self.token.text.into(),
            _ => {
                let spelling: String =
                    self.source[self.token.mark.offset as usize..self.offset].chars().take(40).collect();
                format!("`{}`", spelling.escape_debug().to_string().replace("\\\"", "\""))
            }
        };
        self.token.error(ErrorKind::Syntax, format!("expected {what}, found {found}"))
    }
}

#[inline]
fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
