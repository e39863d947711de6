//! Integer and float literals, in every spelling that LLVM has had.
//!
//! A decimal or hexadecimal fraction is rounded once, straight to its type. The other spellings give exact bits.

use half::{bf16, f16};
use num_bigint::BigInt;
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, Round};

use super::lexer::{Kind, Token};
use super::{Parser, Result};
use crate::{Const, ErrorKind, Module, Type, TypeKind, limits};

/// Reading a number takes quadratic time, so one that is longer than this is not read.
const MAX_DIGITS: usize = limits::INTEGER_BITS as usize;

/// The width of a float's format.
#[derive(Clone, Copy)]
struct FloatFormat {
    total_bits: u32,
    fraction_bits: u32,
}

impl FloatFormat {
    fn of(ty: Type) -> Self {
        let (total_bits, fraction_bits) = match ty {
            Type::HALF => (16, 10),
            Type::BFLOAT => (16, 7),
            Type::FLOAT => (32, 23),
            _ => (64, 52),
        };
        Self { total_bits, fraction_bits }
    }

    fn sign(self) -> u64 {
        1 << (self.total_bits - 1)
    }

    fn infinity(self) -> u64 {
        self.sign() - (1 << self.fraction_bits)
    }

    fn quiet_bit(self) -> u64 {
        1 << (self.fraction_bits - 1)
    }
}

impl Parser<'_> {
    /// Reads `-12`, `u0xFF` or `s0xFF`.
    pub(super) fn integer(&mut self, ty: Type) -> Result<Const> {
        let token = self.lex.take();
        let TypeKind::Int(bits) = *self.module.types.kind(ty) else {
            return Err(self.mismatch(token, "an integer", ty));
        };
        let Module { constants, types, .. } = &mut self.module;
        if let Ok(small) = token.text.parse::<i64>()
            && bits <= u128::BITS
        {
            return Ok(constants.scalar(types, ty, small as u128));
        }
        let most_bits = bits.max(u128::BITS);
        match long_integer(token.text).filter(|value| value.bits() <= most_bits.into()) {
            Some(value) => Ok(constants.integer(types, ty, value)),
            None => Err(token.error(ErrorKind::Limit, format!("this is not an integer of at most {most_bits} bits"))),
        }
    }

    pub(super) fn float(&mut self, ty: Type) -> Result<Const> {
        let token = self.lex.take();
        if !self.module.types.is_float(ty) {
            if self.refuse_wide_float(token.position(), ty) {
                self.lex.skip_argument()?;
                return Ok(self.poison(ty));
            }
            return Err(self.mismatch(token, "a floating-point number", ty));
        }
        let magnitude = token.text.strip_prefix(['+', '-']).unwrap_or(token.text);
        let bits = if token.text.starts_with("f0x") || token.text.starts_with("0x") && !is_hex_fraction(magnitude) {
            self.float_bits(token, ty)?
        } else {
            let sign = if token.text.starts_with('-') { FloatFormat::of(ty).sign() } else { 0 };
            sign | self.float_magnitude(token, magnitude, ty)?
        };
        Ok(self.module.constants.scalar(&self.module.types, ty, bits.into()))
    }

    /// The type's own bits after `f0x`, `0xH` or `0xR`; or after a plain `0x`, those of an equal double.
    fn float_bits(&self, token: Token, ty: Type) -> Result<u64> {
        let hex = |digits| hex_number(digits).ok_or_else(|| malformed(token));
        let bits = match token.text.split_at_checked(3) {
            Some(("f0x", digits)) => {
                Some(hex(digits)?).filter(|_| 4 * digits.len() == FloatFormat::of(ty).total_bits as usize)
            }
            Some(("0xH", digits)) => Some(hex(digits)?).filter(|&bits| ty == Type::HALF && bits <= 0xffff),
            Some(("0xR", digits)) => Some(hex(digits)?).filter(|&bits| ty == Type::BFLOAT && bits <= 0xffff),
            _ => narrow_exactly(hex(&token.text[2..])?, ty),
        };
        bits.ok_or_else(|| self.mismatch(token, "a number with these bits", ty))
    }

    /// The bits of a name or a fraction without its sign.
    fn float_magnitude(&mut self, token: Token, text: &str, ty: Type) -> Result<u64> {
        let format = FloatFormat::of(ty);
        // Letter case is free and `infinity` is a name too, as in Rust's `parse`. Stored IR files rely on that.
        match text {
            "qnan" => return Ok(format.infinity() | format.quiet_bit()),
            "nan" if self.lex.at(b'(') => {
                return Ok(format.infinity() | format.quiet_bit() | self.nan_payload(0, ty)?);
            }
            // Without a payload its bits would be those of infinity.
            "snan" => return Ok(format.infinity() | self.nan_payload(1, ty)?),
            _ if text.eq_ignore_ascii_case("nan") => return Ok(format.infinity() | format.quiet_bit()),
            _ if text.eq_ignore_ascii_case("inf") || text.eq_ignore_ascii_case("infinity") => {
                return Ok(format.infinity());
            }
            _ => {}
        }
        let bits = round_fraction(text, ty).ok_or_else(|| malformed(token))?;
        if bits == format.infinity() {
            self.warn_of_range(token, ty, "infinity");
        } else if bits == 0 && !is_zero(text) {
            self.warn_of_range(token, ty, "zero");
        }
        Ok(bits)
    }

    #[cold]
    fn warn_of_range(&mut self, token: Token, ty: Type, rounded: &str) {
        let message =
            format!("this number is outside the range of {}, and becomes {rounded}", self.module.types.display(ty));
        self.warn(token, message);
    }

    /// Reads `(0x5)`.
    fn nan_payload(&mut self, least: u64, ty: Type) -> Result<u64> {
        self.lex.expect(b'(')?;
        let token = self.lex.expect_kind(Kind::Float, "a payload such as `0x1`")?;
        let payload = token.text.strip_prefix("0x").and_then(hex_number).ok_or_else(|| malformed(token))?;
        if !(least..FloatFormat::of(ty).quiet_bit()).contains(&payload) {
            return Err(self.mismatch(token, "a NaN with this payload", ty));
        }
        self.lex.expect(b')')?;
        Ok(payload)
    }
}

