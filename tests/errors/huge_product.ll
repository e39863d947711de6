; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %a = load <64 x i4096>, ptr addrspace(1) %p
  ; CHECK: error: this operation on a vector exceeds 262144 instructions
  ; CHECK: huge_product.ll:[[@LINE+1]]:3
  %b = mul <64 x i4096> %a, %a
  store <64 x i4096> %b, ptr addrspace(1) %p
  ret void
}
