; With the SGPR initialisation bug, the count is 96 whatever is used or asked for.
; RUN: wavelift compile %s --mcpu gfx802 | FileCheck %s --match-full-lines --check-prefixes=CHECK,NEW
; RUN: wavelift compile %s --mcpu gfx805 --abi classic | FileCheck %s --match-full-lines --check-prefixes=CHECK,OLD

; CHECK-LABEL: empty:
; CHECK: .amdhsa_next_free_sgpr 96
; CHECK: ; TotalNumSgprs: 96
; CHECK: ; SGPRBlocks: 11
; CHECK: ; AllocatableSGPRs: 94
define amdgpu_kernel void @empty() "amdgpu-num-sgpr"="40" { ret void }

; llc 22 still allocates no more than the waves' share.
; CHECK-LABEL: many_waves:
; CHECK: ; TotalNumSgprs: 96
; NEW:   ; AllocatableSGPRs: 80
; OLD:   ; AllocatableSGPRs: 94
define amdgpu_kernel void @many_waves() "amdgpu-waves-per-eu"="8" { ret void }
