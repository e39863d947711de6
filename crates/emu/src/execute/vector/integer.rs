//! The vector ALU's integer operations.

use wavelift_isa::Opcode;

use super::alu::{Alu, Source, Value};
use crate::execute::scalar::bit_position;

fn signed_24(value: i32) -> i64 {
    (value << 8 >> 8).into()
}

fn unsigned_24(value: u32) -> i64 {
    (value & 0xff_ffff).into()
}

fn low_bits(count: u32) -> u32 {
    (1 << (count & 31)) - 1
}

fn median<V: Ord + Copy>(a: V, b: V, c: V) -> V {
    a.min(b).max(a.max(b).min(c))
}

/// The sum of absolute differences.
fn distance<V: Into<i64>, const N: usize>(a: [V; N], b: [V; N]) -> i64 {
    a.into_iter().zip(b).map(|(a, b)| (a.into() - b.into()).abs()).sum()
}

/// The sum of absolute differences, leaving out the bytes where the reference `b` is zero.
pub(super) fn masked_distance(a: [u8; 4], b: [u8; 4]) -> i64 {
    distance(std::array::from_fn(|byte| if b[byte] == 0 { 0 } else { a[byte] }), b)
}

pub(super) fn dot<V: Into<i64>, const N: usize>(a: [V; N], b: [V; N]) -> i64 {
    a.into_iter().zip(b).map(|(a, b)| a.into() * b.into()).sum()
}

fn nibbles(value: u32) -> [u32; 8] {
    std::array::from_fn(|index| value >> (4 * index) & 15)
}

fn signed_nibbles(value: u32) -> [i32; 8] {
    nibbles(value).map(|nibble| (nibble as i32) << 28 >> 28)
}

/// One byte of `v_perm_b32`: a byte of `bytes`, the sign of one of its 16-bit parts, or a constant.
fn permuted_byte(bytes: u64, selector: u8) -> u8 {
    match selector {
        0..8 => (bytes >> (8 * selector)) as u8,
        8..12 => ((bytes >> (16 * (selector - 8))) as i16 >> 15) as u8,
        12 => 0,
        _ => 0xff,
    }
}

