; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k() {
  ; CHECK: error: an integer must have 1 to 4096 bits{{$}}
  ; CHECK-NEXT: --> {{.*}}wide_integer.ll:[[@LINE+1]]:12{{$}}
  %y = add i4097 1, 1
  ret void
}
