//! The rows of RDNA's matrix instructions. Their operands follow from the depth K, the elements of A and B, and the
//! type of C and D. gfx12 holds the same matrices in other registers than gfx11, so each has rows of its own.

macro_rules! wmma_rows { ([$next:ident $($later:ident)*] $($earlier:tt)*) => { $next! { [$($later)*] $($earlier)*
    Wmma {
        v_wmma_f32_16x16x16_f16_gfx11   [gfx11 0x40, gfx12 _] (=) repeating_wmma(16, [F16, F16], Type::F32);
        v_wmma_f32_16x16x16_bf16_gfx11  [gfx11 0x41, gfx12 _] (=) repeating_wmma(16, [Bf16, Bf16], Type::F32);
        v_wmma_f16_16x16x16_f16_gfx11   [gfx11 0x42, gfx12 _] (=) repeating_wmma(16, [F16, F16], Type::F16);
        v_wmma_bf16_16x16x16_bf16_gfx11 [gfx11 0x43, gfx12 _] (=) repeating_wmma(16, [Bf16, Bf16], Type::Bf16);
        v_wmma_i32_16x16x16_iu8_gfx11   [gfx11 0x44, gfx12 _] (=) repeating_wmma(16, [I8, I8], Type::B32);
        v_wmma_i32_16x16x16_iu4_gfx11   [gfx11 0x45, gfx12 _] (=) repeating_wmma(16, [I4, I4], Type::B32);
        v_wmma_f32_16x16x16_f16         [gfx12 0x40]          (=) wmma(16, [F16, F16], Type::F32);
        v_wmma_f32_16x16x16_bf16        [gfx12 0x41]          (=) wmma(16, [Bf16, Bf16], Type::F32);
        v_wmma_f16_16x16x16_f16         [gfx12 0x42]          (=) wmma(16, [F16, F16], Type::F16);
        v_wmma_bf16_16x16x16_bf16       [gfx12 0x43]          (=) wmma(16, [Bf16, Bf16], Type::Bf16);
        v_wmma_i32_16x16x16_iu8         [gfx12 0x44]          (=) wmma(16, [I8, I8], Type::B32);
        v_wmma_i32_16x16x16_iu4         [gfx12 0x45]          (=) wmma(16, [I4, I4], Type::B32);
        v_wmma_f32_16x16x16_fp8_fp8     [gfx12 0x46]          (=) wmma(16, [Fp8, Fp8], Type::F32);
        v_wmma_f32_16x16x16_fp8_bf8     [gfx12 0x47]          (=) wmma(16, [Fp8, Bf8], Type::F32);
        v_wmma_f32_16x16x16_bf8_fp8     [gfx12 0x48]          (=) wmma(16, [Bf8, Fp8], Type::F32);
        v_wmma_f32_16x16x16_bf8_bf8     [gfx12 0x49]          (=) wmma(16, [Bf8, Bf8], Type::F32);
        v_wmma_i32_16x16x32_iu4         [gfx12 0x4A]          (=) wmma(32, [I4, I4], Type::B32);
        v_swmmac_f32_16x16x32_f16       [gfx12 0x50]          (=) sparse_wmma(32, [F16, F16], Type::F32);
        v_swmmac_f32_16x16x32_bf16      [gfx12 0x51]          (=) sparse_wmma(32, [Bf16, Bf16], Type::F32);
        v_swmmac_f16_16x16x32_f16       [gfx12 0x52]          (=) sparse_wmma(32, [F16, F16], Type::F16);
        v_swmmac_bf16_16x16x32_bf16     [gfx12 0x53]          (=) sparse_wmma(32, [Bf16, Bf16], Type::Bf16);
        v_swmmac_i32_16x16x32_iu8       [gfx12 0x54]          (=) sparse_wmma(32, [I8, I8], Type::B32);
        v_swmmac_i32_16x16x32_iu4       [gfx12 0x55]          (=) sparse_wmma(32, [I4, I4], Type::B32);
        v_swmmac_i32_16x16x64_iu4       [gfx12 0x56]          (=) sparse_wmma(64, [I4, I4], Type::B32);
        v_swmmac_f32_16x16x32_fp8_fp8   [gfx12 0x57]          (=) sparse_wmma(32, [Fp8, Fp8], Type::F32);
        v_swmmac_f32_16x16x32_fp8_bf8   [gfx12 0x58]          (=) sparse_wmma(32, [Fp8, Bf8], Type::F32);
        v_swmmac_f32_16x16x32_bf8_fp8   [gfx12 0x59]          (=) sparse_wmma(32, [Bf8, Fp8], Type::F32);
        v_swmmac_f32_16x16x32_bf8_bf8   [gfx12 0x5A]          (=) sparse_wmma(32, [Bf8, Bf8], Type::F32);
    }
} }; }
pub(super) use wmma_rows;
