; RUN: wavelift run %s --mcpu gfx908 --verify --grid 64 --arg 'f32[64]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx90a --verify --grid 64 --arg 'f32[64]' --print 0 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s --check-prefix NONE

; CHECK: arg0[0] = 11.0 11.0 11.0
; NONE: error: unsupported: in inline assembly, gfx900 has no registers for `=a`
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %sums = call <4 x float> asm "v_mfma_f32_4x4x1f32 $0, $1, $2, $0", "=a,v,v,0"(float 2.0, float 3.0, <4 x float> splat (float 5.0))
  %sum = extractelement <4 x float> %sums, i32 2
  %at = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %sum, ptr addrspace(1) %at
  ret void
}
