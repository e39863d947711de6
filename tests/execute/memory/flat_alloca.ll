; tinygrad puts its accumulators in address space 0, and spells type suffixes in its own way.

target triple = "amdgcn-amd-amdhsa"

; RUN: wavelift run %s --verify --mcpu gfx700 --kernel accumulate --grid 2 --arg f32[]=3,4 --print 0 | FileCheck %s --check-prefix=ACCUMULATE
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel accumulate --grid 2 --arg f32[]=3,4 --print 0 | FileCheck %s --check-prefix=ACCUMULATE
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel accumulate --grid 2 --arg f32[]=3,4 --print 0 | FileCheck %s --check-prefix=ACCUMULATE
; RUN: wavelift run %s --verify --mcpu gfx1201 --kernel accumulate --grid 2 --arg f32[]=3,4 --print 0 | FileCheck %s --check-prefix=ACCUMULATE
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel accumulate --grid 2 --arg f32[]=3,4 --print 0 | FileCheck %s --check-prefix=ACCUMULATE
; ACCUMULATE: arg0[0] = 9.0 17.0
define amdgpu_kernel void @accumulate(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr float, ptr addrspace(1) %out, i32 %lane
  %sums = alloca [2 x float], align 4
  %sum = getelementptr float, ptr %sums, i32 %lane
  store float 1.0, ptr %sum
  %x = load float, ptr addrspace(1) %own
  %power = call float @llvm.exp2.float(float %x)
  %old = load float, ptr %sum
  %new = fadd float %old, %power
  store float %new, ptr addrspace(1) %own
  ret void
}