#[cold]
fn malformed(token: Token) -> crate::Error {
    let spelling: String = token.text.chars().take(40).collect();
    token.error(ErrorKind::Syntax, format!("expected a number, found `{spelling}`"))
}

fn is_hex(digits: &str) -> bool {
    !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

fn hex_number(digits: &str) -> Option<u64> {
    u64::from_str_radix(digits, 16).ok().filter(|_| is_hex(digits))
}

fn long_integer(text: &str) -> Option<BigInt> {
    if text.len() > MAX_DIGITS {
        return None;
    }
    let Some((prefix, digits)) = text.split_once("0x") else { return text.parse().ok() };
    let value = BigInt::parse_bytes(digits.as_bytes(), 16).filter(|_| is_hex(digits))?;
    // The sign of `s0x` is its highest set bit, however many zeros lead it.
    let is_negative = prefix == "s" && value.bits() > 0;
    Some(if is_negative { &value - (BigInt::from(1) << value.bits()) } else { value })
}

fn is_hex_fraction(text: &str) -> bool {
    text.starts_with("0x") && text.contains(['p', 'P'])
}

/// Whether every digit before a fraction's exponent is zero.
fn is_zero(text: &str) -> bool {
    let exponent_letters = if is_hex_fraction(text) { ['p', 'P'] } else { ['e', 'E'] };
    text.chars().take_while(|c| !exponent_letters.contains(c)).all(|c| matches!(c, '0' | '.' | 'x'))
}

/// The bits of the nearest `ty` to `1.5e3` or `0x1.8p3`.
fn round_fraction(text: &str, ty: Type) -> Option<u64> {
    fn round<F: Float>(text: &str) -> Option<u64> {
        if text.len() > MAX_DIGITS {
            return None;
        }
        Some(F::from_str_r(text, Round::NearestTiesToEven).ok()?.value.to_bits() as u64)
    }
    let is_digit = |c: char| c.is_ascii_digit() || c == '.';
    if !text.starts_with(is_digit) || !text.ends_with(is_digit) {
        return None;
    }
    // The standard library is faster, but reads neither hexadecimal nor 16-bit floats.
    match (ty, is_hex_fraction(text)) {
        (Type::HALF, _) => round::<Half>(text),
        (Type::BFLOAT, _) => round::<BFloat>(text),
        (Type::FLOAT, true) => round::<Single>(text),
        (Type::FLOAT, false) => Some(text.parse::<f32>().ok()?.to_bits().into()),
        (_, true) => round::<Double>(text),
        (_, false) => Some(text.parse::<f64>().ok()?.to_bits()),
    }
}

/// The bits of the `ty` that equals the double with these bits, if there is one.
fn narrow_exactly(bits: u64, ty: Type) -> Option<u64> {
    let value = f64::from_bits(bits);
    if value.is_nan() {
        // By hand, because a conversion may quieten it.
        let double = FloatFormat::of(Type::DOUBLE);
        let narrow = FloatFormat::of(ty);
        let dropped_bits = double.fraction_bits - narrow.fraction_bits;
        let fraction = bits & ((1 << double.fraction_bits) - 1);
        let sign = if value.is_sign_negative() { narrow.sign() } else { 0 };
        return (fraction.trailing_zeros() >= dropped_bits)
            .then(|| sign | narrow.infinity() | fraction >> dropped_bits);
    }
    let (narrowed, widened) = match ty {
        Type::FLOAT => ((value as f32).to_bits().into(), f64::from(value as f32)),
        Type::HALF => (f16::from_f64(value).to_bits().into(), f16::from_f64(value).to_f64()),
        Type::BFLOAT => (bf16::from_f64(value).to_bits().into(), bf16::from_f64(value).to_f64()),
        _ => (bits, value),
    };
    (widened.to_bits() == bits).then_some(narrowed)
}
