; The first access to %a is too far off to share a base, so the sum that both arrays use is first needed for %b.
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 4 --arg 'u32[70]' --arg 'u32[70]' --arg u32=1 --arg u32=0 --print 0 | FileCheck %s

; CHECK: arg0[0] = 0 4 4 4 4 0 0 0
; CHECK: arg0[64] = 0 5 5 5 5 0
define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %n, i32 %big) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %i = add nsw i32 %t, %n
  %c = icmp ne i32 %big, 0
  br i1 %c, label %far, label %near
far:
  %f = add nsw i32 %i, 268435456
  %pf = getelementptr i32, ptr addrspace(1) %a, i32 %f
  store i32 1, ptr addrspace(1) %pf
  br label %near
near:
  %t1 = add nsw i32 %t, 64
  %i1 = add nsw i32 %t1, %n
  %b0 = getelementptr i32, ptr addrspace(1) %b, i32 %i
  %b1 = getelementptr i32, ptr addrspace(1) %b, i32 %i1
  store i32 2, ptr addrspace(1) %b0
  store i32 3, ptr addrspace(1) %b1
  %a0 = getelementptr i32, ptr addrspace(1) %a, i32 %i
  %a1 = getelementptr i32, ptr addrspace(1) %a, i32 %i1
  store i32 4, ptr addrspace(1) %a0
  store i32 5, ptr addrspace(1) %a1
  ret void
}
