//! Dot products of the elements that are packed in two dwords.

use wavelift_ir::Intrinsic::{self, *};
use wavelift_isa::Opcode::{self, *};
use wavelift_lir::{Dot, Op, Words};

use super::call::Call;
use crate::emitter::Emitter;
use crate::error::Error;

pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let opcode = opcode_of(call.intrinsic).ok_or_else(|| call.refuse_unknown(out))?;
    let mut dot = Dot::on(out.builder.processor, opcode).ok_or_else(|| call.refuse_lacking(out, opcode.name()))?;
    let (sources, flags) = call.values_and_flags();
    dot.clamp = flags.last() == Some(&true);
    if let [is_a_signed, is_b_signed, _] = flags[..] {
        dot.signed_factors = u8::from(is_a_signed) | u8::from(is_b_signed) << 1;
    }
    let args = call.get_dwords(out, &sources)?;
    let packed = out.builder.push_for_results(Op::Dot(dot), &args);
    Ok(out.unpack(&packed, call.result))
}

fn opcode_of(intrinsic: Intrinsic) -> Option<Opcode> {
    Some(match intrinsic {
        BFDot2 | BFDot2C => v_dot2_f32_bf16,
        FDot2 => v_dot2_f32_f16,
        HalfDot2 => v_dot2_f16_f16,
        BFloatDot2 => v_dot2_bf16_bf16,
        SDot2 => v_dot2_i32_i16,
        UDot2 => v_dot2_u32_u16,
        SDot4 => v_dot4_i32_i8,
        UDot4 => v_dot4_u32_u8,
        SDot8 => v_dot8_i32_i4,
        UDot8 => v_dot8_u32_u4,
        MixedDot4 => v_dot4_i32_iu8,
        MixedDot8 => v_dot8_i32_iu4,
        Dot4Fp8Fp8 => v_dot4_f32_fp8_fp8,
        Dot4Fp8Bf8 => v_dot4_f32_fp8_bf8,
        Dot4Bf8Fp8 => v_dot4_f32_bf8_fp8,
        Dot4Bf8Bf8 => v_dot4_f32_bf8_bf8,
        _ => return None,
    })
}
