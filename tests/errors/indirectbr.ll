; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k(ptr %p) {
  ; CHECK: error: `indirectbr` is not supported{{$}}
  ; CHECK-NEXT: --> {{.*}}indirectbr.ll:[[@LINE+1]]:3{{$}}
  indirectbr ptr %p, [label %next]
next:
  ret void
}
