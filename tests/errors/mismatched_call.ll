; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define void @f(i32 %x) {
  ret void
}

define amdgpu_kernel void @k() {
  ; CHECK: error: unsupported: a call that does not match the signature of `f`{{$}}
  ; CHECK-NEXT: --> {{.*}}mismatched_call.ll:[[@LINE+1]]:3{{$}}
  call void @f(i64 1)
  ret void
}
