; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k() {
  ; CHECK: error: unsupported: an `alloca` without `addrspace(5)`{{$}}
  ; CHECK-NEXT: --> {{.*}}alloca_in_lds.ll:[[@LINE+1]]:3{{$}}
  %a = alloca i32, addrspace(3)
  ret void
}
