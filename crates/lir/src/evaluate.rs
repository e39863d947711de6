//! The results of operations on constant dwords.

use crate::op::{Op, Sign};

pub fn extended(sign: Sign, bits: u32) -> i64 {
    if sign == Sign::Signed { (bits as i32).into() } else { bits.into() }
}

pub fn evaluate_binary(op: Op, a: u32, b: u32) -> Option<u32> {
    Some(match op {
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul | Op::ShortMul => a.wrapping_mul(b),
        Op::MulHigh(sign) => (extended(sign, a).wrapping_mul(extended(sign, b)) >> 32) as u32,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Shl => a << (b & 31),
        Op::Shr(sign) => (extended(sign, a) >> (b & 31)) as u32,
        Op::Min(sign) => extended(sign, a).min(extended(sign, b)) as u32,
        Op::Max(sign) => extended(sign, a).max(extended(sign, b)) as u32,
        _ => return None,
    })
}

pub fn evaluate_unary(op: Op, a: u32) -> Option<u32> {
    Some(match op {
        Op::Extract { sign, offset, width } => (extended(sign, a << (32 - offset - width)) >> (32 - width)) as u32,
        Op::CountOnes => a.count_ones(),
        Op::LeadingZeros | Op::TrailingZeros if a == 0 => u32::MAX,
        Op::LeadingZeros => a.leading_zeros(),
        Op::TrailingZeros => a.trailing_zeros(),
        Op::ReverseBits => a.reverse_bits(),
        Op::PreferScalar | Op::FirstLane => a,
        _ => return None,
    })
}
