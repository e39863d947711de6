//! Conversions between floats and integers of any width. Each rounds once.

use smallvec::smallvec;
use wavelift_ir::FloatPredicate;
use wavelift_isa::Opcode::*;
use wavelift_lir::Sign::{self, Signed, Unsigned};
use wavelift_lir::{Value, Words};

use super::builder::{FloatBuilder, FloatOp};
use super::format::FloatFormat::{BFloat, Double, Half, Single};

/// The nearest float to an integer of `width` bits.
pub fn from_integer(floats: &mut FloatBuilder, sign: Sign, words: &[Value], width: u32) -> Words {
    let mut words = floats.builder.normalise(sign, words, width);
    if let [low, high] = words[..]
        && floats.builder.is_extended(sign, [low, high])
    {
        words.truncate(1);
    }
    let format = floats.format;
    match (format, &words[..]) {
        (Single, [_]) => floats.machine(if sign == Signed { v_cvt_f32_i32 } else { v_cvt_f32_u32 }, &[&words]),
        (Double, [_]) => floats.machine(if sign == Signed { v_cvt_f64_i32 } else { v_cvt_f64_u32 }, &[&words]),
        (Double, &[low, high]) => {
            let high = from_integer(floats, sign, &[high], 32);
            let low = from_integer(floats, Unsigned, &[low], 32);
            let high = floats.ldexp_by(&high, 32);
            floats.add(&high, &low)
        }
        (Single | Double, _) => from_long_integer(floats, sign, &words, format.dwords()),
        (BFloat, [_, _, ..]) => {
            let mut double = floats.in_format(Double);
            let exact = from_long_integer(&mut double, sign, &words, 1);
            double.convert(&exact, BFloat)
        }
        // A dword is exact in `f64`, and whatever `f32` has to round is infinite as a `half`.
        (Half | BFloat, _) => {
            let mut wide = floats.in_format(if format == Half { Single } else { Double });
            let float = from_integer(&mut wide, sign, &words, 32 * words.len() as u32);
            wide.convert(&float, format)
        }
    }
}

/// Converts the `kept` leading words of the magnitude, with all the others folded into their last bit.
fn from_long_integer(floats: &mut FloatBuilder, sign: Sign, words: &[Value], kept: usize) -> Words {
    if sign == Signed {
        let (magnitude, sign_mask) = floats.builder.magnitude(words);
        let float = from_long_integer(floats, Unsigned, &magnitude, kept);
        return floats.copy_sign(&float, &[sign_mask]);
    }
    let builder = &mut *floats.builder;
    let dropped_words = words.len() - kept;
    let dropped_bits = 32 * dropped_words as u32;
    let zeros = builder.leading_zeros(&words[kept..], dropped_bits, true);
    let mut shifted = builder.shift_left(words, zeros);
    let mut dropped = Value::ZERO;
    for word in shifted.drain(..dropped_words) {
        dropped = builder.or(word, dropped);
    }
    let sticky = builder.umin(dropped, 1);
    shifted[0] = builder.or(shifted[0], sticky);
    let dropped_bits = builder.constant(dropped_bits);
    let exponent = builder.sub(dropped_bits, zeros);
    let float = from_integer(floats, Unsigned, &shifted, 32 * kept as u32);
    floats.ldexp(&float, exponent)
}

/// Rounds toward zero. A result outside the range of `width` bits is undefined.
pub fn truncate_to_integer(floats: &mut FloatBuilder, sign: Sign, x: &[Value], width: u32) -> Words {
    if floats.format.is_16_bit() {
        let single = floats.convert(x, Single);
        return truncate_to_integer(&mut floats.in_format(Single), sign, &single, width);
    }
    let count = width.div_ceil(32) as usize;
    if count == 1 {
        return smallvec![truncate_to_dword(floats, sign, x)];
    }
    // Each step takes the leading word off the magnitude, which is exact.
    let mut rest = floats.abs(x);
    let mut words: Words = smallvec![Value::ZERO; count];
    for index in (1..count).rev() {
        let scaled = floats.ldexp_by(&rest, -32 * index as i32);
        let leading = floats.apply(FloatOp::Trunc, &[&scaled]);
        words[index] = truncate_to_dword(floats, Unsigned, &leading);
        let taken = floats.ldexp_by(&leading, 32 * index as i32);
        rest = floats.sub(&rest, &taken);
    }
    words[0] = truncate_to_dword(floats, Unsigned, &rest);
    let sign_mask = if sign == Signed { floats.builder.ashr(x[x.len() - 1], 31) } else { Value::ZERO };
    floats.builder.negate_if(sign_mask, &words)
}

/// The instruction for `f32` or `f64`, which saturates.
fn truncate_to_dword(floats: &mut FloatBuilder, sign: Sign, x: &[Value]) -> Value {
    let opcode = match (floats.format, sign) {
        (Double, Signed) => v_cvt_i32_f64,
        (Double, Unsigned) => v_cvt_u32_f64,
        (_, Signed) => v_cvt_i32_f32,
        (_, Unsigned) => v_cvt_u32_f32,
    };
    floats.builder.machine(opcode, x)
}

/// Rounds toward zero and stays within the range of `width` bits. NaN gives zero.
pub fn saturate_to_integer(floats: &mut FloatBuilder, sign: Sign, x: &[Value], width: u32) -> Words {
    if floats.format.is_16_bit() {
        let single = floats.convert(x, Single);
        return saturate_to_integer(&mut floats.in_format(Single), sign, &single, width);
    }
    if width == 32 {
        return smallvec![truncate_to_dword(floats, sign, x)];
    }
    let result = truncate_to_integer(floats, sign, x, width);
    let zero = floats.builder.constant_words(0, result.len());
    let highest = floats.builder.highest(sign, width);
    let lowest = if sign == Signed { floats.builder.not_words(&highest) } else { zero.clone() };
    let upper_bound = 2f64.powi((width - u32::from(sign == Signed)) as i32);
    let lower_bound = if sign == Signed { -upper_bound } else { 0.0 };
    let is_high = floats.compare_with(FloatPredicate::Oge, x, upper_bound);
    let is_low = floats.compare_with(FloatPredicate::Ole, x, lower_bound);
    let is_nan = floats.compare(FloatPredicate::Uno, x, x);
    let result = floats.select(is_high, &highest, &result);
    let result = floats.select(is_low, &lowest, &result);
    floats.select(is_nan, &zero, &result)
}
