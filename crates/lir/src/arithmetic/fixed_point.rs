//! Products and quotients of fixed-point numbers of any width. Each is exact in twice the width, and rounds down.

use crate::builder::Builder;
use crate::entities::{Value, Words};
use crate::op::{Op, Relation, Sign};

/// A fixed-point type, and what becomes of a result outside its range.
#[derive(Clone, Copy)]
pub struct FixedPoint {
    pub sign: Sign,
    pub width: u32,
    /// The bits of the fraction.
    pub scale: u32,
    pub saturates: bool,
}

impl Builder<'_> {
    pub fn fixed_product(&mut self, ty: FixedPoint, a: &[Value], b: &[Value]) -> Words {
        let count = (2 * ty.width).div_ceil(32) as usize;
        let a = self.resize(ty.sign, a, ty.width, count);
        let b = self.resize(ty.sign, b, ty.width, count);
        let product = self.mul_words(&a, &b);
        let scaled = self.shift_down_by(ty.sign, &product, ty.scale);
        self.narrow_fixed(ty, &scaled)
    }

    pub fn fixed_quotient(&mut self, ty: FixedPoint, a: &[Value], b: &[Value]) -> Words {
        // With a sign, one more bit holds the quotient of the lowest number by -1.
        let exact_width = ty.width + ty.scale + u32::from(ty.sign == Sign::Signed);
        let count = exact_width.div_ceil(32) as usize;
        let a = self.resize(ty.sign, a, ty.width, count);
        let divisor = self.resize(ty.sign, b, ty.width, count);
        let scale = self.constant(ty.scale);
        let numerator = self.shift_left(&a, scale);
        let division = self.divide(ty.sign, &numerator, &divisor, exact_width);
        let mut quotient = self.normalise(ty.sign, &division.quotient, exact_width);
        if ty.sign == Sign::Signed {
            // Division rounds toward zero, which is one too high for an inexact negative quotient.
            let zero = self.constant_words(0, count);
            let is_inexact = self.compare_integers(Relation::Unequal, &division.remainder, &zero, exact_width);
            let signs = self.xor(numerator[count - 1], divisor[count - 1]);
            let is_negative = self.compare(Relation::Less(Sign::Signed), signs, 0);
            let is_too_high = self.and(is_inexact, is_negative);
            let step = self.select(is_too_high, u32::MAX, 0);
            quotient = self.add_words(&quotient, &vec![step; count]);
        }
        self.narrow_fixed(ty, &quotient)
    }

    /// Brings an exact result, which is extended to whole words, back to its type.
    fn narrow_fixed(&mut self, ty: FixedPoint, exact: &[Value]) -> Words {
        let mut result = Words::from_slice(exact);
        if ty.saturates {
            let exact_width = 32 * exact.len() as u32;
            let mut highest = self.highest(ty.sign, ty.width);
            highest.resize(exact.len(), Value::ZERO);
            result = self.extremum(Op::Min(ty.sign), &result, &highest, exact_width);
            if ty.sign == Sign::Signed {
                let lowest = self.not_words(&highest);
                result = self.extremum(Op::Max(ty.sign), &result, &lowest, exact_width);
            }
        }
        result.truncate(ty.width.div_ceil(32) as usize);
        result
    }
}
