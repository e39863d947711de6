; Integer arithmetic that takes several instructions: carries, wide products, division and bit counts.
;
; RUN: wavelift compile %s --mcpu gfx1100 | FileCheck %s
; CHECK: v_mad_u64_u32

target triple = "amdgcn-amd-amdhsa"

define internal ptr addrspace(1) @record(ptr addrspace(1) %buffer) alwaysinline {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %group, 128
  %index = add i32 %first, %item
  %record = getelementptr [16 x i32], ptr addrspace(1) %buffer, i32 %index
  ret ptr addrspace(1) %record
}

define amdgpu_kernel void @wide(ptr addrspace(1) %buffer) {
  %record = call ptr addrspace(1) @record(ptr addrspace(1) %buffer)
  %inputs = load <2 x i64>, ptr addrspace(1) %record
  %a = extractelement <2 x i64> %inputs, i32 0
  %b = extractelement <2 x i64> %inputs, i32 1
  %product = mul i64 %a, %b
  %distance = and i64 %b, 63
  %shifted = lshr i64 %a, %distance
  %divisor = or i64 %shifted, 1
  %quotient = udiv i64 %product, %divisor
  %zeros = call i64 @llvm.ctlz.i64(i64 %shifted, i1 false)
  %sum = add i64 %quotient, %zeros
  %first = insertelement <2 x i64> poison, i64 %product, i32 0
  %results = insertelement <2 x i64> %first, i64 %sum, i32 1
  store <2 x i64> %results, ptr addrspace(1) %record
  ret void
}

define amdgpu_kernel void @narrow(ptr addrspace(1) %buffer) {
  %record = call ptr addrspace(1) @record(ptr addrspace(1) %buffer)
  %second = getelementptr i8, ptr addrspace(1) %record, i32 17
  %a = load <8 x i16>, ptr addrspace(1) %record
  %bytes = load <8 x i8>, ptr addrspace(1) %second, align 1
  %b = sext <8 x i8> %bytes to <8 x i16>
  %product = mul <8 x i16> %a, %b
  %sum = call <8 x i16> @llvm.sadd.sat.v8i16(<8 x i16> %product, <8 x i16> %a)
  %divisor = or <8 x i16> %b, splat (i16 1)
  %remainder = urem <8 x i16> %sum, %divisor
  %low = trunc <8 x i16> %remainder to <8 x i8>
  store <8 x i16> %sum, ptr addrspace(1) %record
  store <8 x i8> %low, ptr addrspace(1) %second, align 1
  ret void
}
