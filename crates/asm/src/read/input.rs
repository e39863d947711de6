//! The lines still to be read: those of the file, and above them those of each macro and repeat that is under way.
//!
//! Ensures that expansion stays within its limits.

use std::rc::Rc;

use super::cursor::Cursor;
use super::lines::Line;
use super::macros::{Bindings, substitute};
use crate::error::{Position, Result};
use crate::limits;

/// The name of the binding that counts a repeat's rounds, or a macro's calls.
pub const COUNTER: &str = "+";

/// How often a body is read.
pub enum Rounds {
    /// Once, as a macro.
    Call,
    Count(u64),
    /// Once for each value of this name.
    Each(String, Vec<String>),
}

pub struct Expansion {
    pub body: Rc<[Line]>,
    pub bindings: Bindings,
    pub rounds: Rounds,
    /// Of the call or the repeat.
    pub position: Position,
    /// How many conditions are open at its start.
    pub open_conditions: usize,
}

struct Frame {
    expansion: Expansion,
    rounds_begun: u64,
    next_line: usize,
}

impl Frame {
    /// Returns false if there is no further round.
    fn begin_round(&mut self) -> bool {
        let Expansion { rounds, bindings, body, .. } = &mut self.expansion;
        let round = self.rounds_begun;
        let has_round = match rounds {
            Rounds::Call => round == 0,
            Rounds::Count(count) => round < *count,
            Rounds::Each(name, values) => {
                let value = values.get_mut(round as usize).map(std::mem::take);
                value.map(|value| bindings.insert(name.clone(), value)).is_some()
            }
        };
        if !matches!(rounds, Rounds::Call) {
            bindings.insert(COUNTER.to_owned(), round.to_string());
        }
        self.rounds_begun += 1;
        self.next_line = 0;
        has_round && !body.is_empty()
    }
}

pub struct Input {
    file: std::vec::IntoIter<Line>,
    frames: Vec<Frame>,
    expanded_lines: u64,
    expanded_bytes: u64,
}

impl Input {
    pub fn new(lines: Vec<Line>) -> Self {
        Self { file: lines.into_iter(), frames: Vec::new(), expanded_lines: 0, expanded_bytes: 0 }
    }

    pub fn expand(&mut self, expansion: Expansion) -> Result<()> {
        if self.frames.len() == limits::EXPANSION_DEPTH {
            let message = format!("macros and repeats nest more than {} deep", limits::EXPANSION_DEPTH);
            return Err(expansion.position.limit(message));
        }
        // Binding costs time even where the body is empty.
        let bound: usize = expansion.bindings.iter().map(|(name, value)| name.len() + value.len()).sum();
        self.charge(bound, expansion.position)?;
        let mut frame = Frame { expansion, rounds_begun: 0, next_line: 0 };
        if frame.begin_round() {
            self.frames.push(frame);
        }
        Ok(())
    }

    /// Drops the rest of the innermost macro or repeat, and gives the number of conditions that were open at its start.
    pub fn exit(&mut self) -> Option<usize> {
        self.frames.pop().map(|frame| frame.expansion.open_conditions)
    }

    pub fn end(&mut self) {
        *self = Self::new(Vec::new());
    }

    pub fn next_line(&mut self) -> Result<Option<Line>> {
        loop {
            let line = self.next_in_round()?;
            match self.frames.last_mut() {
                Some(frame) if line.is_none() => {
                    if !frame.begin_round() {
                        self.frames.pop();
                    }
                }
                _ => return Ok(line),
            }
        }
    }

    fn next_in_round(&mut self) -> Result<Option<Line>> {
        let Some(frame) = self.frames.last_mut() else { return Ok(self.file.next()) };
        let Expansion { body, bindings, rounds, position, .. } = &frame.expansion;
        let Some(written) = body.get(frame.next_line) else { return Ok(None) };
        frame.next_line += 1;
        let call = position.call.or(matches!(rounds, Rounds::Call).then_some(position.line));
        let line = substitute(written, bindings, limits::EXPANDED_BYTES - self.expanded_bytes);
        let length = line.as_ref().map_or(usize::MAX, |line| line.text.len().max(written.text.len()));
        self.charge(length, self.frames[0].expansion.position)?;
        Ok(line.map(|line| Line { call, ..line }))
    }

    fn charge(&mut self, bytes: usize, position: Position) -> Result<()> {
        self.expanded_lines += 1;
        self.expanded_bytes = self.expanded_bytes.saturating_add(bytes as u64);
        if self.expanded_lines > limits::EXPANDED_LINES || self.expanded_bytes > limits::EXPANDED_BYTES {
            let mebibytes = limits::EXPANDED_BYTES >> 20;
            let limit = format!("{} lines or {mebibytes} MiB", limits::EXPANDED_LINES);
            return Err(position.limit(format!("macros and repeats expand to more than the limit of {limit}")));
        }
        Ok(())
    }

    /// Takes the lines up to a directive among `closers`. Blocks that begin with one of `openers` may lie within.
    pub fn block(&mut self, openers: &[&str], closers: &[&str], start: Position) -> Result<Vec<Line>> {
        let mut lines = Vec::new();
        let mut depth = 0usize;
        while let Some(line) = self.next_in_round()? {
            let mut cursor = Cursor::new(line.clone());
            let word = cursor.take_word().to_ascii_lowercase();
            if openers.contains(&word.as_str()) {
                depth += 1;
            } else if closers.contains(&word.as_str()) {
                let Some(outer) = depth.checked_sub(1) else { return cursor.expect_end().map(|()| lines) };
                depth = outer;
            }
            lines.push(line);
        }
        Err(start.error(format!("this block has no `{}`", closers[0])))
    }
}
