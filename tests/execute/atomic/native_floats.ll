; Float atomics give the same on processors that have an instruction for them and on those that have none.
; The flat pointer leads to LDS in half of the lanes.
;
; RUN: wavelift run %s --verify --mcpu gfx803 --grid 8 --arg f32[4] --arg f64[4] --arg f16[2] \
; RUN:   --print 0 --print 1 --print 2 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx908 --grid 8 --arg f32[4] --arg f64[4] --arg f16[2] \
; RUN:   --print 0 --print 1 --print 2 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx90a --grid 8 --arg f32[4] --arg f64[4] --arg f16[2] \
; RUN:   --print 0 --print 1 --print 2 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx942 --grid 8 --arg f32[4] --arg f64[4] --arg f16[2] \
; RUN:   --print 0 --print 1 --print 2 | FileCheck %s --full-output

target triple = "amdgcn-amd-amdhsa"

@cell = internal addrspace(3) global float poison

define amdgpu_kernel void @k(ptr addrspace(1) %floats, ptr addrspace(1) %doubles, ptr addrspace(1) %halves) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %side = and i32 %lane, 1
  %float = uitofp i32 %lane to float
  %double = uitofp i32 %lane to double
  %half = uitofp i32 %lane to half
  %pair = insertelement <2 x half> <half 0.0, half 0.5>, half %half, i32 0

  %float.at = getelementptr float, ptr addrspace(1) %floats, i32 %side
  atomicrmw fadd ptr addrspace(1) %float.at, float %float monotonic, !amdgpu.no.fine.grained.memory !0,
      !amdgpu.ignore.denormal.mode !0
  %sum.at = getelementptr double, ptr addrspace(1) %doubles, i32 %side
  atomicrmw fadd ptr addrspace(1) %sum.at, double %double monotonic, !amdgpu.no.fine.grained.memory !0
  %most.at = getelementptr double, ptr addrspace(1) %sum.at, i32 2
  atomicrmw fmax ptr addrspace(1) %most.at, double %double monotonic, !amdgpu.no.fine.grained.memory !0
  atomicrmw fadd ptr addrspace(1) %halves, <2 x half> %pair monotonic, !amdgpu.no.fine.grained.memory !0

  store float 0.0, ptr addrspace(3) @cell
  fence syncscope("workgroup") acq_rel
  %global.at = getelementptr float, ptr addrspace(1) %floats, i32 2
  %global = addrspacecast ptr addrspace(1) %global.at to ptr
  %upper = icmp uge i32 %lane, 4
  %flat = select i1 %upper, ptr addrspacecast (ptr addrspace(3) @cell to ptr), ptr %global
  atomicrmw fadd ptr %flat, float %float monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
  fence syncscope("workgroup") acq_rel
  %local = load float, ptr addrspace(3) @cell
  %local.at = getelementptr float, ptr addrspace(1) %floats, i32 3
  store float %local, ptr addrspace(1) %local.at
  ret void
}

!0 = !{}

; CHECK:      arg0[0] = 12.0 16.0 6.0 22.0
; CHECK-NEXT: arg1[0] = 12.0 16.0 6.0 7.0
; CHECK-NEXT: arg2[0] = 28.0 4.0
