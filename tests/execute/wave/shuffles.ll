; Moves between lanes. A lane that is inactive or missing gives zero, or leaves the old value.
;
; RUN: wavelift run %s --verify --mcpu gfx803 --grid 8 --arg u32[72] --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx908 --grid 8 --arg u32[72] --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx942 --grid 8 --arg u32[72] --print 0 | FileCheck %s --full-output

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
  %value = add i32 %lane, 10
  %swapped = call i32 @llvm.amdgcn.ds.swizzle(i32 %value, i32 1055)
  %next = add i32 %lane, 1
  %wrapped = and i32 %next, 7
  %byte = shl i32 %wrapped, 2
  %pushed = call i32 @llvm.amdgcn.ds.permute(i32 %byte, i32 %value)
  %pulled = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %value)
  %shifted = call i32 @llvm.amdgcn.update.dpp.i32(i32 %next, i32 %value, i32 274, i32 15, i32 15, i1 false)
  %one.bank = call i32 @llvm.amdgcn.update.dpp.i32(i32 %value, i32 %value, i32 27, i32 15, i32 2, i1 true)
  %mirrored = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %value, i32 321, i32 15, i32 15, i1 true)
  %real = uitofp i32 %value to double
  %moved = call double @llvm.amdgcn.update.dpp.f64(double 5.0, double %real, i32 257, i32 15, i32 15, i1 false)
  %whole = fptoui double %moved to i32
  call void @put(ptr addrspace(1) %out, i32 0, i32 %swapped)
  call void @put(ptr addrspace(1) %out, i32 1, i32 %pushed)
  call void @put(ptr addrspace(1) %out, i32 2, i32 %pulled)
  call void @put(ptr addrspace(1) %out, i32 3, i32 %shifted)
  call void @put(ptr addrspace(1) %out, i32 4, i32 %one.bank)
  call void @put(ptr addrspace(1) %out, i32 5, i32 %mirrored)
  call void @put(ptr addrspace(1) %out, i32 6, i32 %whole)
  %plays = icmp ne i32 %lane, 3
  br i1 %plays, label %some, label %done

some:
  %gap = call i32 @llvm.amdgcn.update.dpp.i32(i32 %next, i32 %value, i32 274, i32 15, i32 15, i1 false)
  %constant = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 5)
  call void @put(ptr addrspace(1) %out, i32 7, i32 %gap)
  call void @put(ptr addrspace(1) %out, i32 8, i32 %constant)
  br label %done

done:
  ret void
}

; CHECK:      arg0[0] = 11 10 13 12 15 14 17 16
; CHECK-NEXT: arg0[8] = 17 10 11 12 13 14 15 16
; CHECK-NEXT: arg0[16] = 11 12 13 14 15 16 17 10
; CHECK-NEXT: arg0[24] = 1 2 10 11 12 13 14 15
; CHECK-NEXT: arg0[32] = 10 11 12 13 17 16 15 14
; CHECK-NEXT: arg0[40] = 17 16 15 14 13 12 11 10
; CHECK-NEXT: arg0[48] = 11 12 13 14 15 16 17 5
; CHECK-NEXT: arg0[56] = 1 2 10 0 12 6 14 15
; CHECK-NEXT: arg0[64] = 5 5 0 0 5 5 5 5
