; Lanes that update one address by compare-and-swap do so together, and each still gets its own old value.
;
; RUN: wavelift run %s --verify --mcpu gfx600 --grid 8 --arg u32[32] --arg u32[4] --print 0 --print 1 \
; RUN:   | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx900 --grid 8 --arg u32[32] --arg u32[4] --print 0 --print 1 \
; RUN:   | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx1201 --mattr=+wavefrontsize64 --grid 8 --arg u32[32] --arg u32[4] --print 0 --print 1 \
; RUN:   | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx942 --grid 8 --arg u32[32] --arg u32[4] --print 0 --print 1 \
; RUN:   | FileCheck %s --full-output

target triple = "amdgcn-amd-amdhsa"

define internal void @put(ptr addrspace(1) %out, i32 %row, i32 %value) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %row, i32 %lane
  store i32 %value, ptr addrspace(1) %at
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %cells) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %bit = shl i32 1, %lane
  %bits = atomicrmw or ptr addrspace(1) %cells, i32 %bit monotonic
  %real = uitofp i32 %lane to float
  %sum.at = getelementptr i32, ptr addrspace(1) %cells, i32 1
  %sum = atomicrmw fsub ptr addrspace(1) %sum.at, float %real monotonic
  %negated = fneg float %sum
  %whole = fptoui float %negated to i32
  call void @put(ptr addrspace(1) %out, i32 0, i32 %bits)
  call void @put(ptr addrspace(1) %out, i32 1, i32 %whole)
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %some, label %done

some:
  %byte.at = getelementptr i8, ptr addrspace(1) %cells, i32 9
  %small = trunc i32 %lane to i8
  %byte = atomicrmw add ptr addrspace(1) %byte.at, i8 %small monotonic
  %bytes = zext i8 %byte to i32
  %count.at = getelementptr i32, ptr addrspace(1) %cells, i32 3
  %count = atomicrmw uinc_wrap ptr addrspace(1) %count.at, i32 2 monotonic
  call void @put(ptr addrspace(1) %out, i32 2, i32 %bytes)
  call void @put(ptr addrspace(1) %out, i32 3, i32 %count)
  br label %done

done:
  ret void
}

; CHECK:      arg0[0] = 0 1 3 7 15 31 63 127
; CHECK-NEXT: arg0[8] = 0 0 1 3 6 10 15 21
; CHECK-NEXT: arg0[16] = 0 0 0 1 0 4 0 9
; CHECK-NEXT: arg0[24] = 0 0 0 1 0 2 0 0
; CHECK-NEXT: arg1[0] = 255 3252682752 4096 1
