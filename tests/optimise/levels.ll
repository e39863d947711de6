; What each level does to a loop as a JIT writes it, with its sum on the stack and its arguments flat.
; RUN: wavelift compile %s --mcpu gfx942 -O0 | FileCheck %s --check-prefix=O0
; RUN: wavelift compile %s --mcpu gfx942 -O1 | FileCheck %s --check-prefix=O1
; RUN: wavelift compile %s --mcpu gfx942 | FileCheck %s --check-prefix=O2
; RUN: wavelift run %s --mcpu gfx942 -O0 --verify --grid 2 --arg 'f32[2]=0' --arg 'f32[16]=iota' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 -O1 --verify --grid 2 --arg 'f32[2]=0' --arg 'f32[16]=iota' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 -O2 --verify --grid 2 --arg 'f32[2]=0' --arg 'f32[16]=iota' --print 0 | FileCheck %s

; O0:      s_cbranch_scc0
; O0:      flat_load_dword v
; O0:      s_branch

; O1-NOT:  s_cbranch
; O1:      global_load_dword v{{[0-9]+}}, v{{[0-9]+}}, s
; O1:      s_cbranch_scc1
; O1-NOT:  s_branch

; O2-COUNT-2: global_load_dwordx4
; O2-NOT:  branch

; CHECK: arg0[0] = 28.0 92.0
define amdgpu_kernel void @row_sums(ptr noalias %sums, ptr noalias %rows) {
entry:
  %sum = alloca [1 x float]
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %row = shl i32 %id, 3
  store float 0.0, ptr %sum
  br label %top
top:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, 8
  br i1 %again, label %body, label %exit
body:
  %index = add nsw i32 %row, %i
  %at = getelementptr inbounds float, ptr %rows, i32 %index
  %x = load float, ptr %at
  %old = load float, ptr %sum
  %new = fadd float %old, %x
  store float %new, ptr %sum
  br label %top
exit:
  %total = load float, ptr %sum
  %to = getelementptr inbounds float, ptr %sums, i32 %id
  store float %total, ptr %to
  ret void
}
