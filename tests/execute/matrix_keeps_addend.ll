; A product's C is used again, and C and D together are more than the budget. So C is spilled, and D takes its place.
; Each element becomes c + (c + 2 * 2).
;
; RUN: wavelift run %s --verify --mcpu gfx90a --grid 64 --arg f32[2048]=iota --arg f32=2 --print 0 | FileCheck %s
; RUN: wavelift run %s --verify --mcpu gfx942 --grid 64 --arg f32[2048]=iota --arg f32=2 --print 0 | FileCheck %s
; CHECK: arg0[0] = 4.0 6.0 8.0 10.0
; CHECK: arg0[2040] = 4084.0 4086.0

define amdgpu_kernel void @k(ptr addrspace(1) %p, float %a) "amdgpu-waves-per-eu"="8" {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %q = getelementptr <32 x float>, ptr addrspace(1) %p, i32 %t
  %c = load <32 x float>, ptr addrspace(1) %q
  %d = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x1f32(float %a, float %a, <32 x float> %c, i32 0, i32 0, i32 0)
  %s = fadd <32 x float> %c, %d
  store <32 x float> %s, ptr addrspace(1) %q
  ret void
}
