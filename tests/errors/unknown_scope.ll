; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k() {
  ; CHECK: error: unknown scope "block"{{$}}
  ; CHECK-NEXT: --> {{.*}}unknown_scope.ll:[[@LINE+1]]:19{{$}}
  fence syncscope("block") acquire
  ret void
}
