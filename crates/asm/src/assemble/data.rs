//! The directives that put data or padding in a section.

use wavelift_object::unit::MAX_ALIGN;

use super::output::{FixupKind, Output, little_endian};
use crate::error::{Position, Result};
use crate::read::{Cursor, Directive, Reader};

/// Returns false if the directive is of another kind.
pub fn follow(
    Directive { name, position, cursor }: &mut Directive,
    reader: &mut Reader,
    output: &mut Output,
) -> Result<bool> {
    let mut data = Data { cursor, reader, output, position: *position };
    match name.as_str() {
        ".byte" => data.each(|data| data.integer(1))?,
        ".short" | ".hword" | ".value" | ".2byte" => data.each(|data| data.integer(2))?,
        ".long" | ".int" | ".4byte" => data.each(|data| data.integer(4))?,
        ".quad" | ".8byte" => data.each(|data| data.integer(8))?,
        ".float" | ".single" => data.each(|data| data.float(|text| Some(text.parse::<f32>().ok()?.to_le_bytes())))?,
        ".double" => data.each(|data| data.float(|text| Some(text.parse::<f64>().ok()?.to_le_bytes())))?,
        ".ascii" => data.each(|data| data.string(b""))?,
        ".asciz" | ".string" => data.each(|data| data.string(b"\0"))?,
        ".uleb128" => data.each(|data| data.leb128(|value| value.cast_unsigned().into(), 0..128))?,
        ".sleb128" => data.each(|data| data.leb128(i128::from, -64..64))?,
        ".zero" | ".space" | ".skip" => {
            let count = data.reader.count(data.cursor)?;
            data.pad(count)?;
        }
        ".org" => data.origin()?,
        ".fill" => data.fill()?,
        ".align" | ".balign" => data.align(Some, 1)?,
        ".balignw" => data.align(Some, 2)?,
        ".balignl" => data.align(Some, 4)?,
        ".p2align" => data.align(power_of_two, 1)?,
        ".p2alignw" => data.align(power_of_two, 2)?,
        ".p2alignl" => data.align(power_of_two, 4)?,
        _ => return Ok(false),
    }
    Ok(true)
}

fn power_of_two(exponent: u64) -> Option<u64> {
    1u64.checked_shl(exponent.try_into().ok()?)
}

pub fn check_alignment(align: Option<u64>, position: Position) -> Result<u64> {
    let valid = align.map(|align| align.max(1)).filter(|align| align.is_power_of_two() && *align <= MAX_ALIGN);
    valid.ok_or_else(|| position.error(format!("an alignment must be a power of two, up to {MAX_ALIGN} bytes")))
}

struct Data<'a> {
    cursor: &'a mut Cursor,
    reader: &'a mut Reader,
    output: &'a mut Output,
    position: Position,
}

