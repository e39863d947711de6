; Some instructions write a part of their result before they have read all their sources. A statement with one gets a
; result in registers of its own, even without `&`. Any other may share them with a source that dies.
;
; RUN: wavelift compile %s --mcpu gfx90a --verify --stop-after select | FileCheck %s

; CHECK-LABEL: function "sums_of_differences"
; CHECK: v_qsad_pk_u16_u8{{.*}} early-clobber
define amdgpu_kernel void @sums_of_differences(ptr addrspace(1) %data) {
  %a = load volatile i64, ptr addrspace(1) %data
  %b = load volatile i32, ptr addrspace(1) %data
  %c = load volatile i64, ptr addrspace(1) %data
  %sums = call i64 asm "v_qsad_pk_u16_u8 $0, $1, $2, $3", "=v,v,v,v"(i64 %a, i32 %b, i64 %c)
  store i64 %sums, ptr addrspace(1) %data
  ret void
}

; CHECK-LABEL: function "large_product"
; CHECK: v_mfma_f32_16x16x1f32{{.*}} early-clobber
define amdgpu_kernel void @large_product(ptr addrspace(1) %data) {
  %a = load volatile float, ptr addrspace(1) %data
  %b = load volatile float, ptr addrspace(1) %data
  %product = call <16 x float> asm "v_mfma_f32_16x16x1f32 $0, $1, $2, 0", "=v,v,v"(float %a, float %b)
  store <16 x float> %product, ptr addrspace(1) %data
  ret void
}

; CHECK-LABEL: function "plain"
; CHECK: v_add_u32
; CHECK-NOT: early-clobber
; CHECK: global_store_dword
define amdgpu_kernel void @plain(ptr addrspace(1) %data) {
  %a = load volatile i32, ptr addrspace(1) %data
  %sum = call i32 asm "v_add_u32 $0, $1, $1", "=v,v"(i32 %a)
  store i32 %sum, ptr addrspace(1) %data
  ret void
}
