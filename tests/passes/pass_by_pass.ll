; The commands of "Stopping between passes" in the manual give a kernel that runs right.
;
; RUN: wavelift compile %s --mcpu gfx900 --stop-after select -o %t.a.mir
; RUN: wavelift compile %t.a.mir --verify --run-pass schedule -o %t.b.mir
; RUN: wavelift compile %t.b.mir --verify --start-after schedule -o %t.hsaco
; RUN: wavelift run %t.hsaco --grid 4 --arg u32[4]=iota --print 0 | FileCheck %s --full-output
; CHECK: arg0[0] = 0 2 4 6
;
; RUN: not wavelift compile %t.b.mir --run-pass accumulators 2>&1 | FileCheck %s --check-prefix AGAIN
; AGAIN: the file says `after schedule`, so accumulators would run again

define amdgpu_kernel void @double(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %old = load i32, ptr addrspace(1) %at
  %new = shl i32 %old, 1
  store i32 %new, ptr addrspace(1) %at
  ret void
}
