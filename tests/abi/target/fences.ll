; What a barrier and a fence wait for, and which cache a fence empties.
; RUN: wavelift compile %s --mcpu gfx600 | FileCheck %s -DINVALIDATE=buffer_wbinvl1
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s -DINVALIDATE=buffer_wbinvl1_vol

; CHECK-LABEL: barrier:
; CHECK:      ds_write_b32
; CHECK-NEXT: s_waitcnt {{.*}}lgkmcnt(0)
; CHECK-NEXT: s_barrier
define amdgpu_kernel void @barrier() {
  store i32 1, ptr addrspace(3) null
  call void @llvm.amdgcn.s.barrier()
  ret void
}

; CHECK-LABEL: work_group:
; CHECK:      ds_write_b32
; CHECK-NEXT: s_waitcnt {{.*}}lgkmcnt(0)
; CHECK-NOT:  buffer_wbinvl1
define amdgpu_kernel void @work_group() {
  store i32 1, ptr addrspace(3) null
  fence syncscope("workgroup") acq_rel
  ret void
}

; CHECK-LABEL: agent:
; CHECK:      _store_dword
; CHECK:      s_waitcnt vmcnt(0){{.*}} lgkmcnt(0)
; CHECK-NEXT: [[INVALIDATE]]{{$}}
define amdgpu_kernel void @agent(ptr addrspace(1) %out) {
  store volatile i32 1, ptr addrspace(1) %out
  store volatile i32 1, ptr addrspace(3) null
  store i32 2, ptr addrspace(1) %out
  fence syncscope("agent") acq_rel
  ret void
}
