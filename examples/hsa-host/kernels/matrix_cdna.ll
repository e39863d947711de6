; Sixteen products of small matrices of bytes, on CDNA.
;
; RUN: wavelift compile %s --mcpu gfx942 | FileCheck %s
; CHECK: v_mfma_i32_4x4x4

target triple = "amdgcn-amd-amdhsa"

define internal ptr addrspace(1) @record(ptr addrspace(1) %buffer) alwaysinline {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %group, 128
  %index = add i32 %first, %item
  %record = getelementptr [16 x i32], ptr addrspace(1) %buffer, i32 %index
  ret ptr addrspace(1) %record
}

define amdgpu_kernel void @product(ptr addrspace(1) %buffer) {
  %record = call ptr addrspace(1) @record(ptr addrspace(1) %buffer)
  %at.a = getelementptr i32, ptr addrspace(1) %record, i32 4
  %at.b = getelementptr i32, ptr addrspace(1) %record, i32 5
  %a = load i32, ptr addrspace(1) %at.a
  %b = load i32, ptr addrspace(1) %at.b
  %c = load <4 x i32>, ptr addrspace(1) %record
  %d = call <4 x i32> @llvm.amdgcn.mfma.i32.4x4x4i8(i32 %a, i32 %b, <4 x i32> %c, i32 0, i32 0, i32 0)
  store <4 x i32> %d, ptr addrspace(1) %record
  ret void
}
