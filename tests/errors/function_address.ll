; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  ; CHECK: error: unsupported: the address of 'k', which is a kernel or a shader{{$}}
  ; CHECK-NEXT: --> {{.*}}function_address.ll:[[@LINE+1]]:3{{$}}
  store ptr @k, ptr addrspace(1) %p
  ret void
}
