; The place is the call that closes the cycle.
; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define void @ping() {
  call void @pong()
  ret void
}

define void @pong() {
  ; CHECK: error: unsupported: recursion through 'ping', as every call is inlined; use a loop{{$}}
  ; CHECK-NEXT: --> {{.*}}recursion.ll:[[@LINE+1]]:3{{$}}
  call void @ping()
  ret void
}

define amdgpu_kernel void @k() {
  call void @ping()
  ret void
}
