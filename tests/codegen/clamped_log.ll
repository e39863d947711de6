; RUN: wavelift compile %s --mcpu gfx700 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s --check-prefix=LATER
; CHECK: v_log_clamp_f32
; LATER: llvm.amdgcn.log.clamp on gfx900, which lacks v_log_clamp_f32

define amdgpu_kernel void @k(ptr addrspace(1) %out, float %x) {
  %log = call float @llvm.amdgcn.log.clamp.f32(float %x)
  store float %log, ptr addrspace(1) %out
  ret void
}
