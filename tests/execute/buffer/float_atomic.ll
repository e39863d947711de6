; Atomic addition of floats through a buffer resource, as Triton has it.

target triple = "amdgcn-amd-amdhsa"

; RUN: wavelift run %s --verify --mcpu gfx908 --kernel sum --grid 4 --arg f32[]=1 --print 0 | FileCheck %s --check-prefix=SUM
; RUN: wavelift run %s --verify --mcpu gfx90a --kernel sum --grid 4 --arg f32[]=1 --print 0 | FileCheck %s --check-prefix=SUM
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel sum --grid 4 --arg f32[]=1 --print 0 | FileCheck %s --check-prefix=SUM
; SUM: arg0[0] = 3.0
define amdgpu_kernel void @sum(ptr addrspace(1) %out) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 0, i64 4, i32 159744)
  call float @llvm.amdgcn.raw.ptr.buffer.atomic.fadd.f32(float 0.5, ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  ret void
}
