; The emulator has no caches, so only the text shows these. The waits and invalidations are those of llc 22.
; RUN: wavelift compile %s --mcpu gfx803 --verify | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx900 --verify | FileCheck %s

; Beyond the work-group, earlier stores must have left the compute unit.
; CHECK-LABEL: {{^}}release:
; CHECK-DAG: _store_byte
; CHECK-DAG: ds_write_b8
; CHECK: s_waitcnt vmcnt(0) lgkmcnt(0)
; CHECK-NOT: buffer_wbinvl1
; CHECK: _store_short
define amdgpu_kernel void @release(ptr addrspace(1) %p, ptr addrspace(3) %l) {
  store i8 1, ptr addrspace(1) %p
  store i8 1, ptr addrspace(3) %l
  fence syncscope("agent") release
  store i16 2, ptr addrspace(1) %p
  ret void
}

; Later loads must not find old lines in L1.
; CHECK-LABEL: {{^}}acquire:
; CHECK-DAG: _store_byte
; CHECK-DAG: ds_write_b8
; CHECK: s_waitcnt vmcnt(0) lgkmcnt(0)
; CHECK: buffer_wbinvl1_vol
; CHECK: _store_short
define amdgpu_kernel void @acquire(ptr addrspace(1) %p, ptr addrspace(3) %l) {
  store i8 1, ptr addrspace(1) %p
  store i8 1, ptr addrspace(3) %l
  fence syncscope("agent") acquire
  store i16 2, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: {{^}}system:
; CHECK-DAG: _store_byte
; CHECK-DAG: ds_write_b8
; CHECK: s_waitcnt vmcnt(0) lgkmcnt(0)
; CHECK: buffer_wbinvl1_vol
; CHECK: _store_short
define amdgpu_kernel void @system(ptr addrspace(1) %p, ptr addrspace(3) %l) {
  store i8 1, ptr addrspace(1) %p
  store i8 1, ptr addrspace(3) %l
  fence seq_cst
  store i16 2, ptr addrspace(1) %p
  ret void
}

; A work-group shares its L1.
; CHECK-LABEL: {{^}}work_group:
; CHECK-DAG: _store_byte
; CHECK-DAG: ds_write_b8
; CHECK-NOT: vmcnt
; CHECK: s_waitcnt lgkmcnt(0)
; CHECK-NOT: buffer_wbinvl1
; CHECK: _store_short
define amdgpu_kernel void @work_group(ptr addrspace(1) %p, ptr addrspace(3) %l) {
  store i8 1, ptr addrspace(1) %p
  store i8 1, ptr addrspace(3) %l
  fence syncscope("workgroup") acq_rel
  store i16 2, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: {{^}}wave:
; CHECK-DAG: _store_byte
; CHECK-DAG: ds_write_b8
; CHECK-NOT: {{vmcnt|buffer_wbinvl1}}
; CHECK: _store_short
define amdgpu_kernel void @wave(ptr addrspace(1) %p, ptr addrspace(3) %l) {
  store i8 1, ptr addrspace(1) %p
  store i8 1, ptr addrspace(3) %l
  fence syncscope("wavefront") seq_cst
  store i16 2, ptr addrspace(1) %p
  ret void
}

; LDS need not be ordered against global memory.
; CHECK-LABEL: {{^}}one_address_space:
; CHECK-DAG: _store_byte
; CHECK-DAG: ds_write_b8
; CHECK: s_waitcnt vmcnt(0){{$}}
; CHECK: buffer_wbinvl1_vol
; CHECK: _store_short
define amdgpu_kernel void @one_address_space(ptr addrspace(1) %p, ptr addrspace(3) %l) {
  store i8 1, ptr addrspace(1) %p
  store i8 1, ptr addrspace(3) %l
  fence syncscope("agent-one-as") acq_rel
  store i16 2, ptr addrspace(1) %p
  ret void
}

; The invalidation does not reach the scalar cache, so a uniform load after it takes the vector path.
; CHECK-LABEL: {{^}}load_after_acquire:
; CHECK: buffer_wbinvl1_vol
; CHECK: {{flat|global}}_load_dword
; CHECK: ds_write_b32
define amdgpu_kernel void @load_after_acquire(ptr addrspace(1) %p, ptr addrspace(3) %l) {
  fence syncscope("agent") acquire
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(3) %l
  ret void
}
