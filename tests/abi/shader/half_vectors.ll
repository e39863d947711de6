; From gfx8, two 16-bit elements share a register. Before it, each half has a register, as a float.
; RUN: wavelift run %s --mcpu gfx803 --mtriple amdgcn-- --grid 1 --vgpr 0=f16=1,2,3,0 --vgpr 2=f32=8 --print-reg v0:f32 \
; RUN:   | FileCheck %s
; RUN: wavelift run %s --mcpu gfx700 --mtriple amdgcn-- --grid 1 --vgpr 0=f32=1,2,3,8 --print-reg v0:f32 | FileCheck %s

; CHECK: v0{{.*}} = 10{{(\.0)?$}}
define amdgpu_vs float @second(<3 x half> %halves, float %after) {
  %half = extractelement <3 x half> %halves, i32 1
  %wide = fpext half %half to float
  %sum = fadd float %wide, %after
  ret float %sum
}
