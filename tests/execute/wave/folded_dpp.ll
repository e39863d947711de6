; A DPP move is folded into its user where no lane can tell. Each kernel shifts by one lane, so lane 0 gets nothing.

target triple = "amdgcn-amd-amdhsa"

; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s

; The move gives the second source, so the two change places.
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel zero_filled --grid 4 --arg i32[4] --print 0 | FileCheck %s --check-prefix=ZERO-FILLED
; RUN: wavelift run %s --verify --mcpu gfx1100 --mattr=+wavefrontsize64 --kernel zero_filled --grid 4 --arg i32[4] --print 0 | FileCheck %s --check-prefix=ZERO-FILLED
; ZERO-FILLED: arg0[0] = 0 -110 -132 -156
; CHECK-LABEL: zero_filled:
; CHECK-NOT: v_mov_b32_dpp
; CHECK: v_mul_f32_dpp v{{[0-9]+}}, -v
define amdgpu_kernel void @zero_filled(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %x = add i32 %lane, 10
  %f = uitofp i32 %x to float
  %moved = call float @llvm.amdgcn.update.dpp(float poison, float %f, i32 273, i32 15, i32 15, i1 true)
  %negated = fneg float %moved
  %product = fmul float %f, %negated
  %result = fptosi float %product to i32
  %at.result = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at.result, align 4
  ret void
}

; The old value is the identity of the minimum.
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel identity --grid 4 --arg i32[4] --print 0 | FileCheck %s --check-prefix=IDENTITY
; RUN: wavelift run %s --verify --mcpu gfx1100 --mattr=+wavefrontsize64 --kernel identity --grid 4 --arg i32[4] --print 0 | FileCheck %s --check-prefix=IDENTITY
; IDENTITY: arg0[0] = 10 10 11 12
; CHECK-LABEL: identity:
; CHECK-NOT: v_mov_b32_dpp
; CHECK: v_min_i32_dpp
define amdgpu_kernel void @identity(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %x = add i32 %lane, 10
  %moved = call i32 @llvm.amdgcn.update.dpp(i32 2147483647, i32 %x, i32 273, i32 15, i32 15, i1 false)
  %result = call i32 @llvm.smin(i32 %moved, i32 %x)
  %at.result = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at.result, align 4
  ret void
}

; The old value is the other source.
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel own_value --grid 4 --arg i32[4] --print 0 | FileCheck %s --check-prefix=OWN-VALUE
; RUN: wavelift run %s --verify --mcpu gfx1100 --mattr=+wavefrontsize64 --kernel own_value --grid 4 --arg i32[4] --print 0 | FileCheck %s --check-prefix=OWN-VALUE
; OWN-VALUE: arg0[0] = 10 10 8 12
; CHECK-LABEL: own_value:
; CHECK-NOT: v_mov_b32_dpp
; CHECK: v_and_b32_dpp
define amdgpu_kernel void @own_value(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %x = add i32 %lane, 10
  %moved = call i32 @llvm.amdgcn.update.dpp(i32 %x, i32 %x, i32 273, i32 15, i32 15, i1 false)
  %result = and i32 %moved, %x
  %at.result = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at.result, align 4
  ret void
}

; That is not enough for a sum.
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel own_value_twice --grid 4 --arg i32[4] --print 0 | FileCheck %s --check-prefix=OWN-VALUE-TWICE
; RUN: wavelift run %s --verify --mcpu gfx1100 --mattr=+wavefrontsize64 --kernel own_value_twice --grid 4 --arg i32[4] --print 0 | FileCheck %s --check-prefix=OWN-VALUE-TWICE
; OWN-VALUE-TWICE: arg0[0] = 20 21 23 25
; CHECK-LABEL: own_value_twice:
; CHECK: v_mov_b32_dpp
define amdgpu_kernel void @own_value_twice(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %x = add i32 %lane, 10
  %moved = call i32 @llvm.amdgcn.update.dpp(i32 %x, i32 %x, i32 273, i32 15, i32 15, i1 false)
  %result = add i32 %moved, %x
  %at.result = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at.result, align 4
  ret void
}

; Nor is the identity of another operation.
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel no_identity --grid 4 --arg i32[4] --print 0 | FileCheck %s --check-prefix=NO-IDENTITY
; RUN: wavelift run %s --verify --mcpu gfx1100 --mattr=+wavefrontsize64 --kernel no_identity --grid 4 --arg i32[4] --print 0 | FileCheck %s --check-prefix=NO-IDENTITY
; NO-IDENTITY: arg0[0] = -1 10 11 12
; CHECK-LABEL: no_identity:
; CHECK: v_mov_b32_dpp
define amdgpu_kernel void @no_identity(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %x = add i32 %lane, 10
  %moved = call i32 @llvm.amdgcn.update.dpp(i32 -1, i32 %x, i32 273, i32 15, i32 15, i1 false)
  %result = call i32 @llvm.smin(i32 %moved, i32 %x)
  %at.result = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at.result, align 4
  ret void
}

; The move gives the second source of a difference.
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel subtracted --grid 4 --arg i32[4] --print 0 | FileCheck %s --check-prefix=SUBTRACTED
; RUN: wavelift run %s --verify --mcpu gfx1100 --mattr=+wavefrontsize64 --kernel subtracted --grid 4 --arg i32[4] --print 0 | FileCheck %s --check-prefix=SUBTRACTED
; SUBTRACTED: arg0[0] = 10 1 1 1
; CHECK-LABEL: subtracted:
; CHECK: v_mov_b32_dpp
define amdgpu_kernel void @subtracted(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %x = add i32 %lane, 10
  %moved = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %x, i32 273, i32 15, i32 15, i1 false)
  %result = sub i32 %x, %moved
  %at.result = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at.result, align 4
  ret void
}

; The user runs with fewer lanes, among which its source is not.
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel fewer_lanes --grid 4 --arg i32[4] --print 0 | FileCheck %s --check-prefix=FEWER-LANES
; RUN: wavelift run %s --verify --mcpu gfx1100 --mattr=+wavefrontsize64 --kernel fewer_lanes --grid 4 --arg i32[4] --print 0 | FileCheck %s --check-prefix=FEWER-LANES
; FEWER-LANES: arg0[0] = 10 21 12 25
; CHECK-LABEL: fewer_lanes:
; CHECK: v_mov_b32_dpp
define amdgpu_kernel void @fewer_lanes(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %x = add i32 %lane, 10
  %moved = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %x, i32 273, i32 15, i32 15, i1 false)
  %is.odd = trunc i32 %lane to i1
  br i1 %is.odd, label %odd, label %end
odd:
  %sum = add i32 %moved, %x
  %at.sum = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store volatile i32 %sum, ptr addrspace(1) %at.sum, align 4
  ret void
end:
  %result = add i32 %x, 0
  %at.result = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at.result, align 4
  ret void
}
