; Intrinsics whose results a run cannot check, and the hints that leave no code.
; RUN: wavelift compile %s --mcpu gfx803 --verify | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx900 --verify | FileCheck %s

; CHECK-LABEL: {{^}}clocks:
; CHECK: s_memtime
; CHECK: s_memrealtime
; CHECK: s_getreg_b32 s{{[0-9]+}}, 0xf801
; CHECK: s_trap 3
define amdgpu_kernel void @clocks(ptr addrspace(1) %out) {
  %shader = call i64 @llvm.amdgcn.s.memtime()
  store volatile i64 %shader, ptr addrspace(1) %out
  %real = call i64 @llvm.amdgcn.s.memrealtime()
  store volatile i64 %real, ptr addrspace(1) %out
  %mode = call i32 @llvm.amdgcn.s.getreg(i32 63489)
  store volatile i32 %mode, ptr addrspace(1) %out
  call void @llvm.debugtrap()
  ret void
}

; An object of unknown size has from 0 to 2^32 - 1 bytes.
; CHECK-LABEL: {{^}}hints:
; CHECK: v_mov_b32_e32 [[SIZE:v[0-9]+]], -1
; CHECK: _store_dword {{.*}}[[SIZE]]
; CHECK: .amdhsa_private_segment_fixed_size 0
define amdgpu_kernel void @hints(ptr addrspace(1) %out) {
  %slot = alloca i32, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %slot)
  %most = call i32 @llvm.objectsize.i32.p1(ptr addrspace(1) %out, i1 false, i1 true, i1 false)
  %least = call i32 @llvm.objectsize.i32.p1(ptr addrspace(1) %out, i1 true, i1 true, i1 false)
  %span = sub i32 %most, %least
  store i32 %span, ptr addrspace(5) %slot
  %kept = load i32, ptr addrspace(5) %slot
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %slot)
  store i32 %kept, ptr addrspace(1) %out
  ret void
}
