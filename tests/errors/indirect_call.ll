; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k(ptr %f) {
  ; CHECK: error: unsupported: an indirect call; use a switch over direct calls{{$}}
  ; CHECK-NEXT: --> {{.*}}indirect_call.ll:[[@LINE+1]]:3{{$}}
  call void %f()
  ret void
}
