//! Integer division, for which the hardware has no instruction.
//!
//! A constant divisor becomes a multiplication (Granlund and Montgomery). Otherwise a float reciprocal gives an
//! underestimate of 2^n / d, Newton's method refines it in integers, and the quotient is then short by at most two
//! (Rodeheffer). That holds with a reciprocal that is off by one ulp. Integers of over 64 bits take a loop.

use smallvec::smallvec;
use wavelift_isa::Opcode::*;

use crate::builder::Builder;
use crate::entities::{Value, Words};
use crate::op::Sign::{self, Signed, Unsigned};
use crate::op::{Op, Relation};

pub struct Division {
    pub quotient: Words,
    pub remainder: Words,
}

/// The multiplier and shift with which `n * multiplier >> (width + shift)` is `n / divisor` for all `n` below
/// `2^numerator_bits`. The multiplier has at most `width + 1` bits. The divisor must be below `2^(width - 1)`.
fn magic(divisor: u128, width: u32, numerator_bits: u32) -> (u128, u32) {
    let mut shift = 0;
    loop {
        let scale = 1u128 << (width + shift);
        let multiplier = scale.div_ceil(divisor);
        if multiplier * divisor - scale <= scale >> numerator_bits {
            return (multiplier, shift);
        }
        shift += 1;
    }
}

