; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k(i32 %x) {
  ; CHECK: error: unsupported: the intrinsic llvm.amdgcn.ds.swizzle{{$}}
  ; CHECK-NEXT: --> {{.*}}cross_lane_intrinsic.ll:[[@LINE+1]]:3{{$}}
  %y = call i32 @llvm.amdgcn.ds.swizzle(i32 %x, i32 31)
  ret void
}
