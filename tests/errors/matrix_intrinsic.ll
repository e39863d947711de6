; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx942 2>&1 | FileCheck %s

define amdgpu_kernel void @k(<4 x i32> %c) {
  ; CHECK: error: unsupported: the intrinsic llvm.amdgcn.mfma.i32.16x16x16i8 on gfx9{{..}}, which lacks v_mfma_i32_16x16x16i8{{$}}
  ; CHECK-NEXT: --> {{.*}}matrix_intrinsic.ll:[[@LINE+1]]:3{{$}}
  %y = call <4 x i32> @llvm.amdgcn.mfma.i32.16x16x16i8(i32 1, i32 1, <4 x i32> %c, i32 0, i32 0, i32 0)
  ret void
}
