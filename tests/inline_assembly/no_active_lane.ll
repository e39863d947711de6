; A short block may run with no lanes, but not one with a statement, whose instructions may ignore EXEC. No lane takes
; the branch here, and the write would destroy a value of lane 5.
;
; RUN: wavelift run %s --verify --mcpu gfx900 --grid 8 --arg u32[8]=iota --print 0 | FileCheck %s
; RUN: wavelift run %s --verify --mcpu gfx1100 --grid 8 --arg u32[8]=iota --print 0 | FileCheck %s
; CHECK: arg0[0] = 0 1 2 3 4 5 6 7

define amdgpu_kernel void @k(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %old = load i32, ptr addrspace(1) %at
  %is_large = icmp ugt i32 %old, 100
  br i1 %is_large, label %large, label %join

large:
  %written = call i32 asm "v_writelane_b32 $0, 42, 5", "=v,0"(i32 %old) convergent
  br label %join

join:
  %new = phi i32 [ %old, %entry ], [ %written, %large ]
  store i32 %new, ptr addrspace(1) %at
  ret void
}
