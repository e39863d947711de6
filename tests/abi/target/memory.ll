; The instructions that reach global memory, and whether M0 must be set for LDS.
; RUN: wavelift compile %s --mcpu gfx600 | FileCheck %s --check-prefixes=ADDR64,M0
; RUN: wavelift compile %s --mcpu gfx700 --mtriple amdgcn-- | FileCheck %s --check-prefixes=ADDR64,M0
; RUN: wavelift compile %s --mcpu gfx700 --mattr -flat-for-global | FileCheck %s --check-prefixes=ADDR64,M0
; RUN: wavelift compile %s --mcpu gfx700 | FileCheck %s --check-prefixes=FLAT,M0
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn-- | FileCheck %s --check-prefixes=FLAT,M0
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s --check-prefix=GLOBAL --implicit-check-not=m0

; ADDR64: buffer_store_dword {{.*}} addr64
; FLAT:   flat_store_dword
; GLOBAL: global_store_dword
define amdgpu_kernel void @global(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %slot
  ret void
}

; M0: s_mov_b32 m0, -1
; M0: ds_write_b32
define amdgpu_kernel void @local(ptr addrspace(3) %out) {
  store i32 1, ptr addrspace(3) %out
  ret void
}
