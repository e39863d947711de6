; VCC, the XNACK mask and flat_scratch come off the budget. They join the count only when used, but XNACK always does.
; RUN: wavelift compile %s --mcpu gfx700 | FileCheck %s -DIDLE=0 -DPLAIN=48 -DFLAT=46 '-D#EXTRA=4'
; RUN: wavelift compile %s --mcpu gfx803 | FileCheck %s -DIDLE=0 -DPLAIN=48 -DFLAT=44 '-D#EXTRA=6'
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s -DIDLE=4 -DPLAIN=46 -DFLAT=44 '-D#EXTRA=6'
; RUN: wavelift compile %s --mcpu gfx801:xnack+ | FileCheck %s -DIDLE=4 -DPLAIN=46 -DFLAT=44 '-D#EXTRA=6'
; RUN: wavelift compile %s --mcpu gfx900:xnack- | FileCheck %s -DIDLE=0 -DPLAIN=48 -DFLAT=44 '-D#EXTRA=6'

; CHECK-LABEL: idle:
; CHECK: .amdhsa_reserve_vcc 0
; CHECK: ; TotalNumSgprs: [[IDLE]]{{$}}
; CHECK: ; AllocatableSGPRs: [[PLAIN]]{{$}}
define amdgpu_kernel void @idle() "amdgpu-num-sgpr"="50" { ret void }

; CHECK-LABEL: {{^}}flat:
; CHECK: .amdhsa_next_free_sgpr [[#NUMBERED:]]
; CHECK: .amdhsa_reserve_flat_scratch 1
; CHECK: ; TotalNumSgprs: [[#NUMBERED + EXTRA]]{{$}}
; CHECK: ; AllocatableSGPRs: [[FLAT]]{{$}}
define amdgpu_kernel void @flat(ptr addrspace(1) %out) "amdgpu-num-sgpr"="50" {
  %private = alloca i32, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %private to ptr
  store volatile ptr %flat, ptr addrspace(1) %out
  %again = load volatile ptr, ptr addrspace(1) %out
  store volatile i32 1, ptr %again
  ret void
}
