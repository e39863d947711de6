; A product of matrices of bytes, on RDNA 3. Both halves of a wave must hold the same operands.
;
; RUN: wavelift compile %s --mcpu gfx1100 | FileCheck %s
; CHECK: v_wmma_i32_16x16x16_iu8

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
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %row = and i32 %item, 15
  %at.a = getelementptr [4 x <4 x i32>], ptr addrspace(1) %buffer, i32 %row, i32 2
  %at.b = getelementptr [4 x <4 x i32>], ptr addrspace(1) %buffer, i32 %row, i32 3
  %a = load <4 x i32>, ptr addrspace(1) %at.a
  %b = load <4 x i32>, ptr addrspace(1) %at.b
  %c = load <8 x i32>, ptr addrspace(1) %record
  %d = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8(i1 true, <4 x i32> %a, i1 false, <4 x i32> %b, <8 x i32> %c, i1 false)
  store <8 x i32> %d, ptr addrspace(1) %record
  ret void
}
