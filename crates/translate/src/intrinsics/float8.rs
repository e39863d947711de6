//! Conversions of 8-bit floats.
//!
//! The last operand chooses a byte or a half of a dword. The instructions work on the lowest, and shifts take it from
//! and to its place.

use smallvec::smallvec;
use wavelift_ir::Intrinsic::*;
use wavelift_isa::Opcode::*;
use wavelift_lir::{Op, Value, Words};

use super::call::Call;
use crate::emitter::Emitter;
use crate::error::Error;

pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let opcode = match call.intrinsic {
        CvtF32Fp8 => v_cvt_f32_fp8,
        CvtF32Bf8 => v_cvt_f32_bf8,
        CvtPkF32Fp8 => v_cvt_pk_f32_fp8,
        CvtPkF32Bf8 => v_cvt_pk_f32_bf8,
        CvtPkFp8F32 => v_cvt_pk_fp8_f32,
        CvtPkBf8F32 => v_cvt_pk_bf8_f32,
        CvtSrFp8F32 => v_cvt_sr_fp8_f32,
        CvtSrBf8F32 => v_cvt_sr_bf8_f32,
        _ => return Err(call.refuse_unknown(out)),
    };
    let op = Op::Machine(call.require(out, opcode)?);
    let width = if matches!(call.intrinsic, CvtF32Fp8 | CvtF32Bf8 | CvtSrFp8F32 | CvtSrBf8F32) { 8 } else { 16 };
    let last = call.operands.len() - 1;
    let shift = width * call.immediate(last);
    Ok(match call.get_dwords(out, &call.operands[..last])?[..] {
        [packed] => {
            let chosen = out.builder.lshr(packed, shift);
            out.builder.push_for_results(op, &[chosen])
        }
        [a, b, old] if shift != 0 => {
            let low = out.builder.op(op, &[a, b, Value::ZERO]);
            let placed = out.builder.shl(low, shift);
            smallvec![out.builder.blend(((1 << width) - 1) << shift, placed, old)]
        }
        ref args => out.builder.push_for_results(op, args),
    })
}
