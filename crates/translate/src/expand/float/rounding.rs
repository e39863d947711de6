//! The roundings that have no instruction.

use smallvec::smallvec;
use wavelift_ir::{FloatPredicate, Rounding};
use wavelift_lir::{Value, Words};

use super::builder::{FloatBuilder, FloatOp};
use super::format::{FloatFormat, class};

/// The nearest whole number, with ties away from zero.
pub fn round_half_away(floats: &mut FloatBuilder, x: &[Value]) -> Words {
    let whole = floats.apply(FloatOp::Trunc, &[x]);
    let fraction = floats.sub(x, &whole);
    let fraction = floats.abs(&fraction);
    let goes_up = floats.compare_with(FloatPredicate::Oge, &fraction, 0.5);
    let step = floats.select_constant(goes_up, 1.0, 0.0);
    let step = floats.copy_sign(&step, x);
    floats.add(&whole, &step)
}

/// The fraction and then the whole part, each with the sign of `x`.
pub fn modf(floats: &mut FloatBuilder, x: &[Value]) -> Words {
    let whole = floats.apply(FloatOp::Trunc, &[x]);
    let difference = floats.sub(x, &whole);
    let is_infinite = floats.is_of_class(x, class::INFINITE);
    let zero = floats.constant(0.0);
    let fraction = floats.select(is_infinite, &zero, &difference);
    let mut parts = floats.copy_sign(&fraction, x);
    parts.extend(whole);
    parts
}

/// Converts to a narrower format. It rounds to nearest, and steps to the neighbour if that went the wrong way.
pub fn narrow(floats: &mut FloatBuilder, x: &[Value], to: FloatFormat, rounding: Rounding) -> Words {
    let from = floats.format;
    let nearest = floats.convert(x, to);
    let back = floats.in_format(to).convert(&nearest, from);
    let exact = floats.abs(x);
    let rounded = floats.abs(&back);
    let has_grown = floats.compare(FloatPredicate::Ogt, &rounded, &exact);
    let has_shrunk = floats.compare(FloatPredicate::Olt, &rounded, &exact);
    let may_grow = match rounding {
        Rounding::NearestEven => return nearest,
        Rounding::TowardZero => Value::FALSE,
        Rounding::Upward => floats.compare_with(FloatPredicate::Ogt, x, 0.0),
        Rounding::Downward => floats.compare_with(FloatPredicate::Olt, x, 0.0),
        // Only a tie differs. It lies as far from the nearest as from the next one out.
        Rounding::NearestAway => {
            let next = floats.builder.add(nearest[0], 1);
            let next = floats.in_format(to).convert(&[next], from);
            let next = floats.abs(&next);
            let gap_above = floats.sub(&next, &exact);
            let gap_below = floats.sub(&exact, &rounded);
            floats.compare(FloatPredicate::Ole, &gap_above, &gap_below)
        }
    };
    // Neighbouring magnitudes have neighbouring bits, from zero to infinity.
    let builder = &mut *floats.builder;
    let step_out = builder.select(has_shrunk, 1, 0);
    let step_in = if rounding == Rounding::NearestAway { Value::ZERO } else { builder.select(has_grown, u32::MAX, 0) };
    let step = builder.select(may_grow, step_out, step_in);
    smallvec![builder.add(nearest[0], step)]
}
