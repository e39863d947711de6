; Lane 0 reads a lane that took the other side of a branch, where the value has no further use.
;
; RUN: wavelift run %s --verify --mcpu gfx803 --grid 8 --arg u32[16] --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx942 --grid 8 --arg u32[16] --print 0 | FileCheck %s --full-output

target triple = "amdgcn-amd-amdhsa"

define internal void @put(ptr addrspace(1) %out, i32 %row, i32 %value) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %row, i32 %lane
  store i32 %value, ptr addrspace(1) %at
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %value = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 100)
  %leads = icmp eq i32 %lane, 0
  br i1 %leads, label %join, label %others

others:
  %square = mul i32 %lane, %lane
  %cube = mul i32 %square, %lane
  %sum = add i32 %cube, %square
  call void @put(ptr addrspace(1) %out, i32 0, i32 %sum)
  %waits = icmp ne i32 %lane, 1
  br i1 %waits, label %done, label %join

join:
  %last = call i32 @llvm.amdgcn.readlane.i32(i32 %value, i32 7)
  call void @put(ptr addrspace(1) %out, i32 1, i32 %last)
  br label %done

done:
  ret void
}

; CHECK:      arg0[0] = 0 2 12 36 80 150 252 392
; CHECK-NEXT: arg0[8] = 107 107 0 0 0 0 0 0
