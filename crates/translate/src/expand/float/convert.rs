//! Conversions between the float formats. Each rounds once, to nearest even.

use smallvec::smallvec;
use wavelift_abi::{Denormals, FloatMode};
use wavelift_isa::Opcode::*;
use wavelift_lir::{Builder, Op, Pair, Value, Words};

use super::bfloat;
use super::format::FloatFormat::{self, BFloat, Double, Half, Single};

pub fn convert(builder: &mut Builder, mode: FloatMode, x: &[Value], from: FloatFormat, to: FloatFormat) -> Words {
    match (from, to) {
        (Half, Half) | (BFloat, BFloat) | (Single, Single) | (Double, Double) => Words::from_slice(x),
        (Half, Single) => smallvec![builder.machine(v_cvt_f32_f16, x)],
        (Single, Half) => smallvec![builder.machine(v_cvt_f16_f32, x)],
        (Double, Single) => smallvec![builder.machine(v_cvt_f32_f64, x)],
        (Single, Double) => Words::from_slice(&builder.op64(Op::Machine(v_cvt_f64_f32), x)),
        (Half, BFloat | Double) => {
            let single = convert(builder, mode, x, Half, Single);
            convert(builder, mode, &single, Single, to)
        }
        (Double, Half) => {
            let single = round_to_odd(builder, [x[0], x[1]]);
            convert(builder, mode, &[single], Single, Half)
        }
        (BFloat, _) => extend_bfloat(builder, mode, x[0], to),
        // AMD's manual does not say which mode, if any, flushes the result.
        (Single, BFloat) if builder.processor.supports(v_cvt_pk_bf16_f32) && keeps_denormals(mode) => {
            smallvec![builder.machine(v_cvt_pk_bf16_f32, &[x[0], Value::ZERO])]
        }
        (Single | Double, BFloat) => {
            let rounded = match *x {
                [low, high] => bfloat::from_double(builder, [low, high]),
                _ => bfloat::from_single(builder, x[0]),
            };
            smallvec![if mode.denormals_16_64.flush_results { bfloat::flush(builder, rounded) } else { rounded }]
        }
    }
}

fn keeps_denormals(mode: FloatMode) -> bool {
    mode.denormals_32 == Denormals::KEEP && mode.denormals_16_64 == Denormals::KEEP
}

fn extend_bfloat(builder: &mut Builder, mode: FloatMode, x: Value, to: FloatFormat) -> Words {
    let flushes = mode.denormals_16_64.flush_inputs;
    let x = if flushes { bfloat::flush(builder, x) } else { x };
    let single = builder.shl(x, 16);
    let would_lose_denormals = to == Double && !flushes && mode.denormals_32.flush_inputs;
    if would_lose_denormals {
        Words::from_slice(&bfloat::to_double(builder, x))
    } else {
        convert(builder, mode, &[single], Single, to)
    }
}

/// An `f64` as the `f32` neighbour whose last bit is set, unless it is exact. Rounding that again is safe.
fn round_to_odd(builder: &mut Builder, [low, high]: Pair) -> Value {
    let nearest = builder.machine(v_cvt_f32_f64, &[low, high]);
    let [back_low, back_high] = builder.op64(Op::Machine(v_cvt_f64_f32), &[nearest]);
    let is_inexact = builder.machine(v_cmp_lg_f64, &[low, high, back_low, back_high]);
    let magnitude = builder.and(high, !Double.sign_bit());
    let back_magnitude = builder.and(back_high, !Double.sign_bit());
    let has_grown = builder.machine(v_cmp_gt_f64, &[back_low, back_magnitude, low, magnitude]);
    let step = builder.select(has_grown, 1, 0);
    let sticky = builder.select(is_inexact, 1, 0);
    let toward_zero = builder.sub(nearest, step);
    builder.or(toward_zero, sticky)
}
