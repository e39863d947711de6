; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k() {
  ; CHECK: error: unsupported: the intrinsic `llvm.amdgcn.kill`{{$}}
  ; CHECK-NEXT: --> {{.*}}unknown_intrinsic.ll:[[@LINE+1]]:3{{$}}
  call void @llvm.amdgcn.kill(i1 false)
  ret void
}
