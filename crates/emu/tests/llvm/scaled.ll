; A is fp8 and B is fp4, with 1.0 in every element. Byte 2 of %scales scales A, and byte 1 scales B.
define amdgpu_kernel void @scaled(ptr addrspace(1) %out, i32 %scales) {
  %product = call <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4.v8i32.v4i32(
      <8 x i32> splat (i32 u0x38383838), <4 x i32> splat (i32 u0x22222222), <4 x float> splat (float 1.0),
      i32 0, i32 4, i32 2, i32 %scales, i32 1, i32 %scales)
  store <4 x float> %product, ptr addrspace(1) %out
  ret void
}
