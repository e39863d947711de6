//! Reads registers: `v3`, `vcc`, `s[4:7]`, `v[base+1]`, `[s0, s1]` and `v3.h`.

use super::cursor::Cursor;
use super::error::{ParseError, ParseErrorKind};
use crate::{Reg, RegRange, syntax};

/// Whether an operand of this name is read as a register, and so needs quotes to be a symbol.
pub fn is_register_name(word: &str) -> bool {
    numbered(without_half(word)).is_some() || named(word).is_some() || syntax::UNSUPPORTED_REGISTERS.contains(&word)
}

/// A VGPR's name without the suffix of a half. Any other word stays as it is.
fn without_half(word: &str) -> &str {
    let whole = syntax::HALF_SUFFIXES.iter().find_map(|suffix| word.strip_suffix(suffix));
    whole.filter(|whole| whole.starts_with('v')).unwrap_or(word)
}

/// Reads what may follow a register: whether it names the high half or the low one.
pub(super) fn read_half(cursor: &mut Cursor) -> Option<bool> {
    let position = syntax::HALF_SUFFIXES.iter().position(|&suffix| suffix == cursor.peek_word())?;
    cursor.eat(syntax::HALF_SUFFIXES[position]);
    Some(position == 1)
}

/// The letter of the file that a prefix stands for.
fn file(prefix: &str) -> Option<&str> {
    match prefix {
        "s" | "v" | "a" | "ttmp" => Some(prefix),
        "acc" => Some("a"),
        _ => None,
    }
}

/// The file and the digits of a word such as `v3`.
fn numbered(word: &str) -> Option<(&str, &str)> {
    let (prefix, digits) = word.split_at(word.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    Some((file(prefix)?, digits)).filter(|_| !digits.is_empty())
}

fn named(word: &str) -> Option<RegRange> {
    let may_lack_prefix = word == "scc" || word.starts_with("shared_") || word.starts_with("private_");
    if may_lack_prefix { format!("src_{word}").parse().ok() } else { word.parse().ok() }
}

pub(super) fn is_next(cursor: &Cursor) -> bool {
    let word = cursor.peek_word();
    is_register_name(word) || cursor.after_word().starts_with('[') && (word.is_empty() || file(word).is_some())
}

pub(super) fn read(cursor: &mut Cursor) -> Result<RegRange, ParseError> {
    if !cursor.eat("[") {
        return read_range(cursor);
    }
    let mut tuple = read_range(cursor)?;
    while cursor.eat(",") {
        let column = cursor.column();
        let next = read_range(cursor)?;
        let follows = next.first.index() == tuple.indices().end && next.first != Reg::agpr(0);
        let dwords = tuple.dwords.checked_add(next.dwords).filter(|_| follows);
        tuple.dwords = dwords.ok_or(ParseErrorKind::Expected("the register after the last one").at(column))?;
    }
    cursor.expect(']')?;
    Ok(tuple)
}

fn read_range(cursor: &mut Cursor) -> Result<RegRange, ParseError> {
    let column = cursor.column();
    let start = cursor.rest();
    let word = match without_half(cursor.peek_word()) {
        "" => cursor.word("a register")?,
        word => cursor.take(word.len()),
    };
    let range = if let Some((file, digits)) = numbered(word) {
        digits.parse().ok().and_then(|number| RegRange::numbered(file, number, number)).or_else(|| named(word))
    } else if let Some(file) = file(word) {
        cursor.expect('[')?;
        let first = cursor.integer()?;
        let last = if cursor.eat(":") { cursor.integer()? } else { first };
        cursor.expect(']')?;
        RegRange::numbered(file, first, last)
    } else {
        named(word)
    };
    range.ok_or_else(|| {
        let written = start[..start.len() - cursor.rest().len()].trim_end().to_owned();
        if word.starts_with("ttmp") || syntax::UNSUPPORTED_REGISTERS.contains(&word) {
            ParseErrorKind::UnsupportedRegister(written).at(column)
        } else {
            ParseErrorKind::UnknownRegister(written).at(column)
        }
    })
}
