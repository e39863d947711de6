; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define void @f() {
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  ; CHECK: error: unsupported: taking the address of function 'f'{{$}}
  ; CHECK-NEXT: --> {{.*}}function_address.ll:[[@LINE+1]]:3{{$}}
  store ptr @f, ptr addrspace(1) %p
  ret void
}
