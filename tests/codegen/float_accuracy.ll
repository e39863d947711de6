; Division and square root take the short way only where the IR allows it.
; RUN: wavelift compile %s --mcpu gfx803 --verify | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx900 --verify | FileCheck %s

; CHECK-LABEL: {{^}}divide:
; CHECK: v_div_fixup_f32
; CHECK: s_endpgm
define amdgpu_kernel void @divide(ptr addrspace(1) %out, float %x, float %y) {
  %result = fdiv float %x, %y
  store float %result, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: {{^}}divide_loosely:
; CHECK-NOT: v_div_
; CHECK: v_rcp_f32
; CHECK-NOT: {{v_div_|v_fma}}
; CHECK: s_endpgm
define amdgpu_kernel void @divide_loosely(ptr addrspace(1) %out, float %x, float %y) {
  %result = fdiv float %x, %y, !fpmath !0
  store float %result, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: {{^}}divide_roughly:
; CHECK-NOT: {{v_div_|v_frexp}}
; CHECK: v_rcp_f32
; CHECK-NOT: {{v_div_|v_fma|v_ldexp}}
; CHECK: s_endpgm
define amdgpu_kernel void @divide_roughly(ptr addrspace(1) %out, float %x, float %y) {
  %result = fdiv afn float %x, %y
  store float %result, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: {{^}}root:
; CHECK: v_sqrt_f32
; CHECK: v_fma_f32
; CHECK: s_endpgm
define amdgpu_kernel void @root(ptr addrspace(1) %out, float %x, float %y) {
  %result = call float @llvm.sqrt.f32(float %x)
  store float %result, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: {{^}}root_roughly:
; CHECK-NOT: v_ldexp
; CHECK: v_sqrt_f32
; CHECK-NOT: {{v_fma|v_ldexp}}
; CHECK: s_endpgm
define amdgpu_kernel void @root_roughly(ptr addrspace(1) %out, float %x, float %y) {
  %result = call afn float @llvm.sqrt.f32(float %x)
  store float %result, ptr addrspace(1) %out
  ret void
}

!0 = !{float 2.5}
