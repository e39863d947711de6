; Two lanes share an instruction where the processor has one, and choose their halves and signs within it.
; RUN: wavelift compile %s --mcpu gfx900 --verify | FileCheck %s --check-prefixes=CHECK,SINGLE
; RUN: wavelift compile %s --mcpu gfx942 --verify | FileCheck %s --check-prefixes=CHECK,PAIRED

; CHECK-LABEL: {{^}}halves:
; CHECK-NOT: v_{{perm|lshr|xor}}
; CHECK: v_pk_add_f16 v{{[0-9]+}}, [[X:v[0-9]+]], [[X]] op_sel:[0,1] op_sel_hi:[1,0] neg_lo:[0,1] neg_hi:[0,1]
; CHECK-NOT: v_{{perm|lshr|xor}}
; CHECK: v_pk_mul_f16 v{{[0-9]+}}, v{{[0-9]+}}, 2.0 op_sel_hi:[1,0]
; CHECK-NOT: v_{{perm|lshr|xor}}
; CHECK: s_endpgm
define amdgpu_kernel void @halves(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <2 x half>, ptr addrspace(1) %data, i32 %id
  %x = load <2 x half>, ptr addrspace(1) %at
  %swapped = shufflevector <2 x half> %x, <2 x half> poison, <2 x i32> <i32 1, i32 0>
  %difference = fsub <2 x half> %x, %swapped
  %doubled = fmul <2 x half> %difference, splat (half 2.0)
  store <2 x half> %doubled, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: {{^}}floats:
; SINGLE-COUNT-2: v_fma_f32
; PAIRED: v_pk_fma_f32 v[{{[0-9:]+}}], [[X:v\[[0-9:]+\]]], [[X]], [[X]] op_sel:[0,1,0]
; CHECK: s_endpgm
define amdgpu_kernel void @floats(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <2 x float>, ptr addrspace(1) %data, i32 %id
  %x = load <2 x float>, ptr addrspace(1) %at
  %second = shufflevector <2 x float> %x, <2 x float> poison, <2 x i32> <i32 1, i32 1>
  %product = fmul contract <2 x float> %x, %second
  %sum = fadd contract <2 x float> %product, %x
  store <2 x float> %sum, ptr addrspace(1) %at
  ret void
}

; Without `contract` on both, a product is rounded before it is added.
; CHECK-LABEL: {{^}}kept_apart:
; CHECK: v_mul_f32
; CHECK: v_add_f32
define amdgpu_kernel void @kept_apart(ptr addrspace(1) %out, float %a, float %b) {
  %product = fmul float %a, %b
  %sum = fadd contract float %product, %a
  store float %sum, ptr addrspace(1) %out
  ret void
}
