; A cluster of work-groups may spread over the device, so its scope needs all that the agent's does.
; RUN: wavelift compile %s --mcpu gfx900 --verify | FileCheck %s --check-prefix GFX9
; RUN: wavelift compile %s --mcpu gfx942 --verify | FileCheck %s --check-prefix GFX942
; RUN: wavelift compile %s --mcpu gfx1201 --verify | FileCheck %s --check-prefix GFX12

; GFX9: buffer_wbinvl1_vol
; GFX9: global_load_dword {{.*}} glc
; GFX9: buffer_wbinvl1_vol
; GFX942: buffer_wbl2 sc1
; GFX942: buffer_inv sc1
; GFX942: global_load_dword {{.*}} sc1
; GFX942: buffer_inv sc1
; GFX12: global_inv scope:SCOPE_DEV
; GFX12: global_load_b32 {{.*}} scope:SCOPE_DEV
; GFX12: global_inv scope:SCOPE_DEV
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p
  fence syncscope("cluster") seq_cst
  %x = load atomic i32, ptr addrspace(1) %p syncscope("cluster-one-as") acquire, align 4
  store i32 %x, ptr addrspace(1) %p
  ret void
}
