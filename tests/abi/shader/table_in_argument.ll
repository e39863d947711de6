; RUN: wavelift compile %s --mcpu gfx900 --verify -o %t.s
; RUN: wavelift compile %s --mcpu gfx900 --stop-after prologue | FileCheck %s

; PAL's table, which has the scratch descriptor, arrives in s0. So does the first argument, and both are read.
target triple = "amdgcn-amd-amdpal"

; CHECK: b0([[BOTH:%s[0-9]+]] in s0, {{%s[0-9]+}} in s1):
; CHECK: s_load_dwordx4 {{\[}}[[BOTH]],
; CHECK: v_mov_b32 [[BOTH]]
; CHECK: exit([[BOTH]])
define amdgpu_cs i32 @shader(i32 inreg %first, i32 %index) {
  %array = alloca [100 x i32], addrspace(5)
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %index
  store volatile i32 %first, ptr addrspace(5) %element
  ret i32 %first
}
