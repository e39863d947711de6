; A compute shader that returns x + a in v0, and twice b in s0.
;
; RUN: wavelift run %s --mcpu gfx900 --grid 3 --sgpr 0=f32=0.5 --sgpr 1=-2 --vgpr 0=f32[3]=iota --print-reg v0:f32 --print-reg s0:i32 | FileCheck %s
; CHECK: v0[0] = 0.5 1.5 2.5
; CHECK: s0 = -4

target triple = "amdgcn-amd-amdpal"

define amdgpu_cs { float, i32 } @main(float inreg %a, i32 inreg %b, float %x) {
  %sum = fadd float %x, %a
  %twice = add i32 %b, %b
  %first = insertvalue { float, i32 } poison, float %sum, 0
  %both = insertvalue { float, i32 } %first, i32 %twice, 1
  ret { float, i32 } %both
}
