//! `bfloat`, for which no processor here has instructions.
//!
//! It is the high half of an `f32`, but its denormals follow the mode of `f16` and `f64`. So the conversions here use
//! no `f32` instruction that could flush one, and flush by hand where that mode asks for it.

use smallvec::smallvec;
use wavelift_ir::FloatPredicate;

use super::{Float, Floats, Words};
use wavelift_lir::{Op, Sign, Value};

const SIGN: u32 = 0x8000;
const EXPONENT: u32 = 0x7F80;
const QUIET_NAN: u32 = 0x7FC0;

/// The place of the exponent in the high word of an `f64`.
const DOUBLE_EXPONENT_SHIFT: u32 = 20;
/// How far the fraction of a `bfloat` lies below that in the high word of an `f64`.
const FRACTION_SHIFT: u32 = DOUBLE_EXPONENT_SHIFT - 7;
/// The bias of `f64` less that of `bfloat`.
const BIAS_GAP: u32 = 1023 - 127;

impl Floats<'_, '_> {
    pub(super) fn extend_bfloat(&mut self, x: Value, to: Float) -> Words {
        let flushes = self.mode.denormals_16_64.flush_inputs;
        let x = if flushes { self.flush_bfloat(x) } else { x };
        let single = self.builder.shl(x, 16);
        if to != Float::Double || flushes || !self.mode.denormals_32.flush_inputs {
            return self.in_format(Float::Single).convert(&[single], to);
        }
        // The same fields in an `f64` make a number that is too small by the gap between the biases.
        let high = self.widen_exponent(x, EXPONENT);
        self.in_format(Float::Double).scale(&[Value::ZERO, high], 2f64.powi(BIAS_GAP as i32))
    }

    /// From this format, which is `f32` or `f64`.
    pub(super) fn round_to_bfloat(&mut self, x: &[Value]) -> Words {
        let is_nan = self.compare(FloatPredicate::Uno, x, x);
        let rounded = match *x {
            [low, high] => self.round_double_bits(low, high, is_nan),
            _ => self.round_single_bits(x[0], is_nan),
        };
        smallvec![if self.mode.denormals_16_64.flush_results { self.flush_bfloat(rounded) } else { rounded }]
    }

    fn round_single_bits(&mut self, single: Value, is_nan: Value) -> Value {
        let builder = &mut *self.builder;
        let kept = builder.lshr(single, 16);
        let is_odd = builder.and(kept, 1);
        let bias = builder.add(is_odd, 0x7FFF);
        let rounded = builder.add(single, bias);
        let quiet = builder.or(single, 0x40_0000);
        let whole = builder.select(is_nan, quiet, rounded);
        builder.lshr(whole, 16)
    }

    /// Adds a power of two so large that the sum's last bit is worth one ulp of the result. The hardware then does the
    /// rounding, and the sum's low word is the significand.
    fn round_double_bits(&mut self, low: Value, high: Value, is_nan: Value) -> Value {
        const LEAST_NORMAL: u32 = (BIAS_GAP + 1) << DOUBLE_EXPONENT_SHIFT;
        const INFINITE: u32 = (BIAS_GAP + 255) << DOUBLE_EXPONENT_SHIFT;
        const EXTRA_FRACTION_BITS: u32 = 52 - 7;

        let builder = &mut *self.builder;
        let magnitude = builder.and(high, 0x7FFF_FFFF);
        let magnitude = builder.umin(magnitude, INFINITE);
        let exponent = builder.and(magnitude, 0x7FF0_0000);
        let least_normal = builder.constant(LEAST_NORMAL);
        let exponent = builder.op(Op::Max(Sign::Unsigned), &[exponent, least_normal]);
        let shifter = builder.add(exponent, EXTRA_FRACTION_BITS << DOUBLE_EXPONENT_SHIFT);
        let significand = self.add(&[low, magnitude], &[Value::ZERO, shifter])[0];

        // The significand's leading bit adds the last 1 to the exponent, and a denormal has none.
        let builder = &mut *self.builder;
        let exponent = builder.sub(exponent, least_normal);
        let exponent = builder.lshr(exponent, FRACTION_SHIFT);
        let number = builder.add(exponent, significand);
        let payload = builder.lshr(high, FRACTION_SHIFT);
        let nan = builder.or(payload, QUIET_NAN);
        let unsigned = builder.select(is_nan, nan, number);
        let sign = builder.lshr(high, 16);
        builder.blend(SIGN - 1, unsigned, sign)
    }

    fn flush_bfloat(&mut self, x: Value) -> Value {
        let exponent = self.builder.and(x, EXPONENT);
        let is_tiny = self.builder.equal(exponent, 0);
        let zero = self.builder.and(x, SIGN);
        self.builder.select(is_tiny, zero, x)
    }

    /// `a * b + c`, rounded once.
    ///
    /// The product is exact in `f64`. Rounding the sum there does harm in one case only: the product lies halfway
    /// between two `bfloat`s, and the addend is too small to move it. The sum then takes one step towards the addend.
    pub(super) fn fused_bfloat(&mut self, args: &[&[Value]]) -> Words {
        self.widened(Float::Double, args, |wide, args| {
            let addend = args[2];
            let product = wide.mul(args[0], args[1]);
            let sum = wide.add(&product, addend);
            // Unlike a comparison of the two, this is false for an infinite product.
            let change = wide.sub(&sum, &product);
            let is_unchanged = wide.compare_with(FloatPredicate::Oeq, &change, 0.0);
            let has_addend = wide.compare_with(FloatPredicate::One, addend, 0.0);

            let builder = &mut *wide.builder;
            let is_lost = builder.and(is_unchanged, has_addend);
            let signs = builder.xor(product[1], addend[1]);
            let step_high = builder.ashr(signs, 31);
            let step_low = builder.or(step_high, 1);
            let moved = builder.add_words(&sum, &[step_low, step_high]);
            wide.select(is_lost, &moved, &sum)
        })
    }
}
