//! Splitting a float at its point, and narrowing one with a chosen direction of rounding.

use smallvec::smallvec;
use wavelift_ir::{FloatPredicate, Rounding};

use super::float::class;
use super::{Float, FloatOp, Floats, Words};
use wavelift_lir::Value;

impl Floats<'_, '_> {
    /// The fraction and then the whole part, each with the sign of `x`.
    pub fn split_at_point(&mut self, x: &[Value]) -> Words {
        let whole = self.apply(FloatOp::Trunc, &[x]);
        let difference = self.sub(x, &whole);
        let is_infinite = self.is_of_class(x, class::INFINITE);
        let zero = self.constant(0.0);
        let fraction = self.select(is_infinite, &zero, &difference);
        let mut parts = self.copy_sign(&fraction, x);
        parts.extend(whole);
        parts
    }

    /// Converts to a narrower format. It rounds to nearest, and steps to the neighbour if that went the wrong way.
    pub fn narrow(&mut self, x: &[Value], to: Float, rounding: Rounding) -> Words {
        let from = self.format;
        let nearest = self.convert(x, to);
        let back = self.in_format(to).convert(&nearest, from);
        let exact = self.abs(x);
        let rounded = self.abs(&back);
        let has_grown = self.compare(FloatPredicate::Ogt, &rounded, &exact);
        let has_shrunk = self.compare(FloatPredicate::Olt, &rounded, &exact);
        let may_grow = match rounding {
            Rounding::NearestEven => return nearest,
            Rounding::TowardZero => Value::FALSE,
            Rounding::Upward => self.compare_with(FloatPredicate::Ogt, x, 0.0),
            Rounding::Downward => self.compare_with(FloatPredicate::Olt, x, 0.0),
            // Only a tie differs. It lies as far from the nearest as from the next one out.
            Rounding::NearestAway => {
                let next = self.builder.add(nearest[0], 1);
                let next = self.in_format(to).convert(&[next], from);
                let next = self.abs(&next);
                let gap_above = self.sub(&next, &exact);
                let gap_below = self.sub(&exact, &rounded);
                self.compare(FloatPredicate::Ole, &gap_above, &gap_below)
            }
        };
        // Neighbouring magnitudes have neighbouring bits, from zero to infinity.
        let builder = &mut *self.builder;
        let step_out = builder.select(has_shrunk, 1, 0);
        let step_in =
            if rounding == Rounding::NearestAway { Value::ZERO } else { builder.select(has_grown, u32::MAX, 0) };
        let step = builder.select(may_grow, step_out, step_in);
        smallvec![builder.add(nearest[0], step)]
    }
}
