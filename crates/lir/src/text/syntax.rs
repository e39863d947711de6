//! The small parts of a statement: names, operands, definitions and attributes. Names are not yet looked up.

use wavelift_ir::Align;
use wavelift_text::{Error, Result, Scanner};

use super::spelling::{VARIANCES, default_sign_bits};
use crate::facts::{Facts, Variance};

/// The name of a value, a block or an object, without its sigil.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub text: &'a str,
    line: u32,
    column: u32,
}

impl<'a> Name<'a> {
    /// A block's name has no sigil.
    pub fn parse(scanner: &mut Scanner<'a>, sigil: Option<&str>) -> Result<Self> {
        let line = scanner.line();
        let column = scanner.column();
        if let Some(sigil) = sigil {
            scanner.expect(sigil)?;
        }
        let is_name = |word: &&str| word.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let text = scanner.read("a name", |word| Some(word).filter(is_name))?;
        Ok(Self { text, line, column })
    }

    pub fn error(self, message: String) -> Error {
        Error { line: self.line, column: self.column, message }
    }
}

#[derive(Clone, Copy)]
pub enum Operand<'a> {
    Named(Name<'a>),
    Dword(u32),
    Boolean(bool),
}

impl<'a> Operand<'a> {
    pub fn parse(scanner: &mut Scanner<'a>) -> Result<Self> {
        if scanner.peek() == "%" {
            return Name::parse(scanner, Some("%")).map(Self::Named);
        }
        scanner.read("a value or a constant of 32 bits", |word| {
            word.parse().ok().map(Self::Boolean).or_else(|| dword(word).map(Self::Dword))
        })
    }

    /// Any operands, with commas between them. Attributes may follow.
    pub fn parse_list(scanner: &mut Scanner<'a>) -> Result<Vec<Self>> {
        let next = scanner.peek();
        let mut operands = Vec::new();
        if matches!(next, "%" | "true" | "false") || next.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
            operands.push(Self::parse(scanner)?);
            while scanner.eat(",") {
                operands.push(Self::parse(scanner)?);
            }
        }
        Ok(operands)
    }
}

/// The bits of a signed, unsigned or hexadecimal integer, or of a finite `f32` that is written with a point.
fn dword(word: &str) -> Option<u32> {
    if let Some(digits) = word.strip_prefix("0x") {
        u32::from_str_radix(digits, 16).ok()
    } else if word.contains('.') {
        word.parse().ok().filter(|float: &f32| float.is_finite()).map(f32::to_bits)
    } else {
        word.parse().ok().or_else(|| word.parse().ok().map(i32::cast_unsigned))
    }
}

/// A parameter or a result, with the facts that the text states.
#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub name: Name<'a>,
    is_boolean: bool,
    variance: Option<Variance>,
    zeros: Option<u32>,
    sign_bits: Option<u8>,
}

impl<'a> Definition<'a> {
    pub fn parse(scanner: &mut Scanner<'a>) -> Result<Self> {
        let name = Name::parse(scanner, Some("%"))?;
        let mut definition = Self { name, is_boolean: false, variance: None, zeros: None, sign_bits: None };
        if !scanner.eat(":") {
            return Ok(definition);
        }
        attributes(scanner, |scanner, word| {
            match word {
                "bool" => definition.is_boolean = true,
                "zeros" => definition.zeros = Some(scanner.number()?),
                "sign-bits" => {
                    let count = |word: &str| word.parse().ok().filter(|count| (1..=32).contains(count));
                    definition.sign_bits = Some(scanner.read("a count from 1 to 32", count)?);
                }
                _ if definition.variance.is_none() && VARIANCES.value(word).is_some() => {
                    definition.variance = VARIANCES.value(word);
                }
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        Ok(definition)
    }

    /// The stated facts, and the `implied` ones where none are stated.
    pub fn facts(&self, implied: Facts) -> Result<Facts> {
        let is_boolean = self.is_boolean || implied.is_boolean;
        if is_boolean && (self.zeros.is_some() || self.sign_bits.is_some()) {
            return Err(self.name.error(format!("%{} is a boolean, so it has no known bits", self.name.text)));
        }
        let zeros = self.zeros.unwrap_or(implied.zeros);
        Ok(Facts {
            zeros,
            sign_bits: self.sign_bits.unwrap_or(default_sign_bits(implied, zeros)),
            is_boolean,
            variance: self.variance.unwrap_or(implied.variance),
        })
    }
}

/// Reads attributes, in any order, for as long as words follow. `read` gets each word, reads what belongs to it, and
/// tells whether the word may stand here.
pub fn attributes<'a>(
    scanner: &mut Scanner<'a>,
    mut read: impl FnMut(&mut Scanner<'a>, &'a str) -> Result<bool>,
) -> Result<()> {
    let mut seen = Vec::new();
    while scanner.peek().starts_with(|c: char| c.is_ascii_alphabetic()) {
        let start = scanner.clone();
        let word = scanner.take();
        if seen.contains(&word) {
            return Err(start.error(format_args!("`{word}` is given twice")));
        } else if !read(scanner, word)? {
            return Err(start.error(format_args!("`{word}` cannot stand here")));
        }
        seen.push(word);
    }
    Ok(())
}

pub fn alignment(scanner: &mut Scanner) -> Result<Align> {
    scanner.read("an alignment, which is a power of two", |word| Align::new(word.parse().ok()?))
}
