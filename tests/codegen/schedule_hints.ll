; RUN: wavelift compile %s --mcpu gfx942 --verify --stop-after whole-wave -o %t.lir
; RUN: wavelift compile %t.lir --verify --stop-after select | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx942 --verify --emit asm | FileCheck %s --check-prefix ASM

; The hints reach the machine IR through both text forms, and make no code.
; CHECK:      schedule_barrier(0x402) ordered
; CHECK-NEXT: schedule_group(0x8, 3, 1) ordered
; CHECK-NEXT: interleave(2) ordered
; ASM:      hints:
; ASM-NEXT: s_endpgm
define amdgpu_kernel void @hints() {
  call void @llvm.amdgcn.sched.barrier(i32 1026)
  call void @llvm.amdgcn.sched.group.barrier(i32 8, i32 3, i32 1)
  call void @llvm.amdgcn.iglp.opt(i32 2)
  ret void
}
