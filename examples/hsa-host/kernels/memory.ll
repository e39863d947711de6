; LDS with a barrier, scratch behind a flat pointer, and those atomics that reach the host's memory over PCIe.
;
; RUN: wavelift compile %s --mcpu gfx1100 | FileCheck %s
; CHECK: s_barrier
; CHECK: scratch_store
; CHECK: global_atomic_cmpswap

target triple = "amdgcn-amd-amdhsa"

define internal ptr addrspace(1) @record(ptr addrspace(1) %buffer) alwaysinline {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %group, 128
  %index = add i32 %first, %item
  %record = getelementptr [16 x i32], ptr addrspace(1) %buffer, i32 %index
  ret ptr addrspace(1) %record
}

@shared = internal addrspace(3) global [128 x <4 x i32>] poison

define amdgpu_kernel void @reverse(ptr addrspace(1) %buffer) {
  %record = call ptr addrspace(1) @record(ptr addrspace(1) %buffer)
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %opposite = sub i32 127, %item
  %own = getelementptr <4 x i32>, ptr addrspace(3) @shared, i32 %item
  %other = getelementptr <4 x i32>, ptr addrspace(3) @shared, i32 %opposite
  %input = load <4 x i32>, ptr addrspace(1) %record
  store <4 x i32> %input, ptr addrspace(3) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %result = load <4 x i32>, ptr addrspace(3) %other
  store <4 x i32> %result, ptr addrspace(1) %record
  ret void
}

define amdgpu_kernel void @private(ptr addrspace(1) %buffer) {
  %copy = alloca <16 x i32>, addrspace(5)
  %record = call ptr addrspace(1) @record(ptr addrspace(1) %buffer)
  %inputs = load <16 x i32>, ptr addrspace(1) %record
  store volatile <16 x i32> %inputs, ptr addrspace(5) %copy
  %choice = extractelement <16 x i32> %inputs, i32 0
  %is.negative = icmp slt i32 %choice, 0
  %in.scratch = addrspacecast ptr addrspace(5) %copy to ptr
  %in.buffer = addrspacecast ptr addrspace(1) %record to ptr
  %either = select i1 %is.negative, ptr %in.scratch, ptr %in.buffer
  %index = and i32 %choice, 15
  %chosen = getelementptr i32, ptr %either, i32 %index
  %result = load i32, ptr %chosen
  store i32 %result, ptr addrspace(1) %record
  ret void
}

define amdgpu_kernel void @totals(ptr addrspace(1) %buffer) {
entry:
  %record = call ptr addrspace(1) @record(ptr addrspace(1) %buffer)
  %input = load i32, ptr addrspace(1) %record
  %sum = getelementptr [16 x i32], ptr addrspace(1) %buffer, i32 1024, i32 0
  %parity = getelementptr [16 x i32], ptr addrspace(1) %buffer, i32 1024, i32 1
  %before = atomicrmw add ptr addrspace(1) %sum, i32 %input seq_cst
  br label %try

try:
  %guess = phi i32 [ 0, %entry ], [ %found, %try ]
  %new = xor i32 %guess, %input
  %outcome = cmpxchg ptr addrspace(1) %parity, i32 %guess, i32 %new monotonic monotonic
  %found = extractvalue { i32, i1 } %outcome, 0
  %is.done = extractvalue { i32, i1 } %outcome, 1
  br i1 %is.done, label %done, label %try

done:
  ret void
}
