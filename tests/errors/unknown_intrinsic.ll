; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k() {
  ; CHECK: error: unsupported: the intrinsic `llvm.amdgcn.s.sendmsg`{{$}}
  ; CHECK-NEXT: --> {{.*}}unknown_intrinsic.ll:[[@LINE+1]]:3{{$}}
  call void @llvm.amdgcn.s.sendmsg(i32 1, i32 0)
  ret void
}
