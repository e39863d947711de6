//! Conversions between float formats, and between floats and integers of any width. Each rounds once.

use smallvec::smallvec;
use wavelift_ir::FloatPredicate;
use wavelift_isa::Opcode::*;

use super::{Float, FloatOp, Floats, Words};
use wavelift_lir::Sign::{Signed, Unsigned};
use wavelift_lir::{Sign, Value};

impl Floats<'_, '_> {
    /// From this format to another.
    pub fn convert(&mut self, x: &[Value], to: Float) -> Words {
        match (self.format, to) {
            (from, to) if from == to => Words::from_slice(x),
            (Float::Half, Float::Single) => smallvec![self.builder.machine(v_cvt_f32_f16, x)],
            (Float::Brain, _) => self.extend_bfloat(x[0], to),
            (Float::Single | Float::Double, Float::Brain) => self.round_to_bfloat(x),
            (Float::Double, Float::Single) => smallvec![self.builder.machine(v_cvt_f32_f64, x)],
            (Float::Single, Float::Half) => smallvec![self.builder.machine(v_cvt_f16_f32, x)],
            (Float::Single, _) => self.in_format(to).machine(v_cvt_f64_f32, &[x]),
            (from, _) => {
                let single = if from == Float::Double { self.round_to_odd(x) } else { self.convert(x, Float::Single) };
                self.in_format(Float::Single).convert(&single, to)
            }
        }
    }

    /// An `f64` as the `f32` neighbour whose last bit is set, unless it is exact. Rounding that again is safe.
    fn round_to_odd(&mut self, x: &[Value]) -> Words {
        let single = self.convert(x, Float::Single);
        let back = self.in_format(Float::Single).convert(&single, Float::Double);
        let is_inexact = self.compare(FloatPredicate::One, x, &back);
        let (wanted, got) = (self.abs(x), self.abs(&back));
        let went_up = self.compare(FloatPredicate::Ogt, &got, &wanted);
        let builder = &mut *self.builder;
        let (step, sticky) = (builder.select(went_up, 1, 0), builder.select(is_inexact, 1, 0));
        let toward_zero = builder.sub(single[0], step);
        smallvec![builder.or(toward_zero, sticky)]
    }

    /// The nearest float in this format to an integer of `width` bits.
    pub fn of_integer(&mut self, sign: Sign, words: &[Value], width: u32) -> Words {
        let mut words = self.builder.normalise(sign, words, width);
        if let [low, high] = words[..]
            && self.builder.is_extended(sign, [low, high])
        {
            words.truncate(1);
        }
        let pick = |unsigned, signed| if sign == Signed { signed } else { unsigned };
        match (self.format, &words[..]) {
            (Float::Single, [_]) => self.machine(pick(v_cvt_f32_u32, v_cvt_f32_i32), &[&words]),
            (Float::Double, [_]) => self.machine(pick(v_cvt_f64_u32, v_cvt_f64_i32), &[&words]),
            (Float::Double, &[low, high]) => {
                let (high, low) = (self.of_integer(sign, &[high], 32), self.of_integer(Unsigned, &[low], 32));
                let high = self.ldexp_by(&high, 32);
                self.add(&high, &low)
            }
            (Float::Single | Float::Double, _) => self.of_long_integer(sign, &words, self.format.dwords()),
            (Float::Brain, [_, _, ..]) => {
                let exact = self.in_format(Float::Double).of_long_integer(sign, &words, 1);
                self.in_format(Float::Double).convert(&exact, Float::Brain)
            }
            // Whatever `f32` has to round is infinite as a half.
            (format, _) => {
                let mut wide = self.in_format(if format == Float::Half { Float::Single } else { Float::Double });
                let float = wide.of_integer(sign, &words, 32 * words.len() as u32);
                wide.convert(&float, format)
            }
        }
    }

