//! The parameters of macros, the arguments of calls, and the putting of one in the place of the other.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::cursor::{Cursor, leading_word};
use super::lines::{Line, quoted_length};
use crate::error::Result;
use crate::limits;

/// What `\name` stands for, by name. `@` and `+` are the two counters.
pub type Bindings = FxHashMap<String, String>;

#[derive(Clone)]
pub struct Macro {
    parameters: Vec<Parameter>,
    pub body: Rc<[Line]>,
    pub calls: u64,
}

#[derive(Clone)]
struct Parameter {
    name: String,
    default: String,
    is_required: bool,
    takes_rest: bool,
}

impl Macro {
    /// Reads the parameters, up to the end of the line.
    pub fn new(cursor: &mut Cursor, body: Rc<[Line]>) -> Result<Self> {
        let mut parameters: Vec<Parameter> = Vec::new();
        cursor.eat(",");
        while !cursor.is_at_end() {
            let position = cursor.position();
            let name = cursor.word("the name of a parameter")?;
            if parameters.iter().any(|earlier| earlier.name == name || earlier.takes_rest) {
                return Err(position.error(format!("`{name}` is named twice, or follows a `:vararg`")));
            } else if parameters.len() == limits::MACRO_PARAMETERS {
                return Err(position.limit(format!("a macro can have {} parameters", limits::MACRO_PARAMETERS)));
            }
            let is_qualified = cursor.eat(":");
            if is_qualified && !["req", "vararg"].contains(&cursor.peek_word()) {
                return Err(cursor.expected("`req` or `vararg`"));
            }
            let qualifier = if is_qualified { cursor.take_word() } else { String::new() };
            let default = if cursor.eat("=") { argument(cursor) } else { String::new() };
            parameters.push(Parameter {
                name,
                default,
                is_required: qualifier == "req",
                takes_rest: qualifier == "vararg",
            });
            cursor.eat(",");
        }
        Ok(Self { parameters, body, calls: 0 })
    }

    /// Reads a call's arguments, up to the end of the line.
    pub fn bind(&self, cursor: &mut Cursor) -> Result<Bindings> {
        let mut values = vec![String::new(); self.parameters.len()];
        let mut index = 0;
        while !cursor.is_at_end() {
            let position = cursor.position();
            let word = cursor.peek_word();
            let after = cursor.rest()[word.len()..].trim_ascii_start();
            let is_in_rest = self.parameters.get(index).is_some_and(|parameter| parameter.takes_rest);
            if !word.is_empty() && after.starts_with('=') && !after.starts_with("==") {
                match self.parameters.iter().position(|parameter| parameter.name == word) {
                    Some(named) => {
                        index = named;
                        cursor.take_word();
                        cursor.eat("=");
                    }
                    None if is_in_rest => {}
                    None => return Err(position.error(format!("the macro has no parameter `{word}`"))),
                }
            }
            let too_many = || position.error(format!("the macro takes only {} arguments", values.len()));
            values[index] = if self.parameters.get(index).ok_or_else(too_many)?.takes_rest {
                let rest = cursor.rest().to_owned();
                cursor.advance(rest.len());
                rest
            } else {
                argument(cursor)
            };
            index += 1;
            cursor.eat(",");
        }
        let bind = |(parameter, value): (&Parameter, String)| match value.is_empty() {
            true if parameter.is_required => Err(cursor.expected(&format!("an argument for `{}`", parameter.name))),
            true => Ok((parameter.name.clone(), parameter.default.clone())),
            false => Ok((parameter.name.clone(), value)),
        };
        self.parameters.iter().zip(values).map(bind).collect()
    }
}

/// Reads one argument, without its quotes. Outside brackets it ends at a comma, or at a blank that has no operator
/// beside it.
pub fn argument(cursor: &mut Cursor) -> String {
    let is_operator = |character: char| "+-*/%&|^<>=!~".contains(character);
    let mut value = String::new();
    let mut depth = 0usize;
    let mut rest = cursor.rest();
    while let Some(character) = rest.chars().next() {
        let mut length = character.len_utf8();
        match character {
            ',' if depth == 0 => break,
            ' ' | '\t' => {
                let after = rest.trim_ascii_start();
                if depth == 0 && !value.ends_with(is_operator) && !after.starts_with(is_operator) {
                    break;
                }
                length = rest.len() - after.len();
            }
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            '"' | '\'' => length = quoted_length(rest),
            _ => {}
        }
        let (piece, after) = rest.split_at(length);
        value += piece.strip_prefix('"').and_then(|inside| inside.strip_suffix('"')).unwrap_or(piece);
        rest = after;
    }
    let length = cursor.rest().len() - rest.len();
    cursor.advance(length);
    value
}

/// The line with its parameters replaced, unless that is longer than `room`. `\()` ends a name, and stands for nothing.
pub fn substitute(line: &Line, bindings: &Bindings, room: u64) -> Option<Line> {
    let Some(first) = line.text.find('\\') else { return Some(line.clone()) };
    let mut text = String::new();
    let mut rest = &*line.text;
    while let Some((before, after)) = rest.split_once('\\') {
        let name = if after.starts_with(['@', '+']) { &after[..1] } else { leading_word(after) };
        let (replacement, length) = match bindings.get(name) {
            Some(value) => (value.as_str(), name.len()),
            None if after.starts_with("()") => ("", 2),
            None => ("\\", 0),
        };
        text.extend([before, replacement]);
        rest = &after[length..];
        if text.len() as u64 > room {
            return None;
        }
    }
    text += rest;
    Some(Line { text: text.into(), unshifted: line.unshifted.min(first), ..line.clone() })
}
