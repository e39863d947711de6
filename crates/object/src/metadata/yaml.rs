//! Metadata as YAML, laid out as llc lays it out.
//!
//! An assembler splits the text into tokens before it reads it as YAML, and guesses the type even of a quoted scalar.
//! A general YAML writer allows for neither, and would let a name turn into a comment or a number. Hence this one.

use std::fmt::{self, Formatter, Write};

use rmpv::Value;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::{Dialect, MAX_DEPTH, Metadata, number, pal};

const KEY_WIDTH: usize = 16;
const BOOLEANS_AND_NULL: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];

impl fmt::Display for Metadata {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("---\n")?;
        self.block(f, &self.root, 0)?;
        f.write_str("...\n")
    }
}

impl Metadata {
    /// Whether a value takes lines of its own.
    fn is_block(&self, value: &Value) -> bool {
        match value {
            Value::Map(entries) => !entries.is_empty(),
            Value::Array(items) if self.dialect == Dialect::Version2 => items.iter().any(|item| self.is_block(item)),
            Value::Array(items) => !items.is_empty(),
            _ => false,
        }
    }

    /// Writes whole lines, the first of which is already indented.
    fn block(&self, f: &mut Formatter, value: &Value, indent: usize) -> fmt::Result {
        let indent_line = |f: &mut Formatter, index| write!(f, "{:1$}", "", if index == 0 { 0 } else { indent });
        match value {
            Value::Map(entries) if self.is_block(value) => {
                for (index, (key, member)) in entries.iter().enumerate() {
                    indent_line(f, index)?;
                    let key = self.key(key) + ":";
                    if self.is_block(member) {
                        write!(f, "{key}\n{:1$}", "", indent + 2)?;
                    } else {
                        write!(f, "{key:KEY_WIDTH$} ")?;
                    }
                    self.block(f, member, indent + 2)?;
                }
            }
            Value::Array(items) if self.is_block(value) => {
                for (index, item) in items.iter().enumerate() {
                    indent_line(f, index)?;
                    f.write_str("- ")?;
                    self.block(f, item, indent + 2)?;
                }
            }
            _ => writeln!(f, "{}", self.inline(value))?,
        }
        Ok(())
    }

    fn key(&self, key: &Value) -> String {
        match number(key).filter(|_| self.dialect == Dialect::Pal).and_then(pal::register_name) {
            Some(name) => format!("'{} ({name})'", self.inline(key)),
            None => self.inline(key).to_string(),
        }
    }

    fn inline(&self, value: &Value) -> impl fmt::Display {
        fmt::from_fn(move |f| match (value, value.as_u64(), value.as_str()) {
            (_, Some(number @ 1..), _) if self.dialect == Dialect::Pal => write!(f, "{number:#x}"),
            (_, _, Some(text)) => self.text(f, text),
            (Value::Array(items), ..) if !items.is_empty() => {
                write!(f, "[ {} ]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))
            }
            _ => write!(f, "{value}"),
        })
    }

    fn text(&self, f: &mut Formatter, text: &str) -> fmt::Result {
        let made_of = |others: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || others.contains(c));
        let stays_text = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_' || c == '.')
            && !BOOLEANS_AND_NULL.iter().any(|word| word.eq_ignore_ascii_case(text))
            && text.parse::<f64>().is_err()
            && !text.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("nan("));
        if stays_text && made_of("_.- ") && !text.ends_with(' ') && !text.starts_with(".end_") {
            return f.write_str(text);
        }
        if !stays_text && self.dialect != Dialect::Version2 {
            f.write_str("!str ")?;
        }
        const HARMLESS: &str = "_.- *:+@$,<>()[]&";
        if made_of(HARMLESS) {
            return write!(f, "'{text}'");
        }
        f.write_char('"')?;
        for c in text.chars() {
            if c.is_ascii_alphanumeric() || HARMLESS.contains(c) {
                f.write_char(c)?;
            } else if c <= '\u{ffff}' {
                write!(f, "\\u{:04x}", c as u32)?;
            } else {
                write!(f, "\\U{:08x}", c as u32)?;
            }
        }
        f.write_char('"')
    }
}

/// Reads one document. Aliases are refused, since they can multiply its size.
pub(super) fn parse(text: &str) -> Option<Value> {
    let mut parser = Parser::new_from_str(text);
    let mut open: Vec<Vec<Value>> = Vec::new();
    loop {
        let value = match parser.next_token().ok()?.0 {
            Event::StreamStart | Event::DocumentStart => continue,
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() < MAX_DEPTH => {
                open.push(Vec::new());
                continue;
            }
            Event::SequenceEnd => Value::Array(open.pop()?),
            Event::MappingEnd => {
                let mut items = open.pop()?.into_iter();
                Value::Map(std::iter::from_fn(|| Some((items.next()?, items.next()?))).collect())
            }
            Event::Scalar(text, TScalarStyle::Plain, ..) => match (text.parse::<u64>(), text.parse::<bool>()) {
                (Ok(number), _) => number.into(),
                (_, Ok(flag)) => flag.into(),
                _ => text.into(),
            },
            Event::Scalar(text, ..) => text.into(),
            _ => return None,
        };
        match open.last_mut() {
            Some(parent) => parent.push(value),
            None => return Some(value),
        }
    }
}
