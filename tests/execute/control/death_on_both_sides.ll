; A value from an earlier block dies on both sides of a branch. On one side a result takes over its register. On the
; other, nothing does, and the register must still be kept until the last use.
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 2 --block 2 --arg 'u32[2]=iota' --arg 'u32[10]=0' \
; RUN:   --print 0 --print 1 | FileCheck %s

; CHECK: arg0[0] = 7 9
; CHECK: arg1[8] = 0 1
declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %id
  %x = load i32, ptr addrspace(1) %at
  %is_first = icmp eq i32 %id, 0
  br i1 %is_first, label %taken_over, label %kept
taken_over:
  %sum = add i32 %x, 7
  store i32 %sum, ptr addrspace(1) %at
  ret void
kept:
  %y = load volatile i32, ptr addrspace(1) %at
  %y2 = load volatile i32, ptr addrspace(1) %at
  %y3 = load volatile i32, ptr addrspace(1) %at
  %y4 = load volatile i32, ptr addrspace(1) %at
  %a = add i32 %y, 8
  %b = mul i32 %y2, %a
  %c = mul i32 %y3, %b
  %z = mul i32 %y4, %c
  store volatile i32 %z, ptr addrspace(1) %at
  %other = getelementptr i32, ptr addrspace(1) %q, i32 %z
  store volatile i32 %x, ptr addrspace(1) %other
  ret void
}
