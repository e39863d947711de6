; Registers are encoded as blocks less one: of 8 SGPRs on every processor, and of 4 VGPRs.
; RUN: wavelift compile %s --mcpu gfx700 --mtriple amdgcn-- | FileCheck %s --match-full-lines
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn-- | FileCheck %s --match-full-lines

; CHECK-LABEL: nothing:
; CHECK:      ; SGPRBlocks: 0
; CHECK-NEXT: ; VGPRBlocks: 0
define amdgpu_vs void @nothing() { ret void }

; CHECK-LABEL: full_blocks:
; CHECK:      ; SGPRBlocks: 2
; CHECK-NEXT: ; VGPRBlocks: 1
define amdgpu_vs void @full_blocks([24 x i32] inreg, [8 x float]) { ret void }

; CHECK-LABEL: one_more:
; CHECK:      ; SGPRBlocks: 3
; CHECK-NEXT: ; VGPRBlocks: 2
define amdgpu_vs void @one_more([25 x i32] inreg, [9 x float]) { ret void }
