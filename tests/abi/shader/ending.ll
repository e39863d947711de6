; A shader that returns values runs on into the driver's code; a void one ends the program.
; RUN: wavelift compile %s --mcpu gfx900 --mtriple amdgcn-- | FileCheck %s

; CHECK-LABEL: returns:
; CHECK-DAG: s_mov_b32 s0, 0{{$}}
; CHECK-DAG: s_mov_b32 s1, 0x40080000
; CHECK-NOT: s_endpgm
define amdgpu_vs double @returns() { ret double 3.0 }

; CHECK-LABEL: ends:
; CHECK-NEXT: s_endpgm
define amdgpu_vs void @ends() { ret void }
