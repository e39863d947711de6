//! Intrinsics that stand for one vector instruction, which takes the same operands in the same order.

use wavelift_ir::Intrinsic::{self, *};
use wavelift_isa as isa;
use wavelift_isa::Opcode::{self, *};
use wavelift_lir::{Op, Words};

use super::call::Call;
use crate::emitter::Emitter;
use crate::error::Error;

pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let opcode = opcode_of(call.intrinsic).ok_or_else(|| call.refuse_unknown(out))?;
    let opcode = call.require(out, opcode)?;
    // A fourth operand is no source. It is a truth table.
    let sources = &call.operands[..call.operands.len().min(3)];
    let row = opcode.row();
    let op = if opcode == v_bitop3_b32 { Op::BitOp3(call.immediate(3) as u8) } else { Op::Machine(opcode) };
    let bits = out.types.bits(call.result);
    let takes_halves = opcode == v_bitop3_b32 || row.operands()[0].ty == isa::Type::B16;
    if bits != 32 * u32::from(op.result_count()) && !(bits == 16 && takes_halves) {
        return Err(call.refuse_type(out, call.result));
    }
    let args = call.get_dwords(out, sources)?;
    let packed = out.builder.push_for_results(op, &args);
    Ok(out.unpack(&packed, call.result))
}

fn opcode_of(intrinsic: Intrinsic) -> Option<Opcode> {
    Some(match intrinsic {
        Ubfe => v_bfe_u32,
        Sbfe => v_bfe_i32,
        Sffbh => v_ffbh_i32,
        AlignByte => v_alignbyte_b32,
        Perm => v_perm_b32,
        MulI24 => v_mul_i32_i24,
        MulU24 => v_mul_u32_u24,
        MulHiI24 => v_mul_hi_i32_i24,
        MulHiU24 => v_mul_hi_u32_u24,
        Lerp => v_lerp_u8,
        SadU8 => v_sad_u8,
        SadHiU8 => v_sad_hi_u8,
        SadU16 => v_sad_u16,
        MsadU8 => v_msad_u8,
        QsadPkU16U8 => v_qsad_pk_u16_u8,
        MqsadPkU16U8 => v_mqsad_pk_u16_u8,
        MqsadU32U8 => v_mqsad_u32_u8,
        FMulLegacy => v_mul_legacy_f32,
        FmaLegacy => v_fma_legacy_f32,
        RcpLegacy => v_rcp_legacy_f32,
        RsqLegacy => v_rsq_legacy_f32,
        CubeId => v_cubeid_f32,
        CubeSc => v_cubesc_f32,
        CubeTc => v_cubetc_f32,
        CubeMa => v_cubema_f32,
        CvtPkU8F32 => v_cvt_pk_u8_f32,
        CvtPkI16 => v_cvt_pk_i16_i32,
        CvtPkU16 => v_cvt_pk_u16_u32,
        CvtPkNormI16 => v_cvt_pknorm_i16_f32,
        CvtPkNormU16 => v_cvt_pknorm_u16_f32,
        CvtOffF32I4 => v_cvt_off_f32_i4,
        Prng => v_prng_b32,
        AshrPkI8 => v_ashr_pk_i8_i32,
        AshrPkU8 => v_ashr_pk_u8_i32,
        BitOp3 => v_bitop3_b32,
        _ => return None,
    })
}
