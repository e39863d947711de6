//! Looking up instructions in the table.

use std::ops::Range;

use crate::table::ROWS;
use crate::{Feature, Format, Generation, Memory, Opcode, Processor, Row};

/// By generation, format and the low byte of an opcode number, the first row that can match.
static FIRST_ROWS: [[[u16; 256]; Format::COUNT]; Generation::COUNT] = {
    let mut first = [[[u16::MAX; _]; _]; _];
    let mut generation = 0;
    while generation < Generation::COUNT {
        // Backwards, so that an earlier row overwrites a later one.
        let mut row = ROWS.len();
        while row > 0 {
            row -= 1;
            if let Some((format, number)) = ROWS[row].encoding_in(Generation::ALL[generation]) {
                first[generation][format as usize][number as u8 as usize] = row as u16;
            }
            if let Some(moved) = ROWS[row].moved_to_vop3 {
                first[generation][Format::Vop3 as usize][moved.number as u8 as usize] = row as u16;
            }
        }
        generation += 1;
    }
    first
};

/// By format, the rows from its first to its last.
static FORMAT_SPANS: [Range<u16>; Format::COUNT] = {
    let mut spans = [const { 0..0 }; _];
    let mut row = 0;
    while row < ROWS.len() {
        let span = &mut spans[ROWS[row].format as usize];
        if span.end == 0 {
            span.start = row as u16;
        }
        span.end = row as u16 + 1;
        row += 1;
    }
    spans
};

impl Opcode {
    #[inline]
    pub const fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// The inverse of [`Row::encoding`].
    pub fn from_encoding(format: Format, number: u16, processor: &Processor) -> Option<Opcode> {
        if number > 0xFF && format != Format::Vop3 {
            return None;
        }
        let first = FIRST_ROWS[processor.generation as usize][format as usize][usize::from(number as u8)];
        let candidates = Self::ALL.get(first.into()..)?;
        candidates.iter().copied().find(|opcode| opcode.row().encoding(processor) == Some((format, number)))
    }
}

impl Processor {
    #[inline]
    pub const fn supports(&self, opcode: Opcode) -> bool {
        opcode.row().encoding(self).is_some()
    }

    /// Its instructions whose rows have this format.
    pub fn opcodes(&self, format: Format) -> impl Iterator<Item = Opcode> {
        let span = &FORMAT_SPANS[format as usize];
        let rows = Opcode::ALL[span.start.into()..span.end.into()].iter().copied();
        rows.filter(move |&opcode| opcode.row().format == format && self.supports(opcode))
    }

    /// Its instructions of a format that access memory in this way.
    pub fn memory_opcodes(&self, format: Format, memory: Memory) -> impl Iterator<Item = Opcode> {
        let span = &FORMAT_SPANS[format as usize];
        let rows = Opcode::ALL[span.start.into()..span.end.into()].iter().copied();
        rows.filter(move |&opcode| {
            opcode.row().format == format && opcode.row().memory == Some(memory) && self.supports(opcode)
        })
    }

    /// Whether a vector memory atomic that the processor has can give back the old value.
    pub const fn atomic_returns(&self, opcode: Opcode) -> bool {
        use Opcode::*;
        !matches!(
            opcode,
            global_atomic_add_f32 | global_atomic_pk_add_f16 | buffer_atomic_add_f32 | buffer_atomic_pk_add_f16
        ) || self.has(Feature::GlobalFloatAddReturns)
    }
}

impl Opcode {
    /// The number with which the two halves of gfx12's barrier name that of the work-group.
    pub const WORK_GROUP_BARRIER: i16 = -1;

    /// Whether it is a barrier, or a half of one.
    #[inline]
    pub const fn is_barrier(self) -> bool {
        matches!(self, Self::s_barrier | Self::s_barrier_signal | Self::s_barrier_signal_isfirst | Self::s_barrier_wait)
    }
}
