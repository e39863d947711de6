//! Integer arithmetic with one dword as its result, on the vector unit.

use wavelift_isa::Feature;
use wavelift_isa::Opcode::*;
use wavelift_lir::Sign::{Signed, Unsigned};
use wavelift_lir::{Op, Sign, Value};
use wavelift_mir::Arg;

use super::{integer_opcodes, memory, permute, three_operand};
use crate::emitter::Emitter;
use crate::patterns::{by_sign, fits_24_bits};
use crate::valu;

pub fn select(out: &mut Emitter, value: Value, op: Op, args: &[Value]) {
    if let Op::Extract { sign: Signed, offset: 0, width } = op
        && memory::try_extend_load(out, value, args[0], width)
    {
        return;
    }
    let result = out.register(value);
    if let Some(permutation) = permute::find(out, op, args) {
        permute::emit(out, result, permutation);
    } else if let Some((opcode, sources)) = three_operand::find(out, op, args) {
        valu::emit(out, opcode, &[result], &sources);
    } else {
        select_alone(out, result, op, args);
    }
}

/// Selects an operation that absorbs no other.
fn select_alone(out: &mut Emitter, result: Arg, op: Op, args: &[Value]) {
    let context = out.context;
    let must_write_carry = !context.processor.has(Feature::AddWithoutCarry);
    match (op, args) {
        (Op::Add, _) if must_write_carry => valu::emit(out, v_add_co_u32, &[result, Arg::VCC], args),
        (Op::Sub, _) if must_write_carry => valu::emit(out, v_sub_co_u32, &[result, Arg::VCC], args),
        (Op::Mul, &[a, b]) => multiply(out, result, a, b),
        (Op::MulHigh(sign), _) if fits_24_bits(context, args) == Some(sign) => {
            valu::emit(out, by_sign(sign, v_mul_hi_u32_u24, v_mul_hi_i32_i24), &[result], args);
        }
        (Op::Shl, &[a, amount]) => valu::emit(out, v_lshlrev_b32, &[result], &[amount, a]),
        (Op::Shr(sign), &[a, amount]) => {
            valu::emit(out, by_sign(sign, v_lshrrev_b32, v_ashrrev_i32), &[result], &[amount, a]);
        }
        (Op::Extract { sign, offset, width }, &[dword]) => extract(out, result, dword, sign, offset, width),
        (Op::FunnelRight, _) => valu::emit(out, v_alignbit_b32, &[result], args),
        (Op::Select, &[condition, a, b]) => valu::emit(out, v_cndmask_b32, &[result], &[b, a, condition]),
        (Op::CountOnes, &[a]) => valu::emit(out, v_bcnt_u32_b32, &[result], &[a, Value::ZERO]),
        _ => valu::emit(out, integer_opcodes::for_op(op).vector, &[result], args),
    }
}

/// A full product is slow, so a 24-bit one or a shift is used where it can be.
fn multiply(out: &mut Emitter, result: Arg, a: Value, b: Value) {
    let context = out.context;
    if let Some(sign) = fits_24_bits(context, &[a, b]) {
        return valu::emit(out, by_sign(sign, v_mul_u32_u24, v_mul_i32_i24), &[result], &[a, b]);
    }
    match context.constant(b) {
        Some(factor) if factor.is_power_of_two() => {
            let a = out.in_vgpr(a);
            out.emit(v_lshlrev_b32, &[result, Arg::dword(factor.ilog2()), a]);
        }
        Some(factor) if factor.wrapping_sub(1).is_power_of_two() && context.processor.supports(v_lshl_add_u32) => {
            let a = out.in_vgpr(a);
            out.emit(v_lshl_add_u32, &[result, a, Arg::dword((factor - 1).ilog2()), a]);
        }
        _ => valu::emit(out, v_mul_lo_u32, &[result], &[a, b]),
    }
}

fn extract(out: &mut Emitter, result: Arg, dword: Value, sign: Sign, offset: u8, width: u8) {
    let dword = out.in_vgpr(dword);
    if sign == Unsigned && offset == 0 {
        out.emit(v_and_b32, &[result, Arg::dword((1 << width) - 1), dword]);
    } else {
        let opcode = by_sign(sign, v_bfe_u32, v_bfe_i32);
        out.emit(opcode, &[result, dword, Arg::dword(offset.into()), Arg::dword(width.into())]);
    }
}
