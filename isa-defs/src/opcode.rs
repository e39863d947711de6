//! Looking up instructions in the table.

use std::ops::Range;
use std::sync::LazyLock;

use crate::table::{NAMES, ROWS, SPELLINGS};
use crate::{Feature, Format, Generation, Memory, Opcode, Processor, Row};

/// Ends the name of each row that stands for another with its `lds` bit set.
const LDS_SUFFIX: &str = "_lds";

/// Where each name starts in `NAMES`. Unlike a table of pointers, this needs no relocation at start-up.
static NAME_STARTS: [u16; Opcode::ALL.len() + 1] = {
    let mut starts = [0; Opcode::ALL.len() + 1];
    let mut names_passed = 0;
    let mut position = 0;
    while position < NAMES.len() {
        if NAMES.as_bytes()[position] == b' ' {
            names_passed += 1;
            starts[names_passed] = position as u16 + 1;
        }
        position += 1;
    }
    starts
};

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

    /// The variant's name, which is also the mnemonic unless the instruction was renamed.
    pub fn name(self) -> &'static str {
        let start = usize::from(NAME_STARTS[self as usize]);
        let next_start = usize::from(NAME_STARTS[self as usize + 1]);
        &NAMES[start..next_start - 1]
    }

    /// How a generation's assembly spells the instruction, without any suffix for the encoding or for [`Opcode::has_lds_bit`].
    pub fn mnemonic(self, generation: Generation) -> &'static str {
        let latest = SPELLINGS.iter().rfind(|spelling| spelling.opcode == self && spelling.since <= generation);
        latest.map_or_else(|| self.name().trim_end_matches(LDS_SUFFIX), |spelling| spelling.mnemonic)
    }

    /// Whether this is another load with its `lds` bit set, which the assembly writes as that load's last modifier.
    pub fn has_lds_bit(self) -> bool {
        self.name().ends_with(LDS_SUFFIX)
    }

    /// The same load with its `lds` bit set.
    pub fn with_lds_bit(self) -> Option<Opcode> {
        Self::from_name(&format!("{}{LDS_SUFFIX}", self.name()))
    }

    /// The inverse of [`Opcode::name`].
    pub fn from_name(name: &str) -> Option<Opcode> {
        static BY_NAME: LazyLock<Vec<Opcode>> = LazyLock::new(|| {
            let mut opcodes = Opcode::ALL.to_vec();
            opcodes.sort_unstable_by_key(|opcode| opcode.name());
            opcodes
        });
        let index = BY_NAME.binary_search_by_key(&name, |opcode| opcode.name()).ok()?;
        Some(BY_NAME[index])
    }

    /// The inverse of [`Opcode::mnemonic`]. Where two rows share a spelling, the renamed one wins.
    pub fn from_mnemonic(mnemonic: &str, generation: Generation) -> Option<Opcode> {
        let renamed = SPELLINGS.iter().filter(|spelling| spelling.mnemonic == mnemonic).map(|spelling| spelling.opcode);
        renamed.chain(Self::from_name(mnemonic)).find(|opcode| opcode.mnemonic(generation) == mnemonic)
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
