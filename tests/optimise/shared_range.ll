; A load that stands in for another keeps only the `!range` that both have.
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 2 --arg 'u32[2]' --arg 'u32[2]=0x1000001' --arg u32=0 --print 0 | FileCheck %s

; CHECK: arg0[0] = 1291845709 1291845709
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %small) local_unnamed_addr {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %a = load i32, ptr addrspace(1) %p, !range !0
  %b = load i32, ptr addrspace(1) %p
  %m = mul i32 %b, 77
  %c = icmp ne i32 %small, 0
  %r = select i1 %c, i32 %a, i32 %m
  %op = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %r, ptr addrspace(1) %op
  ret void
}
!0 = !{i32 0, i32 256}
