; On gfx6, llvm-mc adds 4 SGPRs to every descriptor and refuses more than 100 before them. So does wavelift.
; RUN: wavelift compile %s --mcpu gfx600 | FileCheck %s --match-full-lines

; CHECK-LABEL: padded:
; CHECK: .amdhsa_next_free_sgpr 100
; CHECK: ; SGPRBlocks: 12
; CHECK: ; AllocatableSGPRs: 100
define amdgpu_kernel void @padded() "amdgpu-flat-work-group-size"="1,64" "amdgpu-waves-per-eu"="1,1" { ret void }
