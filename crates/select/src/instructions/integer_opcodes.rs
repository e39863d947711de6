//! The integer operations that are one instruction, with the same operands on the scalar and the vector unit.

use wavelift_isa::Opcode::{self, *};
use wavelift_lir::Op;

use crate::patterns::by_sign;

pub struct Opcodes {
    pub scalar: Opcode,
    pub vector: Opcode,
}

/// The caller must already have dealt with the operations that have no row here, and with instructions that some
/// processors lack.
pub fn for_op(op: Op) -> Opcodes {
    let (scalar, vector) = match op {
        Op::Add => (s_add_i32, v_add_u32),
        Op::Sub => (s_sub_i32, v_sub_u32),
        Op::Mul => (s_mul_i32, v_mul_lo_u32),
        Op::ShortMul => (s_mul_i32, v_mul_u32_u24),
        Op::MulHigh(sign) => by_sign(sign, (s_mul_hi_u32, v_mul_hi_u32), (s_mul_hi_i32, v_mul_hi_i32)),
        Op::And => (s_and_b32, v_and_b32),
        Op::Or => (s_or_b32, v_or_b32),
        Op::Xor => (s_xor_b32, v_xor_b32),
        Op::Min(sign) => by_sign(sign, (s_min_u32, v_min_u32), (s_min_i32, v_min_i32)),
        Op::Max(sign) => by_sign(sign, (s_max_u32, v_max_u32), (s_max_i32, v_max_i32)),
        Op::LeadingZeros => (s_flbit_i32_b32, v_ffbh_u32),
        Op::TrailingZeros => (s_ff1_i32_b32, v_ffbl_b32),
        Op::ReverseBits => (s_brev_b32, v_bfrev_b32),
        _ => unreachable!("{op:?} has a pattern of its own"),
    };
    Opcodes { scalar, vector }
}
