//! Square roots.
//!
//! The hardware's `f32` root is good to one ulp and flushes denormals in every mode. Its `f64` inverse root is good to
//! about half the bits.

use wavelift_ir::FloatPredicate::{Ogt, Ole};
use wavelift_isa::Opcode::v_sqrt_f16;
use wavelift_lir::{Value, Words};

use super::builder::{FloatBuilder, FloatOp};
use super::format::FloatFormat::{BFloat, Double, Half, Single};
use super::format::{Accuracy, class};

pub fn sqrt(floats: &mut FloatBuilder, x: &[Value], accuracy: Accuracy) -> Words {
    let is_loose = accuracy.ulps >= 1.0;
    match floats.format {
        Half if (is_loose || accuracy.is_approximate) && floats.has_native_half(v_sqrt_f16) => native_root(floats, x),
        Half | BFloat => floats.widened(floats.working_format(), &[x], |wide, args| sqrt(wide, args[0], accuracy)),
        Single if accuracy.is_approximate || is_loose && !floats.keeps_denormals() => native_root(floats, x),
        Single if is_loose => scaled_root(floats, x, -126, 32, native_root),
        // From 2^-64 up the residuals are normal numbers, so no mode flushes them.
        Single => scaled_root(floats, x, -64, 96, single_root),
        Double => scaled_root(floats, x, -767, 256, double_root),
    }
}

/// `1 / sqrt(x)` as an `f32`, to within an ulp. Only the root's own `accuracy` can let a denormal be lost.
pub fn inverse_sqrt(floats: &mut FloatBuilder, x: &[Value], accuracy: Accuracy) -> Words {
    if accuracy.is_approximate || !floats.keeps_denormals() {
        return floats.apply(FloatOp::Rsq, &[x]);
    }
    let (scaled, was_small) = floats.scale_up_if_small(x, -126, 32);
    let inverse = floats.apply(FloatOp::Rsq, &[&scaled]);
    let exponent = floats.builder.select(was_small, 16, 0);
    floats.ldexp(&inverse, exponent)
}

/// Applies `root`. An operand below `2^threshold` is multiplied by `2^by` first, and its root scaled back.
fn scaled_root(
    floats: &mut FloatBuilder,
    x: &[Value],
    threshold: i32,
    by: u32,
    root: fn(&mut FloatBuilder, &[Value]) -> Words,
) -> Words {
    let (scaled, was_small) = floats.scale_up_if_small(x, threshold, by);
    let root = root(floats, &scaled);
    let exponent = floats.builder.select(was_small, (by / 2).wrapping_neg(), 0);
    floats.ldexp(&root, exponent)
}

fn native_root(floats: &mut FloatBuilder, x: &[Value]) -> Words {
    floats.apply(FloatOp::Sqrt, &[x])
}

/// The hardware's root or one of its neighbours, whichever the residuals show to be nearest.
fn single_root(floats: &mut FloatBuilder, x: &[Value]) -> Words {
    let root = native_root(floats, x);
    let below = [floats.builder.sub(root[0], 1)];
    let above = [floats.builder.add(root[0], 1)];
    let residual_below = floats.residual(&below, &root, x);
    let residual_above = floats.residual(&above, &root, x);
    let is_too_high = floats.compare_with(Ole, &residual_below, 0.0);
    let is_too_low = floats.compare_with(Ogt, &residual_above, 0.0);
    let root = floats.select(is_too_high, &below, &root);
    let root = floats.select(is_too_low, &above, &root);
    keep_zero_and_infinity(floats, x, &root)
}

/// Goldschmidt's iteration on the root and half its reciprocal, then two corrections by the residual.
fn double_root(floats: &mut FloatBuilder, x: &[Value]) -> Words {
    let inverse = floats.apply(FloatOp::Rsq, &[x]);
    let half = floats.constant(0.5);
    let root = floats.mul(x, &inverse);
    let half_inverse = floats.mul(&inverse, &half);
    let error = floats.residual(&half_inverse, &root, &half);
    let mut root = floats.fma(&root, &error, &root);
    let half_inverse = floats.fma(&half_inverse, &error, &half_inverse);
    for _ in 0..2 {
        let error = floats.residual(&root, &root, x);
        root = floats.fma(&error, &half_inverse, &root);
    }
    keep_zero_and_infinity(floats, x, &root)
}

/// Zero and infinity are their own roots, and refining them would give NaN.
fn keep_zero_and_infinity(floats: &mut FloatBuilder, x: &[Value], root: &[Value]) -> Words {
    let is_own_root = floats.is_of_class(x, class::ZERO | class::POSITIVE_INFINITY);
    floats.select(is_own_root, x, root)
}
