; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  ; CHECK: error: a value cannot take more than 262144 bytes
  ; CHECK: huge_value.ll:[[@LINE+1]]:3
  %a = load <4096 x i4096>, ptr addrspace(1) %p
  %b = add <4096 x i4096> %a, %a
  store <4096 x i4096> %b, ptr addrspace(1) %p
  ret void
}
