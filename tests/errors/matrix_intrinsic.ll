; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k(<4 x float> %c) {
  ; CHECK: error: unsupported: the matrix (MFMA) intrinsic `llvm.amdgcn.mfma.f32.4x4x1f32`{{$}}
  ; CHECK-NEXT: --> {{.*}}matrix_intrinsic.ll:[[@LINE+1]]:3{{$}}
  %y = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float 1.0, float 1.0, <4 x float> %c, i32 0, i32 0, i32 0)
  ret void
}
