; A driver appends its own code to a shader that returns values, so no function may follow that.
; RUN: wavelift compile %s --mcpu gfx900 --mtriple amdgcn-- 2>&1 | FileCheck %s --implicit-check-not s_setpc

; CHECK: warning: 'square' is left out, {{.*}} a function after a shader that returns values
define float @square(float %x) {
  %result = fmul float %x, %x
  ret float %result
}

define amdgpu_ps float @main(float %x) {
  %result = call float @square(float %x)
  ret float %result
}
