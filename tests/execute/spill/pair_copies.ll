; A pair that starts a loop and is also needed after it is copied by one instruction where the processor has one.
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 2 --arg f64[4]=iota --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1100 --verify --grid 2 --arg f64[4]=iota --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx90a --verify --grid 2 --arg f64[4]=iota --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 --verify --grid 2 --arg f64[4]=iota --print 0 | FileCheck %s
; CHECK: arg0[0] = 4.0 0.0 17.0 2.0{{$}}
; RUN: wavelift compile %s --mcpu gfx90a | FileCheck %s --check-prefix=PACKED
; PACKED: v_pk_mov_b32 v[{{[0-9:]+}}], v[{{[0-9:]+}}], v[{{[0-9:]+}}] op_sel:[0,1]
; RUN: wavelift compile %s --mcpu gfx942 | FileCheck %s --check-prefix=WIDE
; WIDE: v_mov_b64_e32 v[{{[0-9:]+}}], v[
define amdgpu_kernel void @k(ptr addrspace(1) %data) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr [2 x double], ptr addrspace(1) %data, i32 %id, i32 0
  %b.at = getelementptr [2 x double], ptr addrspace(1) %data, i32 %id, i32 1
  %a0 = load volatile double, ptr addrspace(1) %a.at
  %b0 = load volatile double, ptr addrspace(1) %b.at
  %last = add i32 %id, 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = phi double [ %a0, %entry ], [ %sum, %loop ]
  %sum = fadd double %a, %b0
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %last
  br i1 %more, label %loop, label %done
done:
  store volatile double %sum, ptr addrspace(1) %a.at
  store volatile double %a0, ptr addrspace(1) %b.at
  ret void
}
