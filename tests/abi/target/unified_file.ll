; What gfx908, gfx90a and gfx942 change in a kernel's inputs, descriptor and metadata.
;
; RUN: wavelift compile %s --mcpu gfx908 | FileCheck %s --check-prefixes=CHECK,GFX908
; RUN: wavelift compile %s --mcpu gfx90a:sramecc+:xnack- | FileCheck %s --check-prefixes=CHECK,UNIFIED,GFX90A
; RUN: wavelift compile %s --mcpu gfx942 | FileCheck %s --check-prefixes=CHECK,UNIFIED,GFX942

; GFX90A: .amdgcn_target "amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-"

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: first_id:
; CHECK-NOT: v_bfe_u32
; CHECK: .amdhsa_system_vgpr_workitem_id 0
; GFX908-NOT: accum_offset
; UNIFIED: .amdhsa_accum_offset 4
; GFX908: ; Occupancy: 10
; UNIFIED: ; Occupancy: 8
; GFX908: ; AllocatableVGPRs: 64
; GFX908: ; AllocatableAGPRs: 64
; UNIFIED: ; AllocatableVGPRs: 128
; UNIFIED: ; AllocatableAGPRs: 0
define amdgpu_kernel void @first_id(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 %x, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: last_id:
; GFX908-NOT: v_bfe_u32
; UNIFIED: v_bfe_u32 v{{[0-9]+}}, v0, 20, 10
; CHECK: .amdhsa_system_vgpr_workitem_id 2
; CHECK: ; AllocatableVGPRs: 256
; CHECK: ; AllocatableAGPRs: 256
define amdgpu_kernel void @last_id(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="1,256" {
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  store i32 %z, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: stack:
; GFX90A: s_addc_u32
; GFX90A: buffer_store_dword
; GFX942-NOT: s_addc_u32
; GFX942: scratch_store_dword off, v{{[0-9]+}}, off {{.*}}sc0 sc1
; GFX90A: .amdhsa_system_sgpr_private_segment_wavefront_offset 1
; GFX942-NOT: private_segment_buffer
; GFX942: .amdhsa_enable_private_segment 1
define amdgpu_kernel void @stack() {
  %slot = alloca i32, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %slot
  ret void
}

; GFX908-NOT: .fill
; UNIFIED: .p2alignl 6, 0xbf800000
; UNIFIED-NEXT: .fill 256, 4, 0xbf800000
; CHECK: .agpr_count: 0
