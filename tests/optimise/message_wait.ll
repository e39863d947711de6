; A message counts on lgkmcnt, so an earlier wait cannot do the work of one after it.
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s

; CHECK:      s_sendmsg
; CHECK-NEXT: s_waitcnt lgkmcnt(0)
; CHECK-NEXT: s_barrier
define amdgpu_kernel void @k(ptr addrspace(3) %p) {
  %v = load volatile i32, ptr addrspace(3) %p
  %s = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %v)
  call void @llvm.amdgcn.s.sendmsg(i32 1, i32 %s)
  call void @llvm.amdgcn.s.waitcnt(i32 49279)
  call void @llvm.amdgcn.s.barrier()
  ret void
}
