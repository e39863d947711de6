; Operations across the lanes of a wave.
;
; RUN: wavelift compile %s --mcpu gfx1100 | FileCheck %s
; CHECK-DAG: ds_bpermute_b32
; CHECK-DAG: row_shr:1

target triple = "amdgcn-amd-amdhsa"

define internal ptr addrspace(1) @record(ptr addrspace(1) %buffer) alwaysinline {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %group, 128
  %index = add i32 %first, %item
  %record = getelementptr [16 x i32], ptr addrspace(1) %buffer, i32 %index
  ret ptr addrspace(1) %record
}

define amdgpu_kernel void @lanes(ptr addrspace(1) %buffer) {
  %record = call ptr addrspace(1) @record(ptr addrspace(1) %buffer)
  %input = load i32, ptr addrspace(1) %record
  %is.negative = icmp slt i32 %input, 0
  %votes = call i64 @llvm.amdgcn.ballot.i64(i1 %is.negative)
  %count = call i64 @llvm.ctpop.i64(i64 %votes)
  %voters = trunc i64 %count to i32
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %input)
  %source = and i32 %input, 124
  %fetched = call i32 @llvm.amdgcn.ds.bpermute(i32 %source, i32 %input)
  %neighbour = call i32 @llvm.amdgcn.update.dpp.i32(i32 7, i32 %input, i32 u0x111, i32 15, i32 15, i1 false)
  %one = insertelement <4 x i32> poison, i32 %voters, i32 0
  %two = insertelement <4 x i32> %one, i32 %first, i32 1
  %three = insertelement <4 x i32> %two, i32 %fetched, i32 2
  %results = insertelement <4 x i32> %three, i32 %neighbour, i32 3
  store <4 x i32> %results, ptr addrspace(1) %record
  ret void
}
