//! The number types that arguments are written and printed in.

use std::fmt;
use std::str::FromStr;

use half::f16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Class {
    Signed,
    Unsigned,
    Float,
}

/// A number type such as `f32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Element {
    class: Class,
    /// The size in bytes.
    pub size: usize,
}

impl Element {
    pub const U8: Self = Self { class: Class::Unsigned, size: 1 };
    pub const I32: Self = Self { class: Class::Signed, size: 4 };
    pub const U32: Self = Self { class: Class::Unsigned, size: 4 };

    /// The type that NumPy and this command call by `letter`, if there is one of this size.
    pub fn new(letter: char, size: usize) -> Option<Self> {
        let class = match (letter, size) {
            ('i', 1 | 2 | 4 | 8) => Class::Signed,
            ('u', 1 | 2 | 4 | 8) => Class::Unsigned,
            ('f', 2 | 4 | 8) => Class::Float,
            _ => return None,
        };
        Some(Self { class, size })
    }

    /// Splits a `:TYPE` off the end of `text`, if it has one.
    pub fn split_suffix(text: &str) -> Result<(&str, Option<Self>), String> {
        text.split_once(':').map_or(Ok((text, None)), |(rest, name)| Ok((rest, Some(name.parse()?))))
    }

    pub fn letter(self) -> char {
        match self.class {
            Class::Signed => 'i',
            Class::Unsigned => 'u',
            Class::Float => 'f',
        }
    }

    fn bits(self) -> u32 {
        self.size as u32 * 8
    }

    fn float_bits(self, value: f64) -> u64 {
        match self.size {
            2 => f16::from_f64(value).to_bits().into(),
            4 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        }
    }

    /// Refuses a number that is too large for the type. Only `inf` gives infinity.
    fn parse_float(self, text: &str) -> Option<u64> {
        let (bits, is_infinite) = match self.size {
            2 => text.parse().map(f16::from_f64).map(|value| (value.to_bits().into(), value.is_infinite())),
            4 => text.parse().map(|value: f32| (value.to_bits().into(), value.is_infinite())),
            _ => text.parse().map(|value: f64| (value.to_bits(), value.is_infinite())),
        }
        .ok()?;
        (!is_infinite || text.to_ascii_lowercase().contains("inf")).then_some(bits)
    }

    /// The bits of a decimal number, or of a bit pattern that starts with `0x`.
    pub fn parse_number(self, text: &str) -> Result<u64, String> {
        let span = 1i128 << self.bits();
        let within = |value: i128, least: i128| (least..least + span).contains(&value).then_some(value as u64);
        let bits = match (text.strip_prefix("0x"), self.class) {
            (Some(digits), _) => i128::from_str_radix(digits, 16).ok().and_then(|value| within(value, 0)),
            (None, Class::Signed) => text.parse().ok().and_then(|value| within(value, -span / 2)),
            (None, Class::Unsigned) => text.parse().ok().and_then(|value| within(value, 0)),
            (None, Class::Float) => self.parse_float(text),
        };
        bits.ok_or_else(|| format!("`{text}` is not a number that fits {self}"))
    }

    /// The bits of the number `index`; integers wrap.
    pub fn iota(self, index: usize) -> u64 {
        if self.class == Class::Float { self.float_bits(index as f64) } else { index as u64 }
    }

    /// Lays numbers out in memory order.
    pub fn pack(self, numbers: impl Iterator<Item = u64>) -> Vec<u8> {
        numbers.flat_map(|bits| bits.to_le_bytes().into_iter().take(self.size)).collect()
    }

    /// One element's bytes as text that `parse_number` reads back.
    pub fn format(self, bytes: &[u8]) -> String {
        let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let unused = 64 - self.bits();
        match (self.class, self.size) {
            (Class::Signed, _) => ((bits as i64) << unused >> unused).to_string(),
            (Class::Unsigned, _) => bits.to_string(),
            (Class::Float, 2) => format!("{:?}", f16::from_bits(bits as u16)),
            (Class::Float, 4) => format!("{:?}", f32::from_bits(bits as u32)),
            (Class::Float, _) => format!("{:?}", f64::from_bits(bits)),
        }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.letter(), self.bits())
    }
}

impl FromStr for Element {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let mut all = ['i', 'u', 'f'].into_iter().flat_map(|letter| [1, 2, 4, 8].map(|size| Self::new(letter, size)));
        all.find_map(|element| element.filter(|element| element.to_string() == name)).ok_or_else(|| {
            format!("`{name}` is not a number type; those are i8, i16, i32, i64, u8, u16, u32, u64, f16, f32 and f64")
        })
    }
}
