; A variable that a callee uses has one address in both kernels, and their own variables follow it.
; RUN: wavelift run %s --mcpu gfx600 --verify --grid 8 --arg 'u32[8]' --print 0 --kernel k | FileCheck %s
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 8 --arg 'u32[8]' --print 0 --kernel k | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 8 --arg 'u32[8]' --print 0 --kernel k | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1201 --mattr=+wavefrontsize64 --verify --grid 8 --arg 'u32[8]' --print 0 --kernel k | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 --verify --grid 8 --arg 'u32[8]' --print 0 --kernel k | FileCheck %s

; CHECK: arg0[0] = 7 8 9 10 11 12 13 14
@shared = internal addrspace(3) global [8 x i32] undef
@own = internal addrspace(3) global [64 x i32] undef, align 16

define internal i32 @read_shared() noinline {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(3) @shared, i32 %lane
  %value = load i32, ptr addrspace(3) %at
  ret i32 %value
}

define amdgpu_kernel void @other(ptr addrspace(1) %out) {
  %value = call i32 @read_shared()
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %shared = getelementptr i32, ptr addrspace(3) @shared, i32 %lane
  %own = getelementptr i32, ptr addrspace(3) @own, i32 %lane
  store i32 %lane, ptr addrspace(3) %shared
  store volatile i32 7, ptr addrspace(3) %own
  %first = call i32 @read_shared()
  %second = load volatile i32, ptr addrspace(3) %own
  %result = add i32 %first, %second
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}
