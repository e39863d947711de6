; The waits and cache controls round atomic and volatile accesses, which are those of llc 22.
; RUN: wavelift compile %s -O0 --mcpu gfx803 --verify | FileCheck %s
; RUN: wavelift compile %s -O0 --mcpu gfx900 --verify | FileCheck %s

; glc goes past L1.
; CHECK-LABEL: {{^}}load_monotonic:
; CHECK: {{flat|global}}_load_dword {{.*}} glc
; CHECK-NOT: buffer_wbinvl1
; CHECK: s_endpgm
define amdgpu_kernel void @load_monotonic(ptr addrspace(1) %p, ptr addrspace(3) %l) {
  %x = load atomic i32, ptr addrspace(1) %p syncscope("agent") monotonic, align 4
  store i32 %x, ptr addrspace(3) %l
  ret void
}

; CHECK-LABEL: {{^}}load_work_group:
; CHECK: {{flat|global}}_load_dword
; CHECK-NOT: {{glc|buffer_wbinvl1}}
; CHECK: s_endpgm
define amdgpu_kernel void @load_work_group(ptr addrspace(1) %p, ptr addrspace(3) %l) {
  %x = load atomic i32, ptr addrspace(1) %p syncscope("workgroup") acquire, align 4
  store i32 %x, ptr addrspace(3) %l
  ret void
}

; CHECK-LABEL: {{^}}load_acquire:
; CHECK: {{flat|global}}_load_dword {{.*}} glc
; CHECK: s_waitcnt vmcnt(0)
; CHECK: buffer_wbinvl1_vol
; CHECK: _store_short
define amdgpu_kernel void @load_acquire(ptr addrspace(1) %p, ptr addrspace(3) %l) {
  %x = load atomic i32, ptr addrspace(1) %p syncscope("agent") acquire, align 4
  store i16 2, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(3) %l
  ret void
}

; CHECK-LABEL: {{^}}load_seq_cst:
; CHECK: _store_byte
; CHECK: s_waitcnt vmcnt(0)
; CHECK: {{flat|global}}_load_dword {{.*}} glc
; CHECK: s_waitcnt vmcnt(0)
; CHECK: buffer_wbinvl1_vol
define amdgpu_kernel void @load_seq_cst(ptr addrspace(1) %p, ptr addrspace(3) %l) {
  store i8 1, ptr addrspace(1) %p
  %x = load atomic i32, ptr addrspace(1) %p seq_cst, align 4
  store i32 %x, ptr addrspace(3) %l
  ret void
}

; A flat access counts on both counters.
; CHECK-LABEL: {{^}}load_flat:
; CHECK: flat_load_dword {{.*}} glc
; CHECK: s_waitcnt vmcnt(0) lgkmcnt(0)
; CHECK: buffer_wbinvl1_vol
define amdgpu_kernel void @load_flat(ptr %p, ptr addrspace(3) %l) {
  %x = load atomic i32, ptr %p acquire, align 4
  store i32 %x, ptr addrspace(3) %l
  ret void
}

; LDS has no cache.
; CHECK-LABEL: {{^}}load_lds:
; CHECK: ds_read_b32
; CHECK: s_waitcnt {{.*}}lgkmcnt(0)
; CHECK-NOT: buffer_wbinvl1
; CHECK: _store_short
define amdgpu_kernel void @load_lds(ptr addrspace(1) %p, ptr addrspace(3) %l) {
  %x = load atomic i32, ptr addrspace(3) %l acquire, align 4
  store i16 2, ptr addrspace(1) %p
  store volatile i32 %x, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: {{^}}store_release:
; CHECK-DAG: _store_byte
; CHECK-DAG: ds_write_b8
; CHECK: s_waitcnt vmcnt(0) lgkmcnt(0)
; CHECK: _store_dword
; CHECK-NOT: buffer_wbinvl1
; CHECK: s_endpgm
define amdgpu_kernel void @store_release(ptr addrspace(1) %p, ptr addrspace(3) %l) {
  store i8 1, ptr addrspace(1) %p
  store i8 1, ptr addrspace(3) %l
  store atomic i32 1, ptr addrspace(1) %p release, align 4
  ret void
}

; On an update, glc asks for the old value.
; CHECK-LABEL: {{^}}update_monotonic:
; CHECK: _store_byte
; CHECK-NOT: vmcnt
; CHECK: _atomic_add
; CHECK-NOT: {{glc|buffer_wbinvl1}}
; CHECK: s_endpgm
define amdgpu_kernel void @update_monotonic(ptr addrspace(1) %p, ptr addrspace(3) %l) {
  store i8 1, ptr addrspace(1) %p
  %x = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  ret void
}

; CHECK-LABEL: {{^}}update_acq_rel:
; CHECK: _store_byte
; CHECK: s_waitcnt vmcnt(0)
; CHECK: _atomic_add {{.*}} glc
; CHECK: s_waitcnt vmcnt(0)
; CHECK: buffer_wbinvl1_vol
define amdgpu_kernel void @update_acq_rel(ptr addrspace(1) %p, ptr addrspace(3) %l) {
  store i8 1, ptr addrspace(1) %p
  %x = atomicrmw add ptr addrspace(1) %p, i32 1 acq_rel
  store i32 %x, ptr addrspace(3) %l
  ret void
}

; The ordering on failure counts too.
; CHECK-LABEL: {{^}}failure_ordering:
; CHECK: _atomic_cmpswap
; CHECK: s_waitcnt vmcnt(0)
; CHECK: buffer_wbinvl1_vol
; CHECK: _store_short
define amdgpu_kernel void @failure_ordering(ptr addrspace(1) %p, ptr addrspace(3) %l) {
  %x = cmpxchg ptr addrspace(1) %p, i32 0, i32 1 monotonic acquire
  store i16 2, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: {{^}}volatile:
; CHECK: {{flat|global}}_load_dword {{.*}} glc
; CHECK: s_waitcnt vmcnt(0)
; CHECK: _store_dword
; CHECK: s_waitcnt vmcnt(0)
; CHECK: _store_short
define amdgpu_kernel void @volatile(ptr addrspace(1) %p, ptr addrspace(3) %l) {
  %x = load volatile i32, ptr addrspace(1) %p
  store volatile i32 1, ptr addrspace(1) %p
  store i16 2, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: {{^}}nontemporal:
; CHECK: _store_dword {{.*}} glc slc
define amdgpu_kernel void @nontemporal(ptr addrspace(1) %p, ptr addrspace(3) %l) {
  store i32 1, ptr addrspace(1) %p, !nontemporal !0
  ret void
}

!0 = !{i32 1}
