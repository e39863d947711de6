; Wait counts and wait states, where shaders' fixed registers make them certain.
; RUN: wavelift compile %s -O0 --mcpu gfx600 --mtriple amdgcn-- | FileCheck %s --check-prefixes=CHECK,PLAIN,GFX6
; RUN: wavelift compile %s -O0 --mcpu gfx900:xnack- --mtriple amdgcn-- | FileCheck %s --check-prefixes=CHECK,PLAIN,GFX9
; RUN: wavelift compile %s -O0 --mcpu gfx900 --mtriple amdgcn-- | FileCheck %s --check-prefixes=CHECK,XNACK,GFX9

; Vector loads return in order. With XNACK, a run of them must not overwrite its own addresses.
; CHECK-LABEL: vector_loads:
; PLAIN:      _load_dword
; PLAIN-NEXT: _load_dword
; XNACK:      _load_dword v{{[4-9]}}, v[0:1]
; XNACK-NEXT: _load_dword v{{[4-9]}}, v[2:3]
; CHECK-NEXT: s_waitcnt vmcnt(1)
; CHECK-NEXT: v_mul_f32
; CHECK-NEXT: s_waitcnt vmcnt(0)
define amdgpu_vs float @vector_loads(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load float, ptr addrspace(1) %p
  %b = load float, ptr addrspace(1) %q
  %square = fmul float %a, %a
  %sum = fadd float %square, %b
  ret float %sum
}

; Scalar loads do not.
; CHECK-LABEL: scalar_loads:
; CHECK-COUNT-2: s_load_dword
; CHECK-NEXT: s_waitcnt lgkmcnt(0)
define amdgpu_vs i32 @scalar_loads(ptr addrspace(4) inreg %p, ptr addrspace(4) inreg %q) {
  %a = load i32, ptr addrspace(4) %p
  %b = load i32, ptr addrspace(4) %q
  %square = mul i32 %a, %a
  %sum = add i32 %square, %b
  ret i32 %sum
}

; A gfx6 store holds its data until expcnt falls.
; CHECK-LABEL: stored_data:
; CHECK:     _store_dword
; GFX6:      s_waitcnt {{.*}}expcnt(0)
; GFX9-NOT:  expcnt
; CHECK:     v0,
define amdgpu_vs float @stored_data(float %value, float %other, ptr addrspace(1) %p) {
  store float %value, ptr addrspace(1) %p
  %result = fadd float %value, %other
  ret float %result
}

; CHECK-LABEL: vcc_for_division:
; CHECK:      v_cmp_eq_u32_e32 vcc
; CHECK-NEXT: s_nop 3
; CHECK-NEXT: v_div_fmas_f32
define amdgpu_vs float @vcc_for_division(float %a, i32 %b) {
  %scale = icmp eq i32 %b, 0
  %result = call float @llvm.amdgcn.div.fmas.f32(float %a, float %a, float %a, i1 %scale)
  ret float %result
}
