; A graphics stage has groups of one wave and so every VGPR; a compute shader has a kernel's groups.
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn-- | FileCheck %s --match-full-lines

; CHECK-LABEL: vertex:
; CHECK: ; AllocatableVGPRs: 256
define amdgpu_vs void @vertex() { ret void }

; CHECK-LABEL: compute:
; CHECK: ; AllocatableVGPRs: 64
define amdgpu_cs void @compute() { ret void }

; The budget is raised to the registers that the arguments arrive in.
; CHECK-LABEL: crowded:
; CHECK:      ; AllocatableSGPRs: 20
; CHECK-NEXT: ; AllocatableVGPRs: 12
define amdgpu_vs void @crowded(<20 x i32> inreg, <12 x float>) "amdgpu-num-sgpr"="10" "amdgpu-num-vgpr"="8" { ret void }
