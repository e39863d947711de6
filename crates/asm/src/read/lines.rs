//! Splits a text into lines without comments. Ensures that what is left keeps its columns, and that no line is blank.

use std::rc::Rc;

use crate::error::{Position, Result};

#[derive(Clone)]
pub struct Line {
    pub text: Rc<str>,
    pub number: u32,
    /// How many of its first bytes stand where they do in the file. A macro's argument shifts what follows it.
    pub unshifted: usize,
    /// In a macro, the line of the outermost call.
    pub call: Option<u32>,
}

pub fn split(text: &str) -> Result<Vec<Line>> {
    Lines::new(text).collect()
}

pub struct Lines<'a> {
    rest: &'a str,
    number: u32,
    /// Where a `/*` stands that has not ended yet.
    open_comment: Option<Position>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text.strip_prefix('\u{feff}').unwrap_or(text), number: 0, open_comment: None }
    }

    fn without_comments(&mut self, line: &str) -> String {
        let mut kept = String::with_capacity(line.len());
        let mut rest = line;
        loop {
            if self.open_comment.is_some() {
                let Some((comment, after)) = rest.split_once("*/") else { return kept };
                kept.extend(comment.chars().map(|_| ' ').chain([' '; 2]));
                self.open_comment = None;
                rest = after;
            }
            let (plain, after) = rest.split_at(rest.find([';', '/', '"', '\'']).unwrap_or(rest.len()));
            kept += plain;
            if after.is_empty() || after.starts_with(';') || after.starts_with("//") {
                return kept;
            } else if let Some(comment) = after.strip_prefix("/*") {
                // Only a comment that runs past this line needs its column.
                let column = if comment.contains("*/") { 0 } else { kept.chars().count() as u32 + 1 };
                self.open_comment = Some(Position { line: self.number, column, call: None });
                kept += "  ";
                rest = comment;
            } else {
                let length = if after.starts_with('/') { 1 } else { quoted_length(after) };
                kept += &after[..length];
                rest = &after[length..];
            }
        }
    }
}

impl Iterator for Lines<'_> {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Result<Line>> {
        while !self.rest.is_empty() {
            let (line, after) = self.rest.split_at(self.rest.find(['\n', '\r']).unwrap_or(self.rest.len()));
            self.rest = after.strip_prefix("\r\n").or(after.get(1..)).unwrap_or_default();
            self.number += 1;
            if self.open_comment.is_none() && line.trim_ascii_start().starts_with('#') {
                continue;
            }
            let kept = self.without_comments(line);
            let text = kept.trim_ascii_end();
            if !text.is_empty() {
                return Some(Ok(Line { text: text.into(), number: self.number, unshifted: usize::MAX, call: None }));
            }
        }
        self.open_comment.take().map(|start| Err(start.error("this comment has no `*/`")))
    }
}

/// The bytes from the quote that `text` starts with to the one that closes it, or to the end.
pub fn quoted_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut index = 1;
    while index < bytes.len() && bytes[index] != bytes[0] {
        index += if bytes[index] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(index + 1)
}
