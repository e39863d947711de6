; A shader inlines every call. The place is the call that closes the cycle.
; RUN: not wavelift compile %s --mcpu gfx900 --mtriple amdgcn--amdpal 2>&1 | FileCheck %s

define void @ping() {
  call void @pong()
  ret void
}

define void @pong() {
  ; CHECK: error: unsupported: recursion through 'ping', which must be inlined here; use a loop{{$}}
  ; CHECK-NEXT: --> {{.*}}recursion.ll:[[@LINE+1]]:3{{$}}
  call void @ping()
  ret void
}

define amdgpu_cs void @shader() {
  call void @ping()
  ret void
}