impl Builder<'_> {
    pub fn divide(&mut self, sign: Sign, numerator: &[Value], divisor: &[Value], width: u32) -> Division {
        let numerator = self.normalise(sign, numerator, width);
        let divisor = self.normalise(sign, divisor, width);
        if sign == Unsigned {
            return self.divide_unsigned(&numerator, &divisor);
        } else if let Some(quotient) = self.signed_quotient_by_constant(&numerator, &divisor) {
            return self.with_remainder(&numerator, &divisor, quotient);
        }
        let (numerator, numerator_sign) = self.magnitude(&numerator);
        let (divisor, divisor_sign) = self.magnitude(&divisor);
        let Division { quotient, remainder } = self.divide_unsigned(&numerator, &divisor);
        let quotient_sign = self.xor(numerator_sign, divisor_sign);
        Division {
            quotient: self.negate_if(quotient_sign, &quotient),
            remainder: self.negate_if(numerator_sign, &remainder),
        }
    }

    fn with_remainder(&mut self, numerator: &[Value], divisor: &[Value], quotient: Words) -> Division {
        let product = self.mul_words(&quotient, divisor);
        Division { remainder: self.sub_words(numerator, &product), quotient }
    }

    fn divide_unsigned(&mut self, numerator: &[Value], divisor: &[Value]) -> Division {
        // A word that is zero at the top of both can be left out.
        if divisor.len() > 1
            && let [numerator @ .., Value::ZERO] = numerator
            && let [divisor @ .., Value::ZERO] = divisor
        {
            let mut division = self.divide_unsigned(numerator, divisor);
            division.quotient.push(Value::ZERO);
            division.remainder.push(Value::ZERO);
            return division;
        }
        match (self.as_u128(divisor), divisor) {
            (Some(bits), _) if bits.is_power_of_two() => {
                let mask = self.constant_words(bits - 1, divisor.len());
                let quotient = self.shift_down_by(Unsigned, numerator, bits.trailing_zeros());
                Division { quotient, remainder: self.bitwise(Op::And, numerator, &mask) }
            }
            (Some(bits @ 1..), [_] | [_, _]) => {
                let quotient = self.unsigned_quotient_by_constant(numerator, divisor, bits);
                self.with_remainder(numerator, divisor, quotient)
            }
            (_, [_] | [_, _]) => self.divide_by_reciprocal(numerator, divisor),
            _ => self.divide_bit_by_bit(numerator, divisor),
        }
    }

    fn unsigned_quotient_by_constant(&mut self, numerator: &[Value], divisor: &[Value], bits: u128) -> Words {
        let count = numerator.len();
        let width = 32 * count as u32;
        if bits >> (width - 1) == 1 {
            let fits = self.compare_words(Relation::AtLeast(Unsigned), numerator, divisor);
            let bit = self.select(fits, 1, 0);
            return self.resize(Unsigned, &[bit], 32, count);
        }
        let numerator_bits = width - 32 + self.function.facts(numerator[count - 1]).width(Unsigned);
        if numerator_bits <= 16 {
            // With a scale of its own, the product of a short numerator fits in a dword.
            let (multiplier, shift) = magic(bits, numerator_bits, numerator_bits);
            if multiplier << numerator_bits < 1 << 32 && numerator_bits + shift < 32 {
                let product = self.mul(numerator[0], multiplier as u32);
                return smallvec![self.lshr(product, numerator_bits + shift)];
            }
        }
        let (multiplier, shift) = magic(bits, width, numerator_bits);
        let low_part = self.constant_words(multiplier, count);
        let high = self.mul_high(Unsigned, numerator, &low_part);
        if multiplier >> width == 0 {
            return self.shift_down_by(Unsigned, &high, shift);
        }
        // The multiplier's top bit adds the numerator once more; halving first keeps the sum in range.
        let rest = self.sub_words(numerator, &high);
        let half = self.shift_down_by(Unsigned, &rest, 1);
        let sum = self.add_words(&half, &high);
        self.shift_down_by(Unsigned, &sum, shift - 1)
    }

    fn signed_quotient_by_constant(&mut self, numerator: &[Value], divisor: &[Value]) -> Option<Words> {
        let count = numerator.len();
        let width = 32 * count as u32;
        let bits = self.as_u128(divisor).filter(|&bits| bits != 0 && count <= 2)?;
        let is_negative = bits >> (width - 1) == 1;
        let magnitude = if is_negative { (1 << width) - bits } else { bits };
        let sign: Words = smallvec![self.ashr(numerator[count - 1], 31); count];
        let quotient = if magnitude.is_power_of_two() {
            let most = self.constant_words(magnitude - 1, count);
            let bias = self.bitwise(Op::And, &sign, &most);
            let biased = self.add_words(numerator, &bias);
            self.shift_down_by(Signed, &biased, magnitude.trailing_zeros())
        } else {
            let (multiplier, shift) = magic(magnitude, width, width - 1);
            let factor = self.constant_words(multiplier, count);
            let mut high = self.mul_high(Signed, numerator, &factor);
            if multiplier >> (width - 1) == 1 {
                high = self.add_words(&high, numerator);
            }
            let floor = self.shift_down_by(Signed, &high, shift);
            self.sub_words(&floor, &sign)
        };
        let mask = self.constant(if is_negative { u32::MAX } else { 0 });
        Some(self.negate_if(mask, &quotient))
    }

    fn scaled(&mut self, float: Value, factor: f32) -> Value {
        let factor = self.constant(factor.to_bits());
        self.machine(v_mul_f32, &[float, factor])
    }

    /// A little less than `2^width / divisor`.
    fn reciprocal_estimate(&mut self, divisor: &[Value]) -> Words {
        const WORD: f32 = 4_294_967_296.0;
        let low = self.machine(v_cvt_f32_u32, &[divisor[0]]);
        let floats: Words = if let [_, high] = *divisor {
            let high = self.machine(v_cvt_f32_u32, &[high]);
            let high = self.scaled(high, WORD);
            let whole = self.machine(v_add_f32, &[high, low]);
            let reciprocal = self.machine(v_rcp_f32, &[whole]);
            let estimate = self.scaled(reciprocal, WORD * WORD * (1.0 - 2.0 * f32::EPSILON));
            let high = self.scaled(estimate, 1.0 / WORD);
            let high = self.machine(v_trunc_f32, &[high]);
            let taken = self.scaled(high, WORD);
            smallvec![self.machine(v_sub_f32, &[estimate, taken]), high]
        } else {
            let reciprocal = self.machine(v_rcp_iflag_f32, &[low]);
            smallvec![self.scaled(reciprocal, WORD * (1.0 - f32::EPSILON))]
        };
        let to_word = |&float: &Value| {
            let word = self.machine(v_cvt_u32_f32, &[float]);
            self.op(Op::PreferScalar, &[word])
        };
        floats.iter().map(to_word).collect()
    }

    fn divide_by_reciprocal(&mut self, numerator: &[Value], divisor: &[Value]) -> Division {
        let count = divisor.len();
        let zero = self.constant_words(0, count);
        let one = self.constant_words(1, count);
        let negated = self.sub_words(&zero, divisor);
        let mut reciprocal = self.reciprocal_estimate(divisor);
        for _ in 0..count {
            let error = self.mul_words(&negated, &reciprocal);
            let correction = self.mul_high(Unsigned, &reciprocal, &error);
            reciprocal = self.add_words(&reciprocal, &correction);
        }
        let estimate = self.mul_high(Unsigned, numerator, &reciprocal);
        let mut division = self.with_remainder(numerator, divisor, estimate);
        for _ in 0..2 {
            let is_short = self.compare_words(Relation::AtLeast(Unsigned), &division.remainder, divisor);
            let more = self.add_words(&division.quotient, &one);
            let less = self.sub_words(&division.remainder, divisor);
            division.quotient = self.select_words(is_short, &more, &division.quotient);
            division.remainder = self.select_words(is_short, &less, &division.remainder);
        }
        division
    }

    /// The numerator's bits move up into the remainder while the quotient's take their place.
    fn divide_bit_by_bit(&mut self, numerator: &[Value], divisor: &[Value]) -> Division {
        let count = divisor.len();
        let mut start = numerator.to_vec();
        start.resize(2 * count, Value::ZERO);
        start.push(self.constant(32 * count as u32));
        let end = self.repeat(&start, |builder, state| {
            let (joined, steps) = state.split_at_mut(2 * count);
            let one = builder.constant(1);
            joined.copy_from_slice(&builder.shift_left(joined, one));
            let (quotient, remainder) = joined.split_at_mut(count);
            let fits = builder.compare_words(Relation::AtLeast(Unsigned), remainder, divisor);
            let less = builder.sub_words(remainder, divisor);
            remainder.copy_from_slice(&builder.select_words(fits, &less, remainder));
            let bit = builder.select(fits, 1, 0);
            quotient[0] = builder.or(quotient[0], bit);
            steps[0] = builder.sub(steps[0], 1);
            builder.unequal(steps[0], 0)
        });
        Division { quotient: Words::from_slice(&end[..count]), remainder: Words::from_slice(&end[count..2 * count]) }
    }
}

#[cfg(test)]
mod tests {
    use super::magic;

    #[test]
    fn magic_numbers_divide_every_short_numerator() {
        for divisor in (3..512u128).filter(|divisor| !divisor.is_power_of_two()) {
            let (multiplier, shift) = magic(divisor, 10, 10);
            assert!(multiplier < 1 << 11);
            assert!((0..1024).all(|n| (n * multiplier) >> (10 + shift) == n / divisor), "{divisor}");
        }
    }
}
