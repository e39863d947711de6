//! Integer arithmetic on the scalar unit. Assumes that the results, and therefore all dword arguments, are scalar.

use wavelift_isa::Opcode::{self, *};
use wavelift_lir::Sign::{Signed, Unsigned};
use wavelift_lir::{InstData, Op, Sign, Value};
use wavelift_mir::{Arg, File};

use super::{boolean, integer_opcodes};
use crate::emitter::Emitter;
use crate::patterns::{by_sign, complement_of, exponent_of};
use crate::{salu, valu};

pub fn select(out: &mut Emitter, data: InstData, args: &[Value]) {
    match data.op {
        Op::Shl64 => shift64(out, data, s_lshl_b64, args),
        Op::Shr64(sign) => shift64(out, data, by_sign(sign, s_lshr_b64, s_ashr_i64), args),
        Op::FunnelRight => funnel_shift(out, data, args),
        Op::Add64 => carry_chain(out, data, s_add_u32, s_addc_u32, args),
        Op::Sub64 => carry_chain(out, data, s_sub_u32, s_subb_u32, args),
        Op::MulWide(sign) => wide_product(out, data, sign, args[0], args[1]),
        op => {
            let result = out.register(data.result(0));
            select_dword(out, result, op, args);
        }
    }
}

fn select_dword(out: &mut Emitter, result: Arg, op: Op, args: &[Value]) {
    let context = out.context;
    let (opcode, a, b) = match (op, args) {
        (Op::MulHigh(sign), &[a, b]) => return high_product(out, result, sign, a, b),
        (Op::Extract { sign, offset, width }, &[dword]) => return extract(out, result, dword, sign, offset, width),
        (_, &[arg]) => {
            let opcode = if op == Op::CountOnes { s_bcnt1_i32_b32 } else { integer_opcodes::for_op(op).scalar };
            let arg = out.operand(arg);
            return out.emit(opcode, &[result, arg]);
        }
        (Op::Add, &[a, b]) if let Some(found) = shift_and_add(out, a, b).or_else(|| shift_and_add(out, b, a)) => found,
        (Op::And, &[a, b]) if let Some(inner) = complement_of(context, b) => (s_andn2_b32, a, inner),
        (Op::And, &[a, b]) if let Some(inner) = complement_of(context, a) => (s_andn2_b32, b, inner),
        (Op::Halves, &[low, high]) => match context.source.half_of(high) {
            (dword, true) => (s_pack_lh_b32_b16, low, dword),
            _ => (s_pack_ll_b32_b16, low, high),
        },
        (Op::Shl, &[a, amount]) => (s_lshl_b32, a, amount),
        (Op::Shr(sign), &[a, amount]) => (by_sign(sign, s_lshr_b32, s_ashr_i32), a, amount),
        (Op::Select, &[condition, a, b]) => {
            boolean::set_scc(out, condition);
            (s_cselect_b32, a, b)
        }
        _ => (integer_opcodes::for_op(op).scalar, args[0], args[1]),
    };
    salu::emit(out, opcode, &[result], a, b);
}

/// The instruction and sources for `shifted + addend`, if `shifted` is a short shift to the left.
fn shift_and_add(out: &Emitter, shifted: Value, addend: Value) -> Option<(Opcode, Value, Value)> {
    let (Op::Shl, &[a, amount]) = out.absorbable(shifted)? else { return None };
    let opcode = match out.context.constant(amount)? {
        1 => s_lshl1_add_u32,
        2 => s_lshl2_add_u32,
        3 => s_lshl3_add_u32,
        4 => s_lshl4_add_u32,
        _ => return None,
    };
    out.context.processor.supports(opcode).then_some((opcode, a, addend))
}

fn extract(out: &mut Emitter, result: Arg, dword: Value, sign: Sign, offset: u8, width: u8) {
    let dword = out.in_sgpr(dword);
    match (sign, offset, width) {
        (Signed, 0, 8) => out.emit(s_sext_i32_i8, &[result, dword]),
        (Signed, 0, 16) => out.emit(s_sext_i32_i16, &[result, dword]),
        (Unsigned, 0, _) => out.emit(s_and_b32, &[result, dword, Arg::dword((1 << width) - 1)]),
        _ => {
            let field = Arg::dword(u32::from(width) << 16 | u32::from(offset));
            out.emit(by_sign(sign, s_bfe_u32, s_bfe_i32), &[result, dword, field]);
        }
    }
}

fn high_product(out: &mut Emitter, result: Arg, sign: Sign, a: Value, b: Value) {
    let opcodes = integer_opcodes::for_op(Op::MulHigh(sign));
    if out.context.processor.supports(opcodes.scalar) {
        return salu::emit(out, opcodes.scalar, &[result], a, b);
    }
    // Before gfx9, only the vector unit has the instruction.
    let product = out.function.new_var(File::Vector).into();
    valu::emit(out, opcodes.vector, &[product], &[a, b]);
    out.emit(v_readfirstlane_b32, &[result, product]);
}

fn wide_product(out: &mut Emitter, data: InstData, sign: Sign, a: Value, b: Value) {
    let low = out.register(data.result(0));
    let high = out.register(data.result(1));
    if let Some(exponent) = exponent_of(out.context, b) {
        let a = out.operand(a);
        out.emit(s_lshl_b32, &[low, a, Arg::dword(exponent)]);
        out.emit(by_sign(sign, s_lshr_b32, s_ashr_i32), &[high, a, Arg::dword(32 - exponent)]);
    } else {
        salu::emit(out, s_mul_i32, &[low], a, b);
        high_product(out, high, sign, a, b);
    }
}

fn carry_chain(out: &mut Emitter, data: InstData, low_opcode: Opcode, high_opcode: Opcode, args: &[Value]) {
    let low = out.register(data.result(0));
    let high = out.register(data.result(1));
    salu::emit(out, low_opcode, &[low], args[0], args[2]);
    salu::emit(out, high_opcode, &[high], args[1], args[3]);
}

fn shift64(out: &mut Emitter, data: InstData, opcode: Opcode, args: &[Value]) {
    let result = out.define(data.results());
    let shifted = out.scalar_pair([args[0], args[1]]);
    let amount = out.operand(args[2]);
    out.emit(opcode, &[result, shifted, amount]);
}

/// A funnel shift is a 64-bit shift by less than 32, whose high result is unused.
fn funnel_shift(out: &mut Emitter, data: InstData, args: &[Value]) {
    let result = out.define_padded(data.results(), 2);
    let amount = if let Some(bits) = out.context.constant(args[2]) {
        Arg::dword(bits & 31)
    } else {
        let masked = out.function.new_var(File::Scalar).into();
        let unmasked = out.operand(args[2]);
        out.emit(s_and_b32, &[masked, unmasked, Arg::dword(31)]);
        masked
    };
    let shifted = out.scalar_pair([args[1], args[0]]);
    out.emit(s_lshr_b64, &[result, shifted, amount]);
}
