; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k() {
  ; CHECK: error: the definition on line [[@LINE+3]] does not dominate its use here{{$}}
  ; CHECK-NEXT: --> {{.*}}use_before_definition.ll:[[@LINE+1]]:3{{$}}
  %early = add i32 %late, 1
  %late = add i32 1, 1
  ret void
}
