; The code that follows a shader with results gets all of its lanes.
; RUN: wavelift compile %s --mcpu gfx900 --mtriple amdgcn-- --verify -O0 | FileCheck %s

; CHECK: s_and_saveexec_b64 [[SAVED:s\[[0-9:]+\]]]
; CHECK: v_mul_f32
; CHECK: s_mov_b64 exec, [[SAVED]]
define amdgpu_vs float @f(float %x) {
entry:
  %is_large = fcmp ogt float %x, 1.0
  br i1 %is_large, label %square, label %end
square:
  %product = fmul float %x, %x
  %squared = call float @llvm.amdgcn.rcp.f32(float %product)
  br label %end
end:
  %result = phi float [ %x, %entry ], [ %squared, %square ]
  ret float %result
}
