; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k() {
  ; CHECK: error: unsupported: a pointer into address space 2{{$}}
  ; CHECK-NEXT: --> {{.*}}address_space.ll:[[@LINE+1]]:3{{$}}
  store i32 1, ptr addrspace(2) null
  ret void
}
