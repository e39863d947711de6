; Adds each weight to one of eight bins with float atomics: first in LDS, then once for each work-group in global
; memory. gfx942 has an instruction for both. gfx900 has none for the second, which becomes a compare-and-swap loop.
;
; RUN: wavelift run %s --mcpu gfx900 --grid 512 --arg u32[512]=iota --arg f32[512]=iota --arg f32[8] --print 2 \
; RUN:   | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1100 --grid 512 --arg u32[512]=iota --arg f32[512]=iota --arg f32[8] --print 2 \
; RUN:   | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 --grid 512 --arg u32[512]=iota --arg f32[512]=iota --arg f32[8] --print 2 \
; RUN:   | FileCheck %s
; CHECK: arg2[0] = 16128.0 16192.0 16256.0 16320.0 16384.0 16448.0 16512.0 16576.0

target triple = "amdgcn-amd-amdhsa"

@partial = internal addrspace(3) global [8 x float] poison

define internal void @synchronise() convergent {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

define amdgpu_kernel void @float_histogram(ptr addrspace(1) %keys, ptr addrspace(1) %weights, ptr addrspace(1) %bins)
    !reqd_work_group_size !0 {
entry:
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %own.at = getelementptr float, ptr addrspace(3) @partial, i32 %item
  %owns.bin = icmp ult i32 %item, 8
  br i1 %owns.bin, label %clear, label %count

clear:
  store float 0.0, ptr addrspace(3) %own.at
  br label %count

count:
  call void @synchronise()
  %key.at = getelementptr [256 x i32], ptr addrspace(1) %keys, i32 %group, i32 %item
  %weight.at = getelementptr [256 x float], ptr addrspace(1) %weights, i32 %group, i32 %item
  %key = load i32, ptr addrspace(1) %key.at
  %weight = load float, ptr addrspace(1) %weight.at
  %bin = and i32 %key, 7
  %partial.at = getelementptr float, ptr addrspace(3) @partial, i32 %bin
  atomicrmw fadd ptr addrspace(3) %partial.at, float %weight syncscope("workgroup") monotonic
  call void @synchronise()
  br i1 %owns.bin, label %publish, label %done

publish:
  %own = load float, ptr addrspace(3) %own.at
  %bin.at = getelementptr float, ptr addrspace(1) %bins, i32 %item
  atomicrmw fadd ptr addrspace(1) %bin.at, float %own syncscope("agent") monotonic
  br label %done

done:
  ret void
}

!0 = !{i32 256, i32 1, i32 1}
