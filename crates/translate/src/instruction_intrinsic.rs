//! Intrinsics that stand for one vector instruction.

use smallvec::smallvec;
use wavelift_ir::Intrinsic::{self, *};
use wavelift_ir::Type;
use wavelift_isa::Opcode::{self, *};

use super::Translator;
use super::intrinsic::Call;
use crate::Error;
use crate::expand::Words;
use wavelift_lir::{Op, Value};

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
        FDot2 => v_dot2_f32_f16,
        SDot2 => v_dot2_i32_i16,
        UDot2 => v_dot2_u32_u16,
        SDot4 => v_dot4_i32_i8,
        UDot4 => v_dot4_u32_u8,
        SDot8 => v_dot8_i32_i4,
        UDot8 => v_dot8_u32_u4,
        CvtF32Fp8 => v_cvt_f32_fp8,
        CvtF32Bf8 => v_cvt_f32_bf8,
        CvtPkF32Fp8 => v_cvt_pk_f32_fp8,
        CvtPkF32Bf8 => v_cvt_pk_f32_bf8,
        CvtPkFp8F32 => v_cvt_pk_fp8_f32,
        CvtPkBf8F32 => v_cvt_pk_bf8_f32,
        CvtSrFp8F32 => v_cvt_sr_fp8_f32,
        CvtSrBf8F32 => v_cvt_sr_bf8_f32,
        // These are one instruction only for `float`.
        FMadFtz => v_mad_f32,
        FMed3 => v_med3_f32,
        NativeLog2 => v_log_f32,
        NativeExp2 => v_exp_f32,
        NativeSin => v_sin_f32,
        NativeCos => v_cos_f32,
        _ => return None,
    })
}

impl Translator<'_> {
    fn required_opcode(&self, intrinsic: Intrinsic) -> Result<Opcode, Error> {
        self.require(intrinsic, opcode_of(intrinsic).ok_or_else(|| self.refuse_intrinsic(intrinsic, ""))?)
    }

    /// The instruction of an intrinsic that is expanded for other floats than `float`.
    pub(super) fn float_instruction(&self, call: Call) -> Result<Option<Opcode>, Error> {
        let opcode = opcode_of(call.intrinsic).filter(|_| call.result == Type::FLOAT);
        opcode.map(|opcode| self.require(call.intrinsic, opcode)).transpose()
    }

    pub(super) fn single_instruction(&mut self, call: Call) -> Result<Words, Error> {
        let opcode = self.required_opcode(call.intrinsic)?;
        let (op, sources) = if opcode.row().is_dot {
            (Op::Dot { opcode, clamp: self.immediate(call.operands[3]) != 0 }, &call.operands[..3])
        } else {
            (Op::Machine(opcode), call.operands)
        };
        if self.module.types.bits(call.result) != 32 * u32::from(op.result_count()) {
            return Err(self.refuse_overload(call.intrinsic, call.result));
        }
        let args = self.get_dwords(sources)?;
        let packed = self.builder.push_for_results(op, &args);
        Ok(self.unpack(&packed, call.result))
    }

    /// The instructions here work on the lowest byte or half, and shifts take it from and to its place.
    pub(super) fn float8_conversion(&mut self, call: Call) -> Result<Words, Error> {
        let op = Op::Machine(self.required_opcode(call.intrinsic)?);
        let width = if matches!(call.intrinsic, CvtF32Fp8 | CvtF32Bf8 | CvtSrFp8F32 | CvtSrBf8F32) { 8 } else { 16 };
        let (values, choice) = call.operands.split_at(call.operands.len() - 1);
        let start = width * self.immediate(choice[0]);
        Ok(match self.get_dwords(values)?[..] {
            [packed] => {
                let chosen = self.builder.lshr(packed, start);
                self.builder.push_for_results(op, &[chosen])
            }
            [a, b, old] if start != 0 => {
                let low = self.builder.op(op, &[a, b, Value::ZERO]);
                let placed = self.builder.shl(low, start);
                smallvec![self.builder.blend(((1 << width) - 1) << start, placed, old)]
            }
            ref args => self.builder.push_for_results(op, args),
        })
    }
}