    /// Converts the `kept` leading words of the magnitude, with all the others folded into their last bit.
    fn of_long_integer(&mut self, sign: Sign, words: &[Value], kept: usize) -> Words {
        if sign == Signed {
            let (magnitude, mask) = self.builder.magnitude(words);
            let float = self.of_long_integer(Unsigned, &magnitude, kept);
            return self.copy_sign(&float, &[mask]);
        }
        let builder = &mut *self.builder;
        let dropped = 32 * (words.len() - kept) as u32;
        let zeros = builder.leading_zeros(&words[kept..], dropped, true);
        let mut shifted = builder.shift_left(words, zeros);
        let rest = shifted.drain(..words.len() - kept).fold(Value::ZERO, |rest, word| builder.or(word, rest));
        let sticky = builder.umin(rest, 1);
        shifted[0] = builder.or(shifted[0], sticky);
        let dropped = builder.constant(dropped);
        let exponent = builder.sub(dropped, zeros);
        let float = self.of_integer(Unsigned, &shifted, 32 * kept as u32);
        self.ldexp(&float, exponent)
    }

    /// Rounds toward zero. A result outside the range of `width` bits is undefined.
    pub fn truncate_to_integer(&mut self, sign: Sign, x: &[Value], width: u32) -> Words {
        let count = width.div_ceil(32) as usize;
        if matches!(self.format, Float::Half | Float::Brain) {
            let single = self.convert(x, Float::Single);
            return self.in_format(Float::Single).truncate_to_integer(sign, &single, width);
        } else if count == 1 {
            let opcode = match (self.format, sign) {
                (Float::Double, Signed) => v_cvt_i32_f64,
                (Float::Double, Unsigned) => v_cvt_u32_f64,
                (_, Signed) => v_cvt_i32_f32,
                (_, Unsigned) => v_cvt_u32_f32,
            };
            return smallvec![self.builder.machine(opcode, x)];
        }
        // Each step takes the leading word off the magnitude, which is exact.
        let mut rest = self.abs(x);
        let mut words: Words = smallvec![Value::ZERO; count];
        for index in (1..count).rev() {
            let scaled = self.ldexp_by(&rest, -32 * index as i32);
            let leading = self.apply(FloatOp::Trunc, &[&scaled]);
            words[index] = self.truncate_to_integer(Unsigned, &leading, 32)[0];
            let taken = self.ldexp_by(&leading, 32 * index as i32);
            rest = self.sub(&rest, &taken);
        }
        words[0] = self.truncate_to_integer(Unsigned, &rest, 32)[0];
        let mask = if sign == Signed { self.builder.ashr(x[x.len() - 1], 31) } else { Value::ZERO };
        self.builder.negate_if(mask, &words)
    }

    /// Rounds toward zero and stays within the range of `width` bits. NaN gives zero.
    pub fn saturate_to_integer(&mut self, sign: Sign, x: &[Value], width: u32) -> Words {
        if matches!(self.format, Float::Half | Float::Brain) {
            let single = self.convert(x, Float::Single);
            return self.in_format(Float::Single).saturate_to_integer(sign, &single, width);
        }
        let inside = self.truncate_to_integer(sign, x, width);
        if width == 32 {
            // The instruction saturates.
            return inside;
        }
        let limit = 2f64.powi((width - u32::from(sign == Signed)) as i32);
        let (zero, highest) = (self.builder.constant_words(0, inside.len()), self.builder.highest(sign, width));
        let (floor, lowest) =
            if sign == Signed { (-limit, self.builder.not_words(&highest)) } else { (0.0, zero.clone()) };
        let is_high = self.compare_with(FloatPredicate::Oge, x, limit);
        let is_low = self.compare_with(FloatPredicate::Ole, x, floor);
        let is_nan = self.compare(FloatPredicate::Uno, x, x);
        [(is_high, highest), (is_low, lowest), (is_nan, zero)]
            .iter()
            .fold(inside, |result, (applies, bound)| self.select(*applies, bound, &result))
    }
}
