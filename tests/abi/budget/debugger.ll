; A debugger's four VGPRs come off the budget, sit above the highest one used and join the count.
; RUN: wavelift compile %s --mcpu gfx803 --code-object-version 2 --mattr +amdgpu-debugger-reserve-regs \
; RUN:   | FileCheck %s --match-full-lines --check-prefixes=CHECK,NEW
; RUN: wavelift compile %s --mcpu gfx803 --code-object-version 2 --mattr +amdgpu-debugger-reserve-regs --abi classic \
; RUN:   | FileCheck %s --match-full-lines --check-prefixes=CHECK,OLD

; CHECK-LABEL: k:
; CHECK:      workitem_vgpr_count = [[#COUNT:]]
; CHECK-NEXT: reserved_vgpr_first = [[#COUNT - 4]]
; CHECK-NEXT: reserved_vgpr_count = 4
; CHECK:      ds_write_b32 {{.*}}v[[#COUNT - 5]]{{(, v0)?}}
; CHECK:      ; AllocatableVGPRs: 60
define amdgpu_kernel void @k() {
  store volatile i32 1, ptr addrspace(3) null
  ret void
}

; CHECK-LABEL: no_room:
; NEW: ; AllocatableVGPRs: 1
; OLD: ; AllocatableVGPRs: 60
define amdgpu_kernel void @no_room() "amdgpu-num-vgpr"="4" { ret void }
