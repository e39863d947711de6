; A shader's arguments count toward its totals, used or not, and a kernel's never do.
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn-- | FileCheck %s -DPADDED=3
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn-- --abi classic | FileCheck %s -DPADDED=4

; The classic count by data-layout bits would be 6 VGPRs, which is fewer than arrive.
; CHECK-LABEL: shader:
; CHECK: ; TotalNumSgprs: 7{{$}}
; CHECK: ; NumVgprs: 9{{$}}
define amdgpu_vs void @shader(i32 inreg, ptr addrspace(8) inreg, ptr inreg, <4 x i8>, <3 x float>, double) { ret void }

; CHECK-LABEL: padded:
; CHECK: ; NumVgprs: [[PADDED]]{{$}}
define amdgpu_vs void @padded({i8, i64}) { ret void }

; CHECK-LABEL: kernel:
; CHECK: ; TotalNumSgprs: 0{{$}}
; CHECK: ; NumVgprs: 0{{$}}
define amdgpu_kernel void @kernel(<16 x i64>, i32 inreg) { ret void }
