; RUN: wavelift compile %s --mcpu gfx1201 --verify | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1201 --block 2 --arg u32[2] --print 0 | FileCheck %s --check-prefix=RESULT

@table = internal addrspace(4) constant [2 x i32] [i32 11, i32 22]

; A caller may have exposed any SGPR, so a wait comes between the program counter and the addition, whose distance must
; count it. The function also waits for every counter but that of stores when it starts.
; CHECK-LABEL: look_up:
; CHECK-NEXT: s_wait_loadcnt_dscnt
; CHECK-NEXT: s_wait_expcnt
; CHECK-NEXT: s_wait_kmcnt
; CHECK-NEXT: s_wait_samplecnt
; CHECK-NEXT: s_wait_bvhcnt
; CHECK: s_getpc_b64
; CHECK-NEXT: s_wait_alu depctr_sa_sdst(0)
; CHECK-NEXT: table@rel32@lo+8
; CHECK-NEXT: table@rel32@hi+16
define internal i32 @look_up(i32 %index) noinline {
  %at = getelementptr i32, ptr addrspace(4) @table, i32 %index
  %value = load i32, ptr addrspace(4) %at
  ret i32 %value
}

; RESULT: arg0[0] = 11 22
define amdgpu_kernel void @copy(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %value = call i32 @look_up(i32 %id)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %at
  ret void
}
