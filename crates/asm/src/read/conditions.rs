//! `.if` and its relatives, and which lines they leave out.

use wavelift_object::unit::Place;

use super::cursor::Cursor;
use super::parse::Parser;
use super::symbols::Symbols;
use crate::error::{Position, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Taking,
    /// No branch has been taken yet.
    Seeking,
    /// One has, or the whole condition is left out.
    Done,
}

struct Condition {
    state: State,
    has_else: bool,
    position: Position,
}

#[derive(Default)]
pub struct Conditions {
    open: Vec<Condition>,
}

/// What follows `.if` in the name of each directive that opens a condition.
const TESTS: [&str; 16] =
    ["", "ne", "eq", "gt", "ge", "lt", "le", "def", "ndef", "notdef", "b", "nb", "c", "nc", "eqs", "nes"];

impl Conditions {
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn truncate(&mut self, depth: usize) {
        self.open.truncate(depth);
    }

    pub fn is_skipping(&self) -> bool {
        self.open.last().is_some_and(|condition| condition.state != State::Taking)
    }

    pub fn check_closed(&self) -> Result<()> {
        self.open.last().map_or(Ok(()), |condition| Err(condition.position.error("this condition has no `.endif`")))
    }

    pub fn is_opener(directive: &str) -> bool {
        directive.strip_prefix(".if").is_some_and(|test| TESTS.contains(&test))
    }

    pub fn handles(directive: &str) -> bool {
        Self::is_opener(directive) || [".elseif", ".else", ".endif"].contains(&directive)
    }

    /// Follows a directive that it [handles](Self::handles). The cursor stands after the name.
    pub fn follow(&mut self, directive: &str, position: Position, parser: Parser) -> Result<()> {
        let decide = |test, parser| Ok(if holds(test, parser)? { State::Taking } else { State::Seeking });
        if let Some(test) = directive.strip_prefix(".if") {
            let state = if self.is_skipping() { State::Done } else { decide(test, parser)? };
            self.open.push(Condition { state, has_else: false, position });
            return Ok(());
        }
        let mut condition = self.open.pop().ok_or_else(|| position.error(format!("`{directive}` has no `.if`")))?;
        if directive != ".elseif" {
            parser.cursor.expect_end()?;
        }
        condition.state = match (directive, condition.state) {
            (".endif", _) => return Ok(()),
            _ if condition.has_else => return Err(position.error(format!("`{directive}` follows `.else`"))),
            (_, State::Taking | State::Done) => State::Done,
            (".else", State::Seeking) => State::Taking,
            (_, State::Seeking) => decide("", parser)?,
        };
        condition.has_else = directive == ".else";
        self.open.push(condition);
        Ok(())
    }
}

fn holds(test: &str, Parser { cursor, symbols, here }: Parser) -> Result<bool> {
    let holds = match test {
        "b" | "nb" => return Ok(cursor.is_at_end() == (test == "b")),
        "c" | "nc" => {
            let (left, right) =
                cursor.rest().split_once(',').ok_or_else(|| cursor.expected("two texts and a comma"))?;
            return Ok((left.trim_ascii() == right.trim_ascii()) == (test == "c"));
        }
        "eqs" | "nes" => {
            let left = cursor.string()?;
            cursor.expect(",")?;
            (left == cursor.string()?) == (test == "eqs")
        }
        "def" | "ndef" | "notdef" => {
            symbols.find(&cursor.name()?).is_some_and(|id| symbols[id].is_defined()) == (test == "def")
        }
        _ => compares(test, cursor, symbols, here)?,
    };
    cursor.expect_end().map(|()| holds)
}

fn compares(test: &str, cursor: &mut Cursor, symbols: &mut Symbols, here: Place) -> Result<bool> {
    let expression = Parser { cursor, symbols, here }.expression()?;
    let value = symbols.number(&expression)?;
    Ok(match test {
        "eq" => value == 0,
        "gt" => value > 0,
        "ge" => value >= 0,
        "lt" => value < 0,
        "le" => value <= 0,
        _ => value != 0,
    })
}
