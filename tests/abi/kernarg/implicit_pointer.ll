; The implicit block starts after the explicit arguments, at a multiple of 8 on HSA and of 4 elsewhere.
; RUN: wavelift compile %s --mcpu gfx803 | FileCheck %s -DOFFSET=0x8
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn-mesa-mesa3d | FileCheck %s -DOFFSET=0x4
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn-- | FileCheck %s -DOFFSET=0x28

; CHECK: s_load_dword s{{[0-9]+}}, s[{{.*}}], [[OFFSET]]{{$}}
define amdgpu_kernel void @k(i8) {
  %block = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %first = load i32, ptr addrspace(4) %block
  store volatile i32 %first, ptr addrspace(3) null
  ret void
}
