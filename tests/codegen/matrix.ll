; RUN: wavelift compile %s --mcpu gfx942 --verify --emit asm | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx942 --verify --stop-after whole-wave -o %t.lir
; RUN: wavelift compile %t.lir --verify --stop-after select -o %t.mir
; RUN: wavelift compile %t.mir --verify --emit asm | FileCheck %s

; A splat of an inline constant needs no registers, and the second product accumulates in place.
; CHECK-LABEL: chain:
; CHECK: v_mfma_f32_16x16x1_4b_f32 [[SUMS:[av]\[[0-9:]+\]]], {{v[0-9]+}}, {{v[0-9]+}}, 1.0 cbsz:2 abid:3 blgp:1
; CHECK: v_mfma_f32_16x16x1_4b_f32 [[SUMS]], {{v[0-9]+}}, {{v[0-9]+}}, [[SUMS]]{{$}}
define amdgpu_kernel void @chain(ptr addrspace(1) %out, float %a, float %b) {
  %first = call <16 x float> @llvm.amdgcn.mfma.f32.16x16x1f32(float %a, float %b, <16 x float> splat (float 1.0), i32 2, i32 3, i32 1)
  %second = call <16 x float> @llvm.amdgcn.mfma.f32.16x16x1f32(float %b, float %a, <16 x float> %first, i32 0, i32 0, i32 0)
  store <16 x float> %second, ptr addrspace(1) %out
  ret void
}

; The instruction ignores EXEC, so a wave that has no lanes here must jump over it, however short the block is.
; CHECK-LABEL: in_some_waves:
; CHECK: s_cbranch_execz
; CHECK: v_mfma_f32_4x4x1_16b_f32
define amdgpu_kernel void @in_some_waves(ptr addrspace(1) %out, float %a) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %id
  %old = load <4 x float>, ptr addrspace(1) %place
  %is.first.wave = icmp ult i32 %id, 64
  br i1 %is.first.wave, label %multiply, label %join

multiply:
  %new = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %a, float %a, <4 x float> %old, i32 0, i32 0, i32 0)
  br label %join

join:
  %sums = phi <4 x float> [ %old, %entry ], [ %new, %multiply ]
  store <4 x float> %sums, ptr addrspace(1) %place
  ret void
}
