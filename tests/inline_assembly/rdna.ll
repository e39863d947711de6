; RUN: wavelift compile %s --mcpu gfx1201 --verify | FileCheck %s

; A statement gets the guards that it needs, but neither a pair nor a delay. It keeps a clause unless a wait interrupts it.
; CHECK-LABEL: statements:
; CHECK:      ASMSTART
; CHECK-NEXT: v_mov_b32_e32 v10, s20
; CHECK-NEXT: v_mov_b32_e32 v11, 0
; CHECK-NEXT: s_mov_b32 s20, 1
; CHECK-NEXT: s_wait_alu depctr_sa_sdst(0)
; CHECK-NEXT: v_add_nc_u32_e32 v11, s20, v11
; CHECK-NEXT: s_clause
; CHECK-NEXT: global_load_b32 v12
; CHECK-NEXT: global_load_b32 v13
; CHECK-NEXT: global_load_b32 v14
; CHECK-NEXT: s_wait_loadcnt
; CHECK-NEXT: global_load_b32 v15
define amdgpu_kernel void @statements(ptr addrspace(1) %in) {
  call void asm sideeffect "v_mov_b32 v10, s20
                            v_mov_b32 v11, 0
                            s_mov_b32 s20, 1
                            v_add_nc_u32 v11, s20, v11
                            s_clause 1
                            global_load_b32 v12, v11, $0
                            global_load_b32 v13, v11, $0
                            s_clause 1
                            global_load_b32 v14, v11, $0
                            global_load_b32 v15, v14, $0", "s"(ptr addrspace(1) %in)
  ret void
}
