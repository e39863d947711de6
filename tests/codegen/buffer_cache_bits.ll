; A buffer intrinsic's cache bits reach its instruction, and a resource in SGPRs needs no loop.
;
; RUN: wavelift compile %s --verify --mcpu gfx900 | FileCheck %s --check-prefixes=CHECK,GFX900
; RUN: wavelift compile %s --verify --mcpu gfx942 | FileCheck %s --check-prefixes=CHECK,GFX942

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: bits:
; CHECK-NOT: v_readfirstlane
; GFX900: buffer_load_dword {{.*}} offen offset:16 glc slc
; GFX942: buffer_load_dword {{.*}} offen offset:16 sc0 nt sc1
; GFX900: buffer_store_dword {{.*}} offen slc
; GFX942: buffer_store_dword {{.*}} offen nt
define amdgpu_kernel void @bits(ptr addrspace(8) %buffer) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %offset = shl i32 %lane, 2
  %later = add i32 %offset, 16
  %value = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %later, i32 0, i32 19)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %value, ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 2)
  ret void
}

; A message takes its data in M0.
; CHECK-LABEL: message:
; CHECK: s_mov_b32 m0, s
; CHECK: s_sendmsg
define amdgpu_kernel void @message(i32 %data) {
  call void @llvm.amdgcn.s.sendmsg(i32 1, i32 %data)
  ret void
}
