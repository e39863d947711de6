; Every element is 5, which shows only once the indexing is spelt out. The read of the first lane must then fold too.
;
; RUN: wavelift run %s --verify --mcpu gfx803 --grid 4 --arg u32[4] --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx900 --grid 4 --arg u32[4] --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx1100 --grid 4 --arg u32[4] --print 0 | FileCheck %s --full-output
; CHECK: arg0[0] = 5 6 7 8

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %element = extractelement <14 x i32> splat (i32 5), i32 %group
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %element)
  %sum = add i32 %first, %lane
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %sum, ptr addrspace(1) %at
  ret void
}
