; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k(ptr %list) {
  ; CHECK: error: unsupported: `va_arg`{{$}}
  ; CHECK-NEXT: --> {{.*}}va_arg.ll:[[@LINE+1]]:3{{$}}
  %x = va_arg ptr %list, i32
  ret void
}
