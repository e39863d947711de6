; Floats are rearranged only as far as their flags allow, or where that is exact.
; RUN: wavelift compile %s --mcpu gfx900 --mtriple amdgcn-- --verify | FileCheck %s

; CHECK-LABEL: {{^}}reassociated:
; CHECK-NEXT: v_mul_f32_e32 v0, 0x41700000, v0
; CHECK-NEXT: .Lfunc_end
define amdgpu_vs float @reassociated(float %x) {
  %a = fmul reassoc nsz float %x, 3.0
  %b = fmul reassoc nsz float 5.0, %a
  ret float %b
}

; CHECK-LABEL: {{^}}in_order:
; CHECK-COUNT-2: v_mul_f32
define amdgpu_vs float @in_order(float %x) {
  %a = fmul float %x, 3.0
  %b = fmul reassoc nsz float 5.0, %a
  ret float %b
}

; CHECK-LABEL: {{^}}quotients:
; CHECK-NEXT: v_mul_f32_e32 v0, 0x3e000000, v0
; CHECK-NEXT: v_mul_f32_e32 v0, 0x3eaaaaab, v0
; CHECK:      v_div_fixup_f32
define amdgpu_vs float @quotients(float %x) {
  %exact = fdiv float %x, 8.0
  %allowed = fdiv arcp float %exact, 3.0
  %strict = fdiv float %allowed, 3.0
  ret float %strict
}

; The root has no flag of its own, so a denormal is scaled first.
; CHECK-LABEL: {{^}}inverse_root:
; CHECK:      v_ldexp_f32
; CHECK-NEXT: v_rsq_f32
; CHECK-NOT:  v_rcp
define amdgpu_vs float @inverse_root(float %x) {
  %root = call float @llvm.sqrt.f32(float %x)
  %inverse = fdiv afn float 1.0, %root
  ret float %inverse
}

; CHECK-LABEL: {{^}}halves:
; CHECK-NEXT: v_exp_f16
; CHECK-NEXT: v_log_f16
; CHECK-NEXT: v_sqrt_f16
; CHECK-NEXT: v_rcp_f16
define amdgpu_vs half @halves(half %x) {
  %a = call half @llvm.exp2.f16(half %x)
  %b = call half @llvm.log2.f16(half %a)
  %c = call afn half @llvm.sqrt.f16(half %b)
  %d = fdiv afn half 1.0, %c
  ret half %d
}
