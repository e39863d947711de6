; Float operations that are rounded correctly, on inputs that give no NaN. So each has one right result.
;
; RUN: wavelift compile %s --mcpu gfx1100 | FileCheck %s
; CHECK: v_div_fixup_f32
; CHECK: v_div_fixup_f64
; CHECK: v_pk_mul_f16

target triple = "amdgcn-amd-amdhsa"

define internal ptr addrspace(1) @record(ptr addrspace(1) %buffer) alwaysinline {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %group, 128
  %index = add i32 %first, %item
  %record = getelementptr [16 x i32], ptr addrspace(1) %buffer, i32 %index
  ret ptr addrspace(1) %record
}

define amdgpu_kernel void @single(ptr addrspace(1) %buffer) {
  %record = call ptr addrspace(1) @record(ptr addrspace(1) %buffer)
  %inputs = load <4 x i32>, ptr addrspace(1) %record
  %odd = or <4 x i32> %inputs, splat (i32 1)
  %a = uitofp <4 x i32> %odd to <4 x float>
  %b = shufflevector <4 x float> %a, <4 x float> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 0>
  %quotient = fdiv <4 x float> %a, %b
  %root = call <4 x float> @llvm.sqrt.v4f32(<4 x float> %b)
  %results = call <4 x float> @llvm.fma.v4f32(<4 x float> %quotient, <4 x float> %root, <4 x float> splat (float -2.5))
  store <4 x float> %results, ptr addrspace(1) %record
  ret void
}

define amdgpu_kernel void @double(ptr addrspace(1) %buffer) {
  %record = call ptr addrspace(1) @record(ptr addrspace(1) %buffer)
  %inputs = load <2 x i64>, ptr addrspace(1) %record
  %odd = or <2 x i64> %inputs, splat (i64 1)
  %a = sitofp <2 x i64> %odd to <2 x double>
  %b = shufflevector <2 x double> %a, <2 x double> poison, <2 x i32> <i32 1, i32 0>
  %quotient = fdiv <2 x double> %a, %b
  %whole = call <2 x double> @llvm.floor.v2f64(<2 x double> %quotient)
  %results = fadd <2 x double> %quotient, %whole
  store <2 x double> %results, ptr addrspace(1) %record
  ret void
}

define amdgpu_kernel void @half(ptr addrspace(1) %buffer) {
  %record = call ptr addrspace(1) @record(ptr addrspace(1) %buffer)
  %inputs = load <8 x i8>, ptr addrspace(1) %record
  %a = sitofp <8 x i8> %inputs to <8 x half>
  %b = fmul <8 x half> %a, splat (half 0.375)
  %results = call <8 x half> @llvm.fma.v8f16(<8 x half> %a, <8 x half> %b, <8 x half> %a)
  store <8 x half> %results, ptr addrspace(1) %record
  ret void
}
