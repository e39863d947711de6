; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

; CHECK: error: the calling convention `ptx_kernel` is not supported{{$}}
; CHECK-NEXT: --> {{.*}}calling_convention.ll:[[@LINE+1]]:8{{$}}
define ptx_kernel void @k() {
  ret void
}
