//! One row per instruction of the matrix core.
//!
//! A row is written as in the main table, but its operands follow from the call that gives its product:
//! `[M, N, K]`, the blocks, the element types of A and B, and the passes. They are D, A, B and then C, or the
//! indices of a sparse A. The scales of A and of B follow in the scaled format.

macro_rules! matrix_rows {
    ([$next:ident $($later:ident)*] $($earlier:tt)*) => { $next! { [$($later)*] $($earlier)*
        Mfma {
            v_mfma_f32_32x32x1f32  [gfx9 0x40] (=) dense([32, 32, 1], 2, [F32, F32], 16) requires(Cdna1Matrix);
            v_mfma_f32_16x16x1f32  [gfx9 0x41] (=) dense([16, 16, 1], 4, [F32, F32], 8) requires(Cdna1Matrix);
            v_mfma_f32_4x4x1f32    [gfx9 0x42] (=) dense([4, 4, 1], 16, [F32, F32], 2) requires(Cdna1Matrix);
            v_mfma_f32_32x32x2f32  [gfx9 0x44] (=) dense([32, 32, 2], 1, [F32, F32], 16) requires(Cdna1Matrix);
            v_mfma_f32_16x16x4f32  [gfx9 0x45] (=) dense([16, 16, 4], 1, [F32, F32], 8) requires(Cdna1Matrix);
            v_mfma_f32_32x32x4f16  [gfx9 0x48] (=) dense([32, 32, 4], 2, [F16, F16], 16) requires(Cdna1Matrix);
            v_mfma_f32_16x16x4f16  [gfx9 0x49] (=) dense([16, 16, 4], 4, [F16, F16], 8) requires(Cdna1Matrix);
            v_mfma_f32_4x4x4f16    [gfx9 0x4A] (=) dense([4, 4, 4], 16, [F16, F16], 2) requires(Cdna1Matrix);
            v_mfma_f32_32x32x8f16  [gfx9 0x4C] (=) dense([32, 32, 8], 1, [F16, F16], 16) requires(Cdna1Matrix);
            v_mfma_f32_16x16x16f16 [gfx9 0x4D] (=) dense([16, 16, 16], 1, [F16, F16], 8) requires(Cdna1Matrix);
            v_mfma_i32_32x32x4i8   [gfx9 0x50] (=) dense([32, 32, 4], 2, [I8, I8], 16) requires(Cdna1Matrix);
            v_mfma_i32_16x16x4i8   [gfx9 0x51] (=) dense([16, 16, 4], 4, [I8, I8], 8) requires(Cdna1Matrix);
            v_mfma_i32_4x4x4i8     [gfx9 0x52] (=) dense([4, 4, 4], 16, [I8, I8], 2) requires(Cdna1Matrix);
            v_mfma_i32_32x32x8i8   [gfx9 0x54] (=) dense([32, 32, 8], 1, [I8, I8], 16) requires(Cdna1Matrix);
            v_mfma_i32_16x16x16i8  [gfx9 0x55] (=) dense([16, 16, 16], 1, [I8, I8], 8) requires(Cdna1Matrix);
            v_mfma_f32_32x32x2bf16 [gfx9 0x68] (=) dense([32, 32, 2], 2, [Bf16, Bf16], 16) requires(Cdna1Matrix);
            v_mfma_f32_16x16x2bf16 [gfx9 0x69] (=) dense([16, 16, 2], 4, [Bf16, Bf16], 8) requires(Cdna1Matrix);
            v_mfma_f32_4x4x2bf16   [gfx9 0x6B] (=) dense([4, 4, 2], 16, [Bf16, Bf16], 2) requires(Cdna1Matrix);
            v_mfma_f32_32x32x4bf16 [gfx9 0x6C] (=) dense([32, 32, 4], 1, [Bf16, Bf16], 16) requires(Cdna1Matrix);
            v_mfma_f32_16x16x8bf16 [gfx9 0x6D] (=) dense([16, 16, 8], 1, [Bf16, Bf16], 8) requires(Cdna1Matrix);

            v_mfma_f32_32x32x4bf16_1k  [gfx9 0x63] (=) dense([32, 32, 4], 2, [Bf16, Bf16], 16) requires(Cdna2Matrix);
            v_mfma_f32_16x16x4bf16_1k  [gfx9 0x64] (=) dense([16, 16, 4], 4, [Bf16, Bf16], 8) requires(Cdna2Matrix);
            v_mfma_f32_4x4x4bf16_1k    [gfx9 0x65] (=) dense([4, 4, 4], 16, [Bf16, Bf16], 2) requires(Cdna2Matrix);
            v_mfma_f32_32x32x8bf16_1k  [gfx9 0x66] (=) dense([32, 32, 8], 1, [Bf16, Bf16], 16) requires(Cdna2Matrix);
            v_mfma_f32_16x16x16bf16_1k [gfx9 0x67] (=) dense([16, 16, 16], 1, [Bf16, Bf16], 8) requires(Cdna2Matrix);
            v_mfma_f64_16x16x4f64      [gfx9 0x6E] (=) dense([16, 16, 4], 1, [F64, F64], 8) requires(Cdna2Matrix);
            v_mfma_f64_4x4x4f64        [gfx9 0x6F] (=) dense([4, 4, 4], 4, [F64, F64], 4) requires(Cdna2Matrix);

            v_mfma_f32_32x32x1_2b_f32  [gfx9 0x40] (=) dense([32, 32, 1], 2, [F32, F32], 16) requires(Cdna3Matrix);
            v_mfma_f32_16x16x1_4b_f32  [gfx9 0x41] (=) dense([16, 16, 1], 4, [F32, F32], 8) requires(Cdna3Matrix);
            v_mfma_f32_4x4x1_16b_f32   [gfx9 0x42] (=) dense([4, 4, 1], 16, [F32, F32], 2) requires(Cdna3Matrix);
            v_mfma_f32_32x32x2_f32     [gfx9 0x44] (=) dense([32, 32, 2], 1, [F32, F32], 16) requires(Cdna3Matrix);
            v_mfma_f32_16x16x4_f32     [gfx9 0x45] (=) dense([16, 16, 4], 1, [F32, F32], 8) requires(Cdna3Matrix);
            v_mfma_f32_32x32x4_2b_f16  [gfx9 0x48] (=) dense([32, 32, 4], 2, [F16, F16], 16) requires(Cdna3Matrix);
            v_mfma_f32_16x16x4_4b_f16  [gfx9 0x49] (=) dense([16, 16, 4], 4, [F16, F16], 8) requires(Cdna3Matrix);
            v_mfma_f32_4x4x4_16b_f16   [gfx9 0x4A] (=) dense([4, 4, 4], 16, [F16, F16], 2) requires(Cdna3Matrix);
            v_mfma_f32_32x32x8_f16     [gfx9 0x4C] (=) dense([32, 32, 8], 1, [F16, F16], 8) requires(Cdna3Matrix);
            v_mfma_f32_16x16x16_f16    [gfx9 0x4D] (=) dense([16, 16, 16], 1, [F16, F16], 4) requires(Cdna3Matrix);
            v_mfma_i32_32x32x4_2b_i8   [gfx9 0x50] (=) dense([32, 32, 4], 2, [I8, I8], 16) requires(Cdna3Matrix);
            v_mfma_i32_16x16x4_4b_i8   [gfx9 0x51] (=) dense([16, 16, 4], 4, [I8, I8], 8) requires(Cdna3Matrix);
            v_mfma_i32_4x4x4_16b_i8    [gfx9 0x52] (=) dense([4, 4, 4], 16, [I8, I8], 2) requires(Cdna3Matrix);
            v_mfma_i32_32x32x16_i8     [gfx9 0x56] (=) dense([32, 32, 16], 1, [I8, I8], 8) requires(Cdna3Matrix);
            v_mfma_i32_16x16x32_i8     [gfx9 0x57] (=) dense([16, 16, 32], 1, [I8, I8], 4) requires(Cdna3Matrix);
            v_mfma_f32_32x32x4_2b_bf16 [gfx9 0x5D] (=) dense([32, 32, 4], 2, [Bf16, Bf16], 16) requires(Cdna3Matrix);
            v_mfma_f32_16x16x4_4b_bf16 [gfx9 0x5E] (=) dense([16, 16, 4], 4, [Bf16, Bf16], 8) requires(Cdna3Matrix);
            v_mfma_f32_4x4x4_16b_bf16  [gfx9 0x5F] (=) dense([4, 4, 4], 16, [Bf16, Bf16], 2) requires(Cdna3Matrix);
            v_mfma_f32_32x32x8_bf16    [gfx9 0x60] (=) dense([32, 32, 8], 1, [Bf16, Bf16], 8) requires(Cdna3Matrix);
            v_mfma_f32_16x16x16_bf16   [gfx9 0x61] (=) dense([16, 16, 16], 1, [Bf16, Bf16], 4) requires(Cdna3Matrix);
            v_mfma_f64_16x16x4_f64     [gfx9 0x6E] (=) dense([16, 16, 4], 1, [F64, F64], 8) requires(Cdna3Matrix);
            v_mfma_f64_4x4x4_4b_f64    [gfx9 0x6F] (=) dense([4, 4, 4], 4, [F64, F64], 4) requires(Cdna3Matrix);
            v_smfmac_f32_16x16x32_f16  [gfx9 0x62] (=) sparse([16, 16, 32], 1, [F16, F16], 4) requires(Cdna3Matrix);
            v_smfmac_f32_32x32x16_f16  [gfx9 0x64] (=) sparse([32, 32, 16], 1, [F16, F16], 8) requires(Cdna3Matrix);
            v_smfmac_f32_16x16x32_bf16 [gfx9 0x66] (=) sparse([16, 16, 32], 1, [Bf16, Bf16], 4) requires(Cdna3Matrix);
            v_smfmac_f32_32x32x16_bf16 [gfx9 0x68] (=) sparse([32, 32, 16], 1, [Bf16, Bf16], 8) requires(Cdna3Matrix);
            v_smfmac_i32_16x16x64_i8   [gfx9 0x6A] (=) sparse([16, 16, 64], 1, [I8, I8], 4) requires(Cdna3Matrix);
            v_smfmac_i32_32x32x32_i8   [gfx9 0x6C] (=) sparse([32, 32, 32], 1, [I8, I8], 8) requires(Cdna3Matrix);

            v_mfma_f32_16x16x8_xf32 [gfx9 0x3E] (=) dense([16, 16, 8], 1, [Xf32, Xf32], 4) requires(Xf32Matrix);
            v_mfma_f32_32x32x4_xf32 [gfx9 0x3F] (=) dense([32, 32, 4], 1, [Xf32, Xf32], 8) requires(Xf32Matrix);

            v_mfma_f32_16x16x32_bf8_bf8   [gfx9 0x70] (=) dense([16, 16, 32], 1, [Bf8, Bf8], 4) requires(Float8Matrix);
            v_mfma_f32_16x16x32_bf8_fp8   [gfx9 0x71] (=) dense([16, 16, 32], 1, [Bf8, Fp8], 4) requires(Float8Matrix);
            v_mfma_f32_16x16x32_fp8_bf8   [gfx9 0x72] (=) dense([16, 16, 32], 1, [Fp8, Bf8], 4) requires(Float8Matrix);
            v_mfma_f32_16x16x32_fp8_fp8   [gfx9 0x73] (=) dense([16, 16, 32], 1, [Fp8, Fp8], 4) requires(Float8Matrix);
            v_mfma_f32_32x32x16_bf8_bf8   [gfx9 0x74] (=) dense([32, 32, 16], 1, [Bf8, Bf8], 8) requires(Float8Matrix);
            v_mfma_f32_32x32x16_bf8_fp8   [gfx9 0x75] (=) dense([32, 32, 16], 1, [Bf8, Fp8], 8) requires(Float8Matrix);
            v_mfma_f32_32x32x16_fp8_bf8   [gfx9 0x76] (=) dense([32, 32, 16], 1, [Fp8, Bf8], 8) requires(Float8Matrix);
            v_mfma_f32_32x32x16_fp8_fp8   [gfx9 0x77] (=) dense([32, 32, 16], 1, [Fp8, Fp8], 8) requires(Float8Matrix);
            v_smfmac_f32_16x16x64_bf8_bf8 [gfx9 0x78] (=) sparse([16, 16, 64], 1, [Bf8, Bf8], 4) requires(Float8Matrix);
            v_smfmac_f32_16x16x64_bf8_fp8 [gfx9 0x79] (=) sparse([16, 16, 64], 1, [Bf8, Fp8], 4) requires(Float8Matrix);
            v_smfmac_f32_16x16x64_fp8_bf8 [gfx9 0x7A] (=) sparse([16, 16, 64], 1, [Fp8, Bf8], 4) requires(Float8Matrix);
            v_smfmac_f32_16x16x64_fp8_fp8 [gfx9 0x7B] (=) sparse([16, 16, 64], 1, [Fp8, Fp8], 4) requires(Float8Matrix);
            v_smfmac_f32_32x32x32_bf8_bf8 [gfx9 0x7C] (=) sparse([32, 32, 32], 1, [Bf8, Bf8], 8) requires(Float8Matrix);
            v_smfmac_f32_32x32x32_bf8_fp8 [gfx9 0x7D] (=) sparse([32, 32, 32], 1, [Bf8, Fp8], 8) requires(Float8Matrix);
            v_smfmac_f32_32x32x32_fp8_bf8 [gfx9 0x7E] (=) sparse([32, 32, 32], 1, [Fp8, Bf8], 8) requires(Float8Matrix);
            v_smfmac_f32_32x32x32_fp8_fp8 [gfx9 0x7F] (=) sparse([32, 32, 32], 1, [Fp8, Fp8], 8) requires(Float8Matrix);

            v_mfma_f32_16x16x32_bf16       [gfx9 0x35] (=) dense([16, 16, 32], 1, [Bf16, Bf16], 4) requires(Cdna4Matrix);
            v_mfma_i32_16x16x64_i8         [gfx9 0x36] (=) dense([16, 16, 64], 1, [I8, I8], 4) requires(Cdna4Matrix);
            v_mfma_f32_32x32x16_bf16       [gfx9 0x37] (=) dense([32, 32, 16], 1, [Bf16, Bf16], 8) requires(Cdna4Matrix);
            v_mfma_i32_32x32x32_i8         [gfx9 0x38] (=) dense([32, 32, 32], 1, [I8, I8], 8) requires(Cdna4Matrix);
            v_mfma_f32_16x16x32_f16        [gfx9 0x54] (=) dense([16, 16, 32], 1, [F16, F16], 4) requires(Cdna4Matrix);
            v_mfma_f32_32x32x16_f16        [gfx9 0x55] (=) dense([32, 32, 16], 1, [F16, F16], 8) requires(Cdna4Matrix);
            v_mfma_f32_16x16x128_f8f6f4    [gfx9 0x2D] (=) mixed([16, 16, 128], 1, [Fp8, Fp8], 8) requires(Cdna4Matrix);
            v_mfma_f32_32x32x64_f8f6f4     [gfx9 0x2E] (=) mixed([32, 32, 64], 1, [Fp8, Fp8], 16) requires(Cdna4Matrix);
            v_smfmac_f32_16x16x64_bf16     [gfx9 0x39] (=) sparse([16, 16, 64], 1, [Bf16, Bf16], 4) requires(Cdna4Matrix);
            v_smfmac_i32_16x16x128_i8      [gfx9 0x3A] (=) sparse([16, 16, 128], 1, [I8, I8], 4) requires(Cdna4Matrix);
            v_smfmac_f32_16x16x128_bf8_bf8 [gfx9 0x3B] (=) sparse([16, 16, 128], 1, [Bf8, Bf8], 4) requires(Cdna4Matrix);
            v_smfmac_f32_16x16x128_bf8_fp8 [gfx9 0x3C] (=) sparse([16, 16, 128], 1, [Bf8, Fp8], 4) requires(Cdna4Matrix);
            v_smfmac_f32_16x16x128_fp8_bf8 [gfx9 0x3D] (=) sparse([16, 16, 128], 1, [Fp8, Bf8], 4) requires(Cdna4Matrix);
            v_smfmac_f32_16x16x128_fp8_fp8 [gfx9 0x43] (=) sparse([16, 16, 128], 1, [Fp8, Fp8], 4) requires(Cdna4Matrix);
            v_smfmac_f32_32x32x32_bf16     [gfx9 0x46] (=) sparse([32, 32, 32], 1, [Bf16, Bf16], 8) requires(Cdna4Matrix);
            v_smfmac_i32_32x32x64_i8       [gfx9 0x47] (=) sparse([32, 32, 64], 1, [I8, I8], 8) requires(Cdna4Matrix);
            v_smfmac_f32_32x32x64_bf8_bf8  [gfx9 0x4B] (=) sparse([32, 32, 64], 1, [Bf8, Bf8], 8) requires(Cdna4Matrix);
            v_smfmac_f32_32x32x64_bf8_fp8  [gfx9 0x4E] (=) sparse([32, 32, 64], 1, [Bf8, Fp8], 8) requires(Cdna4Matrix);
            v_smfmac_f32_32x32x64_fp8_bf8  [gfx9 0x4F] (=) sparse([32, 32, 64], 1, [Fp8, Bf8], 8) requires(Cdna4Matrix);
            v_smfmac_f32_32x32x64_fp8_fp8  [gfx9 0x53] (=) sparse([32, 32, 64], 1, [Fp8, Fp8], 8) requires(Cdna4Matrix);
            v_smfmac_f32_16x16x64_f16      [gfx9 0x5A] (=) sparse([16, 16, 64], 1, [F16, F16], 4) requires(Cdna4Matrix);
            v_smfmac_f32_32x32x32_f16      [gfx9 0x5B] (=) sparse([32, 32, 32], 1, [F16, F16], 8) requires(Cdna4Matrix);
        }
        ScaledMfma {
            v_mfma_scale_f32_16x16x128_f8f6f4 [gfx9 0x2D] (=) mixed([16, 16, 128], 1, [Fp8, Fp8], 8) requires(Cdna4Matrix);
            v_mfma_scale_f32_32x32x64_f8f6f4  [gfx9 0x2E] (=) mixed([32, 32, 64], 1, [Fp8, Fp8], 16) requires(Cdna4Matrix);
        }
    } };
}

pub(crate) use matrix_rows;