fn join(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// An integer type that an exact result is wrapped or clamped to.
pub(super) trait Bounded: Value {
    const LEAST: i64;
    const GREATEST: i64;

    fn fit(exact: i64, saturates: bool) -> Self {
        Self::from_register(if saturates { exact.clamp(Self::LEAST, Self::GREATEST) } else { exact } as u64)
    }
}

macro_rules! bounded {
    ($($ty:ty)*) => {$(
        impl Bounded for $ty {
            const LEAST: i64 = <$ty>::MIN as i64;
            const GREATEST: i64 = <$ty>::MAX as i64;
        }
    )*};
}

bounded!(u8 u16 i16 u32 i32);

impl Alu<'_> {
    /// Runs an operation that gives its exact result, which wraps to `R` or with `clamp` saturates.
    pub(super) fn exact<R: Bounded, A: Value>(&mut self, operation: impl Fn(A, A, R) -> i64) {
        // Two loops, so that neither tests the flag in every lane.
        if self.saturates {
            self.ternary(|a, b, c| R::fit(operation(a, b, c), true));
        } else {
            self.ternary(|a, b, c| R::fit(operation(a, b, c), false));
        }
    }

    /// Runs a sum or difference with a carry out, which with `clamp` gives `limit`. The third source is the carry in.
    fn carrying(&mut self, operation: impl Fn(u32, u32, bool) -> (u32, bool), limit: u32) {
        let saturates = self.saturates;
        self.ternary(|a, b, carry: u32| {
            let (value, carry) = operation(a, b, carry != 0);
            (if saturates && carry { limit } else { value }, carry)
        });
    }

    /// Runs a shift whose first source is the count. One count for all lanes lets the host shift several at once.
    fn shift<V: Value>(&mut self, operation: impl Fn(V, u32) -> V) {
        match self.sources[0] {
            Source { is_uniform: true, low: &[count, ..], .. } => self.binary(move |_: u32, a| operation(a, count)),
            _ => self.binary(|count, a| operation(a, count)),
        }
    }

    pub(super) fn integer(&mut self, opcode: Opcode) -> Option<()> {
        self.logic(opcode).or_else(|| self.arithmetic(opcode)).or_else(|| self.sub_dword(opcode))
    }

    /// Moves, bit operations and shifts.
    fn logic(&mut self, opcode: Opcode) -> Option<()> {
        use Opcode::*;
        match opcode {
            v_mov_b32 | v_movreld_b32 | v_movrels_b32 | v_movrelsd_b32 => self.unary(|a: u32| a),
            v_accvgpr_read_b32 | v_accvgpr_write_b32 | v_accvgpr_mov_b32 => return self.logic(v_mov_b32),
            v_mov_b64 => self.unary(|a: u64| a),
            v_pk_mov_b32 => self.binary(|low: u32, high: u32| [low, high]),
            v_cndmask_b32 => self.ternary(|a: u32, b: u32, mask: u32| a & !mask | b & mask),
            v_not_b32 => self.unary(|a: u32| !a),
            v_and_b32 => self.binary(|a: u32, b: u32| a & b),
            v_or_b32 => self.binary(|a: u32, b: u32| a | b),
            v_xor_b32 => self.binary(|a: u32, b: u32| a ^ b),
            v_xnor_b32 => self.binary(|a: u32, b: u32| !(a ^ b)),
            v_and_or_b32 => self.ternary(|a: u32, b: u32, c: u32| a & b | c),
            v_or3_b32 => self.ternary(|a: u32, b: u32, c: u32| a | b | c),
            v_bfi_b32 => self.ternary(|mask: u32, b: u32, c: u32| mask & b | !mask & c),
            v_bfm_b32 => self.binary(|width: u32, offset: u32| low_bits(width).wrapping_shl(offset)),
            v_bfe_u32 => self.ternary(|a: u32, offset: u32, width: u32| a.wrapping_shr(offset) & low_bits(width)),
            v_bfe_i32 => self.ternary(|a: i32, offset: u32, width: u32| {
                let unused = 32 - (width & 31);
                a.wrapping_shr(offset).unbounded_shl(unused).unbounded_shr(unused)
            }),
            v_bfrev_b32 => self.unary(u32::reverse_bits),
            v_ffbh_u32 => self.unary(|a: u32| bit_position(a.leading_zeros(), 32)),
            v_ffbh_i32 => self.unary(|a: u32| bit_position(a.leading_zeros().max(a.leading_ones()), 32)),
            v_ffbl_b32 => self.unary(|a: u32| bit_position(a.trailing_zeros(), 32)),
            v_bcnt_u32_b32 => self.binary(|a: u32, b: u32| b.wrapping_add(a.count_ones())),
            v_mbcnt_lo_u32_b32 | v_mbcnt_hi_u32_b32 => {
                let first_lane = if opcode == v_mbcnt_lo_u32_b32 { 0 } else { 32 };
                self.by_lane(|[mask, sum, _], lane| {
                    let lower_lanes = ((1u64 << lane) - 1) >> first_lane;
                    sum.low[lane].wrapping_add((mask.low[lane] & lower_lanes as u32).count_ones())
                });
            }
            v_lshl_b32 => self.binary(u32::wrapping_shl),
            v_lshr_b32 => self.binary(u32::wrapping_shr),
            v_ashr_i32 => self.binary(i32::wrapping_shr),
            v_lshl_b64 => self.binary(u64::wrapping_shl),
            v_lshr_b64 => self.binary(u64::wrapping_shr),
            v_ashr_i64 => self.binary(i64::wrapping_shr),
            v_lshlrev_b16 => self.shift(u16::wrapping_shl),
            v_lshrrev_b16 => self.shift(u16::wrapping_shr),
            v_ashrrev_i16 => self.shift(i16::wrapping_shr),
            v_lshlrev_b32 => self.shift(u32::wrapping_shl),
            v_lshrrev_b32 => self.shift(u32::wrapping_shr),
            v_ashrrev_i32 => self.shift(i32::wrapping_shr),
            v_lshlrev_b64 => self.shift(u64::wrapping_shl),
            v_lshrrev_b64 => self.shift(u64::wrapping_shr),
            v_ashrrev_i64 => self.shift(i64::wrapping_shr),
            v_lshl_or_b32 => self.ternary(|a: u32, count, c: u32| a.wrapping_shl(count) | c),
            v_alignbit_b32 => self.ternary(|high, low, count: u32| (join(high, low) >> (count & 31)) as u32),
            v_alignbyte_b32 => self.ternary(|high, low, count: u32| (join(high, low) >> (8 * (count & 3))) as u32),
            v_perm_b32 => {
                self.ternary(|high, low, picks: [u8; 4]| picks.map(|pick| permuted_byte(join(high, low), pick)))
            }
            _ => return None,
        }
        Some(())
    }

    fn arithmetic(&mut self, opcode: Opcode) -> Option<()> {
        use Opcode::*;
        let saturates = self.saturates;
        match opcode {
            v_add_u16 => self.exact(|a: u16, b, _: u16| i64::from(a) + i64::from(b)),
            v_add_i16 => self.exact(|a: i16, b, _: i16| i64::from(a) + i64::from(b)),
            v_add_u32 => self.exact(|a: u32, b, _: u32| i64::from(a) + i64::from(b)),
            v_add_i32 => self.exact(|a: i32, b, _: i32| i64::from(a) + i64::from(b)),
            v_sub_u16 => self.exact(|a: u16, b, _: u16| i64::from(a) - i64::from(b)),
            v_sub_i16 => self.exact(|a: i16, b, _: i16| i64::from(a) - i64::from(b)),
            v_sub_u32 => self.exact(|a: u32, b, _: u32| i64::from(a) - i64::from(b)),
            v_sub_i32 => self.exact(|a: i32, b, _: i32| i64::from(a) - i64::from(b)),
            v_subrev_u16 => self.exact(|a: u16, b, _: u16| i64::from(b) - i64::from(a)),
            v_subrev_u32 => self.exact(|a: u32, b, _: u32| i64::from(b) - i64::from(a)),
            v_add_co_u32 => self.carrying(|a, b, _| a.overflowing_add(b), u32::MAX),
            v_sub_co_u32 => self.carrying(|a, b, _| a.overflowing_sub(b), 0),
            v_subrev_co_u32 => self.carrying(|a, b, _| b.overflowing_sub(a), 0),
            v_addc_co_u32 => self.carrying(u32::carrying_add, u32::MAX),
            v_subb_co_u32 => self.carrying(u32::borrowing_sub, 0),
            v_subbrev_co_u32 => self.carrying(|a, b, borrow| b.borrowing_sub(a, borrow), 0),
            v_add3_u32 => self.ternary(|a: u32, b, c| a.wrapping_add(b).wrapping_add(c)),
            v_xad_u32 => self.ternary(|a: u32, b: u32, c| (a ^ b).wrapping_add(c)),
            v_lshl_add_u32 => self.ternary(|a: u32, count, c| a.wrapping_shl(count).wrapping_add(c)),
            // The flag says that the count is beyond what the instruction can do.
            v_lshl_add_u64 => self.ternary(|a: u64, count, c| (a.wrapping_shl(count).wrapping_add(c), count > 4)),
            v_add_lshl_u32 => self.ternary(|a: u32, b, count| a.wrapping_add(b).wrapping_shl(count)),
            v_mul_lo_u16 => self.binary(u16::wrapping_mul),
            v_mul_lo_u32 => self.binary(u32::wrapping_mul),
            v_mul_hi_u32 => self.binary(|a: u32, b: u32| ((u64::from(a) * u64::from(b)) >> 32) as u32),
            v_mul_hi_i32 => self.binary(|a: i32, b: i32| ((i64::from(a) * i64::from(b)) >> 32) as i32),
            v_mul_u32_u24 => self.exact(|a, b, _: u32| unsigned_24(a) * unsigned_24(b)),
            v_mul_i32_i24 => self.exact(|a, b, _: i32| signed_24(a) * signed_24(b)),
            v_mul_hi_u32_u24 => self.binary(|a, b| ((unsigned_24(a) * unsigned_24(b)) >> 32) as u32),
            v_mul_hi_i32_i24 => self.binary(|a, b| ((signed_24(a) * signed_24(b)) >> 32) as i32),
            v_mad_u32_u24 => self.exact(|a, b, c: u32| unsigned_24(a) * unsigned_24(b) + i64::from(c)),
            v_mad_i32_i24 => self.exact(|a, b, c: i32| signed_24(a) * signed_24(b) + i64::from(c)),
            v_mad_u16 | v_mad_legacy_u16 => self.exact(|a: u16, b, c: u16| dot([a], [b]) + i64::from(c)),
            v_mad_i16 | v_mad_legacy_i16 => self.exact(|a: i16, b, c: i16| dot([a], [b]) + i64::from(c)),
            v_mad_u32_u16 => self.exact(|a: u16, b, c: u32| dot([a], [b]) + i64::from(c)),
            v_mad_i32_i16 => self.exact(|a: i16, b, c: i32| dot([a], [b]) + i64::from(c)),
            v_mad_u64_u32 => self.ternary(|a: u32, b: u32, c: u64| {
                let (sum, carry) = c.overflowing_add(u64::from(a) * u64::from(b));
                (if saturates && carry { u64::MAX } else { sum }, carry)
            }),
            // The flag is bit 64 of the signed 65-bit sum.
            v_mad_i64_i32 => self.ternary(|a: i32, b: i32, c: i64| {
                let product = i64::from(a) * i64::from(b);
                let clamped = c.saturating_add(product);
                (if saturates { clamped } else { c.wrapping_add(product) }, clamped < 0)
            }),
            v_min_u16 => self.binary(u16::min),
            v_min_i16 => self.binary(i16::min),
            v_min_u32 => self.binary(u32::min),
            v_min_i32 => self.binary(i32::min),
            v_max_u16 => self.binary(u16::max),
            v_max_i16 => self.binary(i16::max),
            v_max_u32 => self.binary(u32::max),
            v_max_i32 => self.binary(i32::max),
            v_min3_u16 => self.ternary(|a: u16, b, c| a.min(b).min(c)),
            v_min3_i16 => self.ternary(|a: i16, b, c| a.min(b).min(c)),
            v_min3_u32 => self.ternary(|a: u32, b, c| a.min(b).min(c)),
            v_min3_i32 => self.ternary(|a: i32, b, c| a.min(b).min(c)),
            v_max3_u16 => self.ternary(|a: u16, b, c| a.max(b).max(c)),
            v_max3_i16 => self.ternary(|a: i16, b, c| a.max(b).max(c)),
            v_max3_u32 => self.ternary(|a: u32, b, c| a.max(b).max(c)),
            v_max3_i32 => self.ternary(|a: i32, b, c| a.max(b).max(c)),
            v_med3_u16 => self.ternary(median::<u16>),
            v_med3_i16 => self.ternary(median::<i16>),
            v_med3_u32 => self.ternary(median::<u32>),
            v_med3_i32 => self.ternary(median::<i32>),
            _ => return None,
        }
        Some(())
    }

    /// Operations on the bytes or halves of a register.
    fn sub_dword(&mut self, opcode: Opcode) -> Option<()> {
        use Opcode::*;
        let saturates = self.saturates;
        match opcode {
            v_cvt_pk_u16_u32 => self.binary(|a: u32, b: u32| [a, b].map(|part| u16::fit(part.into(), true))),
            v_cvt_pk_i16_i32 => self.binary(|a: i32, b: i32| [a, b].map(|part| i16::fit(part.into(), true))),
            v_sat_pk_u8_i16 => self.unary(|a: [i16; 2]| a.map(|part| u8::fit(part.into(), true))),
            v_lerp_u8 => self.ternary(|a: [u8; 4], b: [u8; 4], rounding: [u8; 4]| {
                [0, 1, 2, 3].map(|i| ((u16::from(a[i]) + u16::from(b[i]) + u16::from(rounding[i] & 1)) / 2) as u8)
            }),
            v_sad_u8 => self.exact(|a: [u8; 4], b, c: u32| distance(a, b) + i64::from(c)),
            v_sad_hi_u8 => self.exact(|a: [u8; 4], b, c: u32| (distance(a, b) << 16) + i64::from(c)),
            v_sad_u16 => self.exact(|a: [u16; 2], b, c: u32| distance(a, b) + i64::from(c)),
            v_sad_u32 => self.exact(|a: [u32; 1], b, c: u32| distance(a, b) + i64::from(c)),
            v_msad_u8 => self.exact(|a, b, c: u32| masked_distance(a, b) + i64::from(c)),
            v_qsad_pk_u16_u8 | v_mqsad_pk_u16_u8 => {
                let measure = if opcode == v_qsad_pk_u16_u8 { distance } else { masked_distance };
                self.ternary(|a: u64, b, sums: [u16; 4]| {
                    let at = |i: usize| measure(Value::from_register(a >> (8 * i)), b) + i64::from(sums[i]);
                    [0, 1, 2, 3].map(|i| u16::fit(at(i), saturates))
                });
            }
            v_dot2_i32_i16 | v_dot2c_i32_i16 => self.exact(|a: [i16; 2], b, c: i32| dot(a, b) + i64::from(c)),
            v_dot2_u32_u16 => self.exact(|a: [u16; 2], b, c: u32| dot(a, b) + i64::from(c)),
            v_dot4_i32_i8 | v_dot4c_i32_i8 => self.exact(|a: [i8; 4], b, c: i32| dot(a, b) + i64::from(c)),
            v_dot4_u32_u8 => self.exact(|a: [u8; 4], b, c: u32| dot(a, b) + i64::from(c)),
            v_dot8_i32_i4 | v_dot8c_i32_i4 => {
                self.exact(|a, b, c: i32| dot(signed_nibbles(a), signed_nibbles(b)) + i64::from(c))
            }
            v_dot8_u32_u4 => self.exact(|a, b, c: u32| dot(nibbles(a), nibbles(b)) + i64::from(c)),
            _ => return None,
        }
        Some(())
    }
}
