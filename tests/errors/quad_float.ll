; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  ; CHECK: error: type fp128 has no size on this target{{$}}
  ; CHECK-NEXT: --> {{.*}}quad_float.ll:[[@LINE+1]]:3{{$}}
  %x = load fp128, ptr addrspace(1) %p
  ret void
}
