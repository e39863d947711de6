; RUN: not wavelift compile %s --mcpu gfx950 2>&1 | FileCheck %s

; A is fp8, which takes eight dwords.
define amdgpu_kernel void @k(<4 x i32> %a, <4 x float> %c) {
  ; CHECK: error: {{.*}}`llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4` does not exist for these vectors
  ; CHECK-NEXT: --> {{.*}}matrix_format.ll:[[@LINE+1]]:3{{$}}
  %y = call <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4(<4 x i32> %a, <4 x i32> %a, <4 x float> %c, i32 0, i32 4, i32 0, i32 0, i32 0, i32 0)
  ret void
}
