//! The formats of a buffer descriptor. GCN has a field for the channels and one for their numbers. RDNA has one field,
//! which counts through the pairs that it supports.

use crate::Generation;

/// Each data format's name, and the bits of its channels from the lowest up.
const DATA_FORMATS: [(&str, &[u32]); 16] = [
    ("INVALID", &[]),
    ("8", &[8]),
    ("16", &[16]),
    ("8_8", &[8, 8]),
    ("32", &[32]),
    ("16_16", &[16, 16]),
    ("10_11_11", &[11, 11, 10]),
    ("11_11_10", &[10, 11, 11]),
    ("10_10_10_2", &[2, 10, 10, 10]),
    ("2_10_10_10", &[10, 10, 10, 2]),
    ("8_8_8_8", &[8, 8, 8, 8]),
    ("32_32", &[32, 32]),
    ("16_16_16_16", &[16, 16, 16, 16]),
    ("32_32_32", &[32, 32, 32]),
    ("32_32_32_32", &[32, 32, 32, 32]),
    ("RESERVED", &[]),
];

/// Where the last word of a descriptor has a `dst_sel` field for each of four registers, and the format above them.
const SELECT_SHIFTS: [u32; 4] = [0, 3, 6, 9];
const FORMAT_SHIFT: u32 = 12;

/// Sets of number formats, with a bit for each value of GCN's field.
const NORMALISED: u8 = 0b11;
const SCALED: u8 = 0b1100;
const INTEGER: u8 = 0b11_0000;
const FLOAT: u8 = 1 << 7;
const FIXED: u8 = NORMALISED | SCALED | INTEGER;

/// For each of GCN's data formats from 1 on, the number formats that it has on gfx10, and from gfx11.
const PAIRS: [(u8, u8); 14] = [
    (FIXED, FIXED),                     // 8
    (FIXED | FLOAT, FIXED | FLOAT),     // 16
    (FIXED, FIXED),                     // 8_8
    (INTEGER | FLOAT, INTEGER | FLOAT), // 32
    (FIXED | FLOAT, FIXED | FLOAT),     // 16_16
    (FIXED | FLOAT, FLOAT),             // 10_11_11
    (FIXED | FLOAT, FLOAT),             // 11_11_10
    (FIXED, NORMALISED | INTEGER),      // 10_10_10_2
    (FIXED, FIXED),                     // 2_10_10_10
    (FIXED, FIXED),                     // 8_8_8_8
    (INTEGER | FLOAT, INTEGER | FLOAT), // 32_32
    (FIXED | FLOAT, FIXED | FLOAT),     // 16_16_16_16
    (INTEGER | FLOAT, INTEGER | FLOAT), // 32_32_32
    (INTEGER | FLOAT, INTEGER | FLOAT), // 32_32_32_32
];

/// A format, as the values of GCN's two fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BufferFormat {
    pub data: u8,
    pub number: u8,
}

impl BufferFormat {
    /// That of a descriptor which leads nowhere.
    pub const INVALID: Self = Self { data: 0, number: 0 };
    const RESERVED: Self = Self { data: 15, number: 0 };

    /// The values of a `dst_sel` field.
    pub const SELECT_ZERO: u32 = 0;
    pub const SELECT_ONE: u32 = 1;
    pub const SELECT_FIRST_CHANNEL: u32 = 4;

    /// The format in the last word of a descriptor.
    pub fn of_word_3(word: u32, generation: Generation) -> Self {
        let field = (word >> FORMAT_SHIFT & field_mask(generation)) as u8;
        match generation {
            Generation::Gfx10 => Self::numbered(field, PAIRS.map(|(numbers, _)| numbers)),
            Generation::Gfx11 | Generation::Gfx12 => Self::numbered(field, PAIRS.map(|(_, numbers)| numbers)),
            _ => Self { data: field >> 3, number: field & 7 },
        }
    }

    /// What each of a format instruction's four registers stands for, by the last word of a descriptor.
    pub fn selects(word: u32) -> [u32; 4] {
        SELECT_SHIFTS.map(|shift| word >> shift & 7)
    }

    /// The name of its data format, and the bits of its channels from the lowest up.
    pub fn channels(self) -> (&'static str, &'static [u32]) {
        DATA_FORMATS[usize::from(self.data)]
    }

    /// A typed access has its format in the instruction, and takes the channels in order. This gives the mask of what
    /// it overrules in the last word of a descriptor, and the bits that say the same there; or nothing if `format` is
    /// too large for the instruction.
    pub fn overruled_by_typed_access(format: u32, generation: Generation) -> Option<(u32, u32)> {
        if format > field_mask(generation) {
            return None;
        }
        // GCN's instructions have the two fields in the other order.
        let field = if generation >= Generation::Gfx10 { format } else { (format & 15) << 3 | format >> 4 };
        let (_, widths) = Self::of_word_3(field << FORMAT_SHIFT, generation).channels();
        let selects = (Self::SELECT_FIRST_CHANNEL..).zip(SELECT_SHIFTS).take(widths.len());
        let bits = selects.fold(field << FORMAT_SHIFT, |bits, (select, shift)| bits | select << shift);
        let mask = field_mask(generation) << FORMAT_SHIFT | ((1 << FORMAT_SHIFT) - 1);
        Some((mask, bits))
    }

    fn numbered(field: u8, number_formats: [u8; PAIRS.len()]) -> Self {
        let Some(position) = field.checked_sub(1) else { return Self::INVALID };
        let pairs_of = |(data, numbers): (u8, u8)| {
            (0..8).filter(move |number| numbers >> number & 1 != 0).map(move |number| Self { data, number })
        };
        (1..).zip(number_formats).flat_map(pairs_of).nth(position.into()).unwrap_or(Self::RESERVED)
    }
}

fn field_mask(generation: Generation) -> u32 {
    if generation >= Generation::Gfx11 { 0x3f } else { 0x7f }
}
