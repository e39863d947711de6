//! The bits of a `bfloat`, where the processor has no instruction for it.
//!
//! It is the high half of an `f32`, but its denormals follow the mode of `f16` and `f64`. So these conversions use no
//! `f32` arithmetic, which could flush a denormal, and the caller flushes by hand where the mode asks for it.

use wavelift_isa::Opcode::{v_add_f64, v_cmp_u_f32, v_cmp_u_f64, v_mul_f64};
use wavelift_lir::{Builder, Op, Pair, Sign, Value};

const SIGN: u32 = 0x8000;
const EXPONENT: u32 = 0x7F80;
const QUIET_NAN: u32 = 0x7FC0;

/// The place of the exponent in the high word of an `f64`.
const DOUBLE_EXPONENT_SHIFT: u32 = 20;
/// How far the fraction of a `bfloat` lies below that in the high word of an `f64`.
const FRACTION_SHIFT: u32 = DOUBLE_EXPONENT_SHIFT - 7;
/// The bias of `f64` less that of `bfloat`.
const BIAS_GAP: u32 = 1023 - 127;

/// Turns a denormal into a zero of the same sign.
pub fn flush(builder: &mut Builder, x: Value) -> Value {
    let exponent = builder.and(x, EXPONENT);
    let is_tiny = builder.equal(exponent, 0);
    let zero = builder.and(x, SIGN);
    builder.select(is_tiny, zero, x)
}

/// Moves a 16-bit float to the top of a dword, with three more bits above its exponent: ones if the exponent is all
/// ones, and else zeros. This makes a `half` an `f32` of the same class, and a `bfloat` the high word of such an `f64`.
pub fn widen_exponent(builder: &mut Builder, x: Value, exponent_mask: u32) -> Value {
    const NEW_BITS: u32 = 0x7000_0000;
    let top = builder.shl(x, 16);
    let exponent = builder.and(x, exponent_mask);
    let is_special = builder.equal(exponent, exponent_mask);
    let filled = builder.select(is_special, NEW_BITS, 0);
    let spread = builder.ashr(top, 3);
    builder.blend(NEW_BITS, filled, spread)
}

/// Extends to `f64` without passing through `f32`.
pub fn to_double(builder: &mut Builder, x: Value) -> Pair {
    // The same fields in an `f64` make a number that is too small by the gap between the biases.
    let high = widen_exponent(builder, x, EXPONENT);
    let factor = builder.constant64(2f64.powi(BIAS_GAP as i32).to_bits());
    builder.op64(Op::Machine(v_mul_f64), &[Value::ZERO, high, factor[0], factor[1]])
}

/// Rounds an `f32` to nearest even.
pub fn from_single(builder: &mut Builder, single: Value) -> Value {
    let is_nan = builder.machine(v_cmp_u_f32, &[single, single]);
    let kept = builder.lshr(single, 16);
    let is_odd = builder.and(kept, 1);
    let bias = builder.add(is_odd, 0x7FFF);
    let rounded = builder.add(single, bias);
    let quiet = builder.or(single, 0x40_0000);
    let whole = builder.select(is_nan, quiet, rounded);
    builder.lshr(whole, 16)
}

/// Rounds an `f64` to nearest even.
///
/// It adds a power of two so large that the sum's last bit is worth one ulp of the result. The hardware then does the
/// rounding, and the sum's low word is the significand.
pub fn from_double(builder: &mut Builder, [low, high]: Pair) -> Value {
    const LEAST_NORMAL: u32 = (BIAS_GAP + 1) << DOUBLE_EXPONENT_SHIFT;
    const INFINITE: u32 = (BIAS_GAP + 255) << DOUBLE_EXPONENT_SHIFT;
    const EXTRA_FRACTION_BITS: u32 = 52 - 7;

    let is_nan = builder.machine(v_cmp_u_f64, &[low, high, low, high]);
    let magnitude = builder.and(high, 0x7FFF_FFFF);
    let magnitude = builder.umin(magnitude, INFINITE);
    let exponent = builder.and(magnitude, 0x7FF0_0000);
    let least_normal = builder.constant(LEAST_NORMAL);
    let exponent = builder.op(Op::Max(Sign::Unsigned), &[exponent, least_normal]);
    let shifter = builder.add(exponent, EXTRA_FRACTION_BITS << DOUBLE_EXPONENT_SHIFT);
    let significand = builder.machine(v_add_f64, &[low, magnitude, Value::ZERO, shifter]);

    // The significand's leading bit adds the last 1 to the exponent, and a denormal has none.
    let exponent = builder.sub(exponent, least_normal);
    let exponent = builder.lshr(exponent, FRACTION_SHIFT);
    let number = builder.add(exponent, significand);
    let payload = builder.lshr(high, FRACTION_SHIFT);
    let nan = builder.or(payload, QUIET_NAN);
    let unsigned = builder.select(is_nan, nan, number);
    let sign = builder.lshr(high, 16);
    builder.blend(SIGN - 1, unsigned, sign)
}