impl Data<'_> {
    /// Reads a list, which may be empty.
    fn each(&mut self, item: impl Fn(&mut Self) -> Result<()>) -> Result<()> {
        let mut has_more = !self.cursor.is_at_end();
        while has_more {
            self.position = self.cursor.position();
            item(self)?;
            self.reader.here = self.output.here();
            has_more = self.cursor.eat(",");
        }
        Ok(())
    }

    fn integer(&mut self, size: u8) -> Result<()> {
        let offset = self.output.here().offset;
        let expression = self.reader.expression(self.cursor)?;
        let known = self.reader.symbols.evaluate(&expression)?.ok().and_then(|value| value.as_number());
        self.output.append(&little_endian(known.unwrap_or(0), size, self.position)?, self.position)?;
        if known.is_none() { self.output.add_fixup(offset, FixupKind::Data(size), expression) } else { Ok(()) }
    }

    fn float<const N: usize>(&mut self, encode: fn(&str) -> Option<[u8; N]>) -> Result<()> {
        let text = self.cursor.rest().split(',').next().unwrap_or_default();
        let bytes = encode(text.trim_ascii_end()).ok_or_else(|| self.cursor.expected("a decimal float"))?;
        self.cursor.advance(text.len());
        self.output.append(&bytes, self.position)
    }

    fn string(&mut self, terminator: &[u8]) -> Result<()> {
        let bytes = self.cursor.string()?;
        self.output.append(&[&bytes, terminator].concat(), self.position)
    }

    /// `last` holds the values that need no further byte.
    fn leb128(&mut self, widen: fn(i64) -> i128, last: std::ops::Range<i128>) -> Result<()> {
        let mut value = widen(self.reader.number(self.cursor)?);
        while !last.contains(&value) {
            self.output.append(&[value as u8 | 0x80], self.position)?;
            value >>= 7;
        }
        self.output.append(&[value as u8 & 0x7F], self.position)
    }

    /// Reads `, VALUE` into so many bytes. The value, or both, may be left out.
    fn pattern(&mut self, size: u8) -> Result<Option<Vec<u8>>> {
        if !self.cursor.eat(",") || self.cursor.rest().starts_with(',') {
            return Ok(None);
        }
        let position = self.cursor.position();
        little_endian(self.reader.number(self.cursor)?, size, position).map(Some)
    }

    fn pad(&mut self, count: u64) -> Result<()> {
        let pattern = self.pattern(1)?.unwrap_or(vec![0]);
        self.output.repeat(&pattern, count, self.position)
    }

    fn origin(&mut self) -> Result<()> {
        let here = self.output.here();
        let expression = self.reader.expression(self.cursor)?;
        let value = self.reader.symbols.value(&expression)?;
        let place = value.as_place().filter(|place| place.section == here.section);
        let offset = place.map(|place| place.offset).or(value.as_number().and_then(|number| number.try_into().ok()));
        let count = offset.and_then(|offset| offset.checked_sub(here.offset));
        self.pad(count.ok_or_else(|| expression.position.error("`.org` can only go forward in its section"))?)
    }

    fn fill(&mut self) -> Result<()> {
        let count = self.reader.count(self.cursor)?;
        let size = if self.cursor.eat(",") { self.reader.count(self.cursor)? } else { 1 };
        let size = u8::try_from(size).ok().filter(|&size| size <= 8);
        let size = size.ok_or_else(|| self.position.error("`.fill` repeats at most 8 bytes"))?;
        // The value has at most four bytes, and zeros follow them.
        let mut pattern = self.pattern(size.clamp(1, 4))?.unwrap_or_default();
        pattern.resize(size.into(), 0);
        self.output.repeat(&pattern, if size == 0 { 0 } else { count }, self.position)
    }

    /// Reads `ALIGNMENT[, [VALUE][, MOST_BYTES]]`. Without a value, code is padded with `s_nop`.
    fn align(&mut self, to_bytes: fn(u64) -> Option<u64>, pattern_size: u8) -> Result<()> {
        let position = self.cursor.position();
        let align = check_alignment(to_bytes(self.reader.count(self.cursor)?), position)?;
        let pattern = self.pattern(pattern_size)?;
        let most = if self.cursor.eat(",") { self.reader.count(self.cursor)? } else { 0 };
        self.output.raise_alignment(align, position)?;
        let offset = self.output.here().offset;
        let gap = offset.next_multiple_of(align) - offset;
        if most > 0 && gap > most {
            return Ok(());
        }
        if pattern.is_some() && !gap.is_multiple_of(pattern_size.into()) {
            return Err(position.error(format!("a gap of {gap} bytes cannot be filled with values of {pattern_size}")));
        }
        let usual = if self.output.section().is_code() { self.output.filler.to_vec() } else { vec![0] };
        let pattern = pattern.unwrap_or(usual);
        let size = pattern.len() as u64;
        self.output.repeat(&[0], gap % size, position)?;
        self.output.repeat(&pattern, gap / size, position)
    }
}
