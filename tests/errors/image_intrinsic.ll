; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k(<8 x i32> %image) {
  ; CHECK: error: unsupported: the image intrinsic `llvm.amdgcn.image.load.1d.f32.i32`; keep the pixels in a buffer{{$}}
  ; CHECK-NEXT: --> {{.*}}image_intrinsic.ll:[[@LINE+1]]:3{{$}}
  %y = call float @llvm.amdgcn.image.load.1d.f32.i32(i32 1, i32 0, <8 x i32> %image, i32 0, i32 0)
  ret void
}
