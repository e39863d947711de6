; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

declare i32 @printf(ptr, ...)

define amdgpu_kernel void @k() {
  ; CHECK: error: unsupported: a call to the variadic function `printf`; pass the values in a buffer{{$}}
  ; CHECK-NEXT: --> {{.*}}variadic_call.ll:[[@LINE+1]]:3{{$}}
  %n = call i32 (ptr, ...) @printf(ptr null, i32 1)
  ret void
}
