; A pointer that has been in a vector may be based on any argument.
; RUN: wavelift run %s --mcpu gfx900 --verify --arg 'u32[1]' --arg 'u32[1]' --arg u32=1 --print 0 | FileCheck %s

; CHECK: arg0[0] = 2
define amdgpu_kernel void @k(ptr addrspace(1) noalias %a, ptr addrspace(1) noalias %b, i32 %c) {
  %v = insertelement <1 x ptr addrspace(1)> poison, ptr addrspace(1) %b, i32 0
  %p = bitcast <1 x ptr addrspace(1)> %v to ptr addrspace(1)
  %k = icmp ne i32 %c, 0
  %s = select i1 %k, ptr addrspace(1) %p, ptr addrspace(1) %a
  store i32 1, ptr addrspace(1) %b
  store i32 2, ptr addrspace(1) %s
  %r = load i32, ptr addrspace(1) %b
  store i32 %r, ptr addrspace(1) %a
  ret void
}
