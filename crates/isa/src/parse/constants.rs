//! The bits that a written number stands for in an operand of some type.

use half::{bf16, f16};

use crate::{Constant, FIRST_FLOAT_CODE, Processor, Type, syntax};

/// The float that `text` starts with, and its length. A float has a point or an exponent.
pub(super) fn leading_float(text: &str) -> Option<(f64, usize)> {
    fn after_digits(text: &str) -> &str {
        text.trim_start_matches(|c: char| c.is_ascii_digit())
    }
    let after_whole = after_digits(text.strip_prefix('-').unwrap_or(text));
    let after_fraction = after_whole.strip_prefix('.').map_or(after_whole, after_digits);
    let exponent = after_fraction.strip_prefix(['e', 'E']).map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest));
    let after = exponent.map_or(after_fraction, after_digits);
    let length = text.len() - after.len();
    let value = text[..length].parse().ok().filter(|_| after.len() < after_whole.len())?;
    Some((value, length))
}

/// An integer is the inline constant with those bits if there is one, and otherwise the contents of the literal.
pub(super) fn integer_bits(integer: i64, ty: Type, processor: &Processor) -> Option<u64> {
    let mask = ty.constant_mask();
    let bits = integer.cast_unsigned() & mask;
    let fits_signed = integer < 0 && integer.cast_unsigned() | mask >> 1 == u64::MAX;
    if bits != integer.cast_unsigned() && !fits_signed {
        return None;
    }
    if matches!(ty, Type::Target | Type::Imm16) || ty.is_inline(bits, processor) {
        return Some(bits);
    }
    // All 64 bits of a double may be given, if the literal can hold them.
    let is_whole_double = ty == Type::F64 && bits > u32::MAX.into() && ty.literal_for(bits).is_some();
    if is_whole_double { Some(bits) } else { literal_bits(bits.try_into().ok()?, ty, processor) }
}

pub(super) fn literal_bits(dword: u32, ty: Type, processor: &Processor) -> Option<u64> {
    let fits = u64::from(dword) <= ty.constant_mask();
    ty.decode_constant(Constant::Literal(dword), processor).filter(|_| fits)
}

/// A float is rounded to the operand's format, but it must not overflow or vanish.
pub(super) fn float_bits(value: f64, ty: Type, processor: &Processor) -> Option<u64> {
    let is_value = |text: &&str| text.parse() == Ok(value);
    if let Some(position) = syntax::inline_floats(ty).iter().position(is_value)
        && let Some(bits) = ty.decode_constant(Constant::Inline(FIRST_FLOAT_CODE + position as u8), processor)
    {
        return Some(bits);
    }
    let (bits, rounded) = match ty {
        Type::F16 | Type::F16x2 => (f16::from_f64(value).to_bits().into(), f16::from_f64(value).to_f64()),
        Type::Bf16 | Type::Bf16x2 => (bf16::from_f64(value).to_bits().into(), bf16::from_f64(value).to_f64()),
        Type::B32 | Type::F32 | Type::F32x2 => ((value as f32).to_bits().into(), f64::from(value as f32)),
        Type::F64 => (value.to_bits(), value),
        Type::B16 | Type::B16x2 | Type::B64 | Type::I64 if value.to_bits() == 0 => (0, value),
        _ => return None,
    };
    (rounded.is_finite() && (rounded == 0.0) == (value == 0.0)).then_some(bits)
}
