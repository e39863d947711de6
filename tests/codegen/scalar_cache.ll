; The scalar cache does not see what other waves stored, so nothing is loaded through it after an acquire.
; RUN: wavelift compile %s -O0 --mcpu gfx900 --verify | FileCheck %s

; CHECK-LABEL: handoff:
; CHECK:     ds_read_b32
; CHECK-NOT: s_load_dword s
; CHECK:     global_load_dword
define amdgpu_kernel void @handoff(ptr addrspace(1) %p, ptr addrspace(1) %out) {
  %flag = load atomic i32, ptr addrspace(3) @flag syncscope("workgroup") acquire, align 4
  %value = load i32, ptr addrspace(1) %p
  %sum = add i32 %value, %flag
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

; Two loads of one address can end up on different units, when only one is known to be aligned.
; CHECK-LABEL: both_units:
; CHECK: s_mul{{k?}}_i32
define amdgpu_kernel void @both_units(ptr addrspace(1) %p, ptr addrspace(1) %out) {
  %loose = load i32, ptr addrspace(1) %p, align 1
  %aligned = load i32, ptr addrspace(1) %p, align 4
  %product = mul i32 %aligned, 77
  %sum = add i32 %product, %loose
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

@flag = addrspace(3) global i32 poison
