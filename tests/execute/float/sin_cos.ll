; Sines and cosines in thousandths. The last angles are over the 256 turns that the instructions take before gfx9.
; RUN: wavelift run %s --mcpu gfx803 --perturb --verify --grid 8 --arg i32[16] \
; RUN:   --arg f32[]=0,2,3.14159,10,101,700,1806,1815 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --perturb --verify --grid 8 --arg i32[16] \
; RUN:   --arg f32[]=0,2,3.14159,10,101,700,1806,1815 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1201 --mattr=+wavefrontsize64 --perturb --verify --grid 8 --arg i32[16] \
; RUN:   --arg f32[]=0,2,3.14159,10,101,700,1806,1815 --print 0 | FileCheck %s
; CHECK: arg0[0] = 0 909 0 -544 452 544 404 -745{{$}}
; CHECK: arg0[8] = 1000 -416 -1000 -839 892 -839 -915 667{{$}}
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %angles) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %angles, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %sin = call float @llvm.sin.f32(float %x)
  %cos = call float @llvm.cos.f32(float %x)
  %sin.scaled = fmul float %sin, 1000.0
  %cos.scaled = fmul float %cos, 1000.0
  %a = call i32 @llvm.lrint.i32.f32(float %sin.scaled)
  %b = call i32 @llvm.lrint.i32.f32(float %cos.scaled)
  %row0 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 0, i32 %id
  store i32 %a, ptr addrspace(1) %row0
  %row1 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 1, i32 %id
  store i32 %b, ptr addrspace(1) %row1
  ret void
}
