//! The float operations that the scalar unit can do too, on processors with scalar floats.
//!
//! The low IR names only the vector instruction. Its result is scalar if all its arguments are.

use wavelift_isa::Opcode::{self, *};

/// The scalar instruction that gives the same result. That of a multiply-add adds to its own result.
#[inline]
pub fn scalar_twin(opcode: Opcode) -> Option<Opcode> {
    Some(match opcode {
        v_add_f32 => s_add_f32,
        v_add_f16 => s_add_f16,
        v_mul_f32 => s_mul_f32,
        v_mul_f16 => s_mul_f16,
        v_min_f32 => s_min_f32,
        v_min_f16 => s_min_f16,
        v_max_f32 => s_max_f32,
        v_max_f16 => s_max_f16,
        v_minimum_f32 => s_minimum_f32,
        v_minimum_f16 => s_minimum_f16,
        v_maximum_f32 => s_maximum_f32,
        v_maximum_f16 => s_maximum_f16,
        v_ceil_f32 => s_ceil_f32,
        v_ceil_f16 => s_ceil_f16,
        v_floor_f32 => s_floor_f32,
        v_floor_f16 => s_floor_f16,
        v_trunc_f32 => s_trunc_f32,
        v_trunc_f16 => s_trunc_f16,
        v_rndne_f32 => s_rndne_f32,
        v_rndne_f16 => s_rndne_f16,
        v_sub_f32 => s_sub_f32,
        v_fma_f32 => s_fmac_f32,
        v_fma_f16 => s_fmac_f16,
        v_cvt_f32_i32 => s_cvt_f32_i32,
        v_cvt_f32_u32 => s_cvt_f32_u32,
        v_cvt_i32_f32 => s_cvt_i32_f32,
        v_cvt_u32_f32 => s_cvt_u32_f32,
        v_cvt_f16_f32 => s_cvt_f16_f32,
        v_cvt_f32_f16 => s_cvt_f32_f16,
        v_cvt_pkrtz_f16_f32 => s_cvt_pk_rtz_f16_f32,
        _ => return None,
    })
}
