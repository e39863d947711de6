; RUN: not wavelift compile %s --mcpu gfx942 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s --check-prefix=GFX8

define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr %flat, ptr addrspace(3) %lds) {
  ; GFX8: the intrinsic llvm.amdgcn.global.load.lds on gfx803, which lacks a load of 4 bytes into LDS
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %in, ptr addrspace(3) %lds, i32 4, i32 0, i32 0)
  ; CHECK: the intrinsic llvm.amdgcn.global.load.lds on gfx942, which lacks a load of 16 bytes into LDS
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %in, ptr addrspace(3) %lds, i32 16, i32 0, i32 0)
  ; CHECK: the intrinsic llvm.amdgcn.load.to.lds from outside global memory
  call void @llvm.amdgcn.load.to.lds(ptr %flat, ptr addrspace(3) %lds, i32 4, i32 0, i32 0)
  ret void
}
