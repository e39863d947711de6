; The statements' instructions get the waits and the padding that they need, within them and around them.
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 4 --arg 'u32[4]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 --verify --grid 4 --arg 'u32[4]' --print 0 | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s --check-prefix ASM

; CHECK: arg0[0] = 21 20 23 22
; ASM:      global_store_dword
; ASM:      global_load_dword [[LOADED:v[0-9]+]]
; ASM:      s_waitcnt vmcnt(0)
; ASM-NEXT: v_add_u32_e32 [[SUM:v[0-9]+]], 10, [[LOADED]]
; ASM-NEXT: s_nop 1
; ASM-NEXT: v_mov_b32_dpp v{{[0-9]+}}, [[SUM]]
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %start = add i32 %id, 10
  ; The statement reads this, although it does not say so.
  store i32 %start, ptr addrspace(1) %at
  %loaded = call i32 asm "global_load_dword $0, $1, off", "=v,v"(ptr addrspace(1) %at)
  %swapped = call i32 asm "v_add_u32 $0, 10, $1\0Av_mov_b32_dpp $0, $0 quad_perm:[1,0,3,2]", "=v,v"(i32 %loaded)
  store i32 %swapped, ptr addrspace(1) %at
  ret void
}
