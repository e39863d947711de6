//! The formats of a buffer descriptor. GCN has a field for the channels and one for their numbers. RDNA has one field,
//! which counts through the pairs that it supports.

use crate::Generation;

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

    /// The format in the last word of a descriptor.
    pub fn of_word_3(word: u32, generation: Generation) -> Self {
        let field = (word >> 12) as u8;
        match generation {
            Generation::Gfx10 => Self::numbered(field & 0x7f, PAIRS.map(|(numbers, _)| numbers)),
            Generation::Gfx11 | Generation::Gfx12 => Self::numbered(field & 0x3f, PAIRS.map(|(_, numbers)| numbers)),
            _ => Self { data: field >> 3 & 15, number: field & 7 },
        }
    }

    fn numbered(field: u8, number_formats: [u8; PAIRS.len()]) -> Self {
        let Some(position) = field.checked_sub(1) else { return Self::INVALID };
        let pairs_of = |(data, numbers): (u8, u8)| {
            (0..8).filter(move |number| numbers >> number & 1 != 0).map(move |number| Self { data, number })
        };
        (1..).zip(number_formats).flat_map(pairs_of).nth(position.into()).unwrap_or(Self::RESERVED)
    }
}
