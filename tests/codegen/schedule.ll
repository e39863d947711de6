; A load overtakes a store only if the two cannot touch the same bytes.
; RUN: wavelift compile %s --mcpu gfx900 --verify | FileCheck %s

; CHECK-LABEL: {{^}}apart:
; CHECK-COUNT-2: global_load_dword
; CHECK-COUNT-2: global_store_dword
define amdgpu_kernel void @apart(ptr addrspace(1) noalias %a, ptr addrspace(1) %b) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr i32, ptr addrspace(1) %a, i32 %id
  %b.at = getelementptr i32, ptr addrspace(1) %b, i32 %id
  %x = load i32, ptr addrspace(1) %a.at
  %x.more = add i32 %x, 1
  store i32 %x.more, ptr addrspace(1) %a.at
  %y = load i32, ptr addrspace(1) %b.at
  %y.more = add i32 %y, 1
  store i32 %y.more, ptr addrspace(1) %b.at
  ret void
}

; CHECK-LABEL: {{^}}may_overlap:
; CHECK: global_load_dword
; CHECK: global_store_dword
; CHECK: global_load_dword
; CHECK: global_store_dword
define amdgpu_kernel void @may_overlap(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr i32, ptr addrspace(1) %a, i32 %id
  %b.at = getelementptr i32, ptr addrspace(1) %b, i32 %id
  %x = load i32, ptr addrspace(1) %a.at
  %x.more = add i32 %x, 1
  store i32 %x.more, ptr addrspace(1) %a.at
  %y = load i32, ptr addrspace(1) %b.at
  %y.more = add i32 %y, 1
  store i32 %y.more, ptr addrspace(1) %b.at
  ret void
}

; The reciprocal of an unchanging divisor is found before the loop, and the counter needs no copy.
; CHECK-LABEL: {{^}}divides_in_a_loop:
; CHECK: v_rcp_iflag_f32
; CHECK: [[LOOP:.LBB[0-9_]+]]:
; CHECK-NOT: {{v_rcp|s_mov_b32|s_branch}}
; CHECK: s_cbranch_scc{{[01]}} [[LOOP]]
define amdgpu_kernel void @divides_in_a_loop(ptr addrspace(1) %out, i32 %divisor, i32 %last) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ %id, %entry ], [ %rest, %loop ]
  %more = add i32 %x, %count
  %rest = urem i32 %more, %divisor
  %next = add i32 %count, 1
  %is.last = icmp eq i32 %count, %last
  br i1 %is.last, label %done, label %loop
done:
  store i32 %rest, ptr addrspace(1) %out
  ret void
}
