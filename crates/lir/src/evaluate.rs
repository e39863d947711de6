//! The results of operations on constant dwords.

use crate::op::Op;

pub fn evaluate_binary(op: Op, a: u32, b: u32) -> Option<u32> {
    Some(match op {
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul | Op::ShortMul => a.wrapping_mul(b),
        Op::MulHigh(sign) => (sign.extend(a).wrapping_mul(sign.extend(b)) >> 32) as u32,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Shl => a << (b & 31),
        Op::Shr(sign) => (sign.extend(a) >> (b & 31)) as u32,
        Op::Min(sign) => sign.extend(a).min(sign.extend(b)) as u32,
        Op::Max(sign) => sign.extend(a).max(sign.extend(b)) as u32,
        _ => return None,
    })
}

pub fn evaluate_unary(op: Op, a: u32) -> Option<u32> {
    Some(match op {
        Op::Extract { sign, offset, width } => (sign.extend(a << (32 - offset - width)) >> (32 - width)) as u32,
        Op::CountOnes => a.count_ones(),
        Op::LeadingZeros | Op::TrailingZeros if a == 0 => u32::MAX,
        Op::LeadingZeros => a.leading_zeros(),
        Op::TrailingZeros => a.trailing_zeros(),
        Op::ReverseBits => a.reverse_bits(),
        Op::PreferScalar | Op::FirstLane => a,
        _ => return None,
    })
}
