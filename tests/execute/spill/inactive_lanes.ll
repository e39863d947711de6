; Lane 40 of %kept is read while only lanes 0 and 1 are active, and registers are scarce. A reload or a copy made there
; would miss that lane. %kept has one use, and a late one, so every heuristic would otherwise spill it first.
;
; RUN: wavelift run %s --mcpu gfx900 --max-vgprs 6 --spill furthest --grid 64 --arg u32[64]=iota --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1100 --mattr=+wavefrontsize64 --max-vgprs 6 --spill furthest --grid 64 --arg u32[64]=iota --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --max-vgprs 9 --spill furthest --grid 64 --arg u32[64]=iota --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --max-vgprs 6 --spill rarest --grid 64 --arg u32[64]=iota --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --max-vgprs 9 --spill rarest --grid 64 --arg u32[64]=iota --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --max-vgprs 6 --spill ion --grid 64 --arg u32[64]=iota --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --max-vgprs 9 --spill ion --grid 64 --arg u32[64]=iota --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 --max-vgprs 8 --regalloc best-fit --grid 64 --arg u32[64]=iota --print 0 | FileCheck %s
; CHECK: arg0[0] = 40 52 2 3
;
; RUN: wavelift report %s --mcpu gfx900 --max-vgprs 9 --spill ion | FileCheck %s --check-prefix=REPORT
; REPORT: It spills VGPRs.
; REPORT: Its VGPRs were not allocated as asked: the heuristic furthest ran

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %kept = load volatile i32, ptr addrspace(1) %at
  %is.low = icmp ult i32 %lane, 2
  br i1 %is.low, label %low, label %done

low:
  %x0 = load volatile i32, ptr addrspace(1) %at
  %x1 = load volatile i32, ptr addrspace(1) %at
  %x2 = load volatile i32, ptr addrspace(1) %at
  %x3 = load volatile i32, ptr addrspace(1) %at
  %x4 = load volatile i32, ptr addrspace(1) %at
  %x5 = load volatile i32, ptr addrspace(1) %at
  %x6 = load volatile i32, ptr addrspace(1) %at
  %x7 = load volatile i32, ptr addrspace(1) %at
  %x8 = load volatile i32, ptr addrspace(1) %at
  %x9 = load volatile i32, ptr addrspace(1) %at
  %x10 = load volatile i32, ptr addrspace(1) %at
  %x11 = load volatile i32, ptr addrspace(1) %at
  store volatile i32 0, ptr addrspace(1) %at
  %old0 = atomicrmw volatile add ptr addrspace(1) %at, i32 %x0 syncscope("wavefront") monotonic
  %old1 = atomicrmw volatile add ptr addrspace(1) %at, i32 %x1 syncscope("wavefront") monotonic
  %old2 = atomicrmw volatile add ptr addrspace(1) %at, i32 %x2 syncscope("wavefront") monotonic
  %old3 = atomicrmw volatile add ptr addrspace(1) %at, i32 %x3 syncscope("wavefront") monotonic
  %old4 = atomicrmw volatile add ptr addrspace(1) %at, i32 %x4 syncscope("wavefront") monotonic
  %old5 = atomicrmw volatile add ptr addrspace(1) %at, i32 %x5 syncscope("wavefront") monotonic
  %old6 = atomicrmw volatile add ptr addrspace(1) %at, i32 %x6 syncscope("wavefront") monotonic
  %old7 = atomicrmw volatile add ptr addrspace(1) %at, i32 %x7 syncscope("wavefront") monotonic
  %old8 = atomicrmw volatile add ptr addrspace(1) %at, i32 %x8 syncscope("wavefront") monotonic
  %old9 = atomicrmw volatile add ptr addrspace(1) %at, i32 %x9 syncscope("wavefront") monotonic
  %old10 = atomicrmw volatile add ptr addrspace(1) %at, i32 %x10 syncscope("wavefront") monotonic
  %old11 = atomicrmw volatile add ptr addrspace(1) %at, i32 %x11 syncscope("wavefront") monotonic
  %far = call i32 @llvm.amdgcn.readlane.i32(i32 %kept, i32 40)
  %old = atomicrmw volatile add ptr addrspace(1) %at, i32 %far syncscope("wavefront") monotonic
  br label %done

done:
  ret void
}
