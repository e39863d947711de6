; Every atomic update of double: in global memory, in LDS, in the stack, and through flat pointers that differ by lane.
; Each operation has a row, and each lane a column. A retry loop that compared floats would never end on the NaN.
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 8 --arg f64[64]=1.5,-2.0,0.5,-1.0,NaN,3.0,inf,8.0 \
; RUN:   --arg f64[]=2.25,-4.0,-0.5,0.0,1.0,NaN,-inf,8.0 --arg f64[64] --arg f64[64] --arg f64[64] --print 0 \
; RUN:   --print 2 --print 3 --print 4 > %t
; RUN: FileCheck %s -DOUT=arg0 < %t && FileCheck %s -DOUT=arg2 < %t
; RUN: FileCheck %s -DOUT=arg3 < %t && FileCheck %s -DOUT=arg4 < %t
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 8 --arg f64[64]=1.5,-2.0,0.5,-1.0,NaN,3.0,inf,8.0 \
; RUN:   --arg f64[]=2.25,-4.0,-0.5,0.0,1.0,NaN,-inf,8.0 --arg f64[64] --arg f64[64] --arg f64[64] --print 0 \
; RUN:   --print 2 --print 3 --print 4 > %t
; RUN: FileCheck %s -DOUT=arg0 < %t && FileCheck %s -DOUT=arg2 < %t
; RUN: FileCheck %s -DOUT=arg3 < %t && FileCheck %s -DOUT=arg4 < %t

@shared = internal addrspace(3) global [8 x [8 x double]] poison

define internal void @update(ptr %column, double %operand) {
  ; CHECK: [[OUT]][0] = 2.25 -4.0 -0.5 0.0 1.0 NaN -inf 8.0{{$}}
  %at0 = getelementptr [8 x double], ptr %column, i32 0
  %old0 = atomicrmw xchg ptr %at0, double %operand monotonic
  %sum0 = fadd double %old0, 0.0

  ; CHECK: [[OUT]][8] = 3.75 -6.0 0.0 -1.0 NaN NaN NaN 16.0{{$}}
  %at1 = getelementptr [8 x double], ptr %column, i32 1
  %old1 = atomicrmw fadd ptr %at1, double %operand monotonic
  %sum1 = fadd double %old1, %sum0

  ; CHECK: [[OUT]][16] = -0.75 2.0 1.0 -1.0 NaN NaN inf 0.0{{$}}
  %at2 = getelementptr [8 x double], ptr %column, i32 2
  %old2 = atomicrmw fsub ptr %at2, double %operand monotonic
  %sum2 = fadd double %old2, %sum1

  ; CHECK: [[OUT]][24] = 2.25 -2.0 0.5 0.0 1.0 3.0 inf 8.0{{$}}
  %at3 = getelementptr [8 x double], ptr %column, i32 3
  %old3 = atomicrmw fmax ptr %at3, double %operand monotonic
  %sum3 = fadd double %old3, %sum2

  ; CHECK: [[OUT]][32] = 1.5 -4.0 -0.5 -1.0 1.0 3.0 -inf 8.0{{$}}
  %at4 = getelementptr [8 x double], ptr %column, i32 4
  %old4 = atomicrmw fmin ptr %at4, double %operand monotonic
  %sum4 = fadd double %old4, %sum3

  ; CHECK: [[OUT]][40] = 2.25 -2.0 0.5 0.0 NaN NaN inf 8.0{{$}}
  %at5 = getelementptr [8 x double], ptr %column, i32 5
  %old5 = atomicrmw fmaximum ptr %at5, double %operand monotonic
  %sum5 = fadd double %old5, %sum4

  ; CHECK: [[OUT]][48] = 1.5 -4.0 -0.5 -1.0 NaN NaN -inf 8.0{{$}}
  %at6 = getelementptr [8 x double], ptr %column, i32 6
  %old6 = atomicrmw fminimum ptr %at6, double %operand monotonic
  %sum6 = fadd double %old6, %sum5

  ; The sum of the old values.
  ; CHECK: [[OUT]][56] = 10.5 -14.0 3.5 -7.0 NaN 21.0 inf 56.0{{$}}
  %last = getelementptr [8 x double], ptr %column, i32 7
  store double %sum6, ptr %last
  ret void
}

define internal void @copy(ptr %to, ptr %from) {
entry:
  br label %loop
loop:
  %row = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from.at = getelementptr [8 x double], ptr %from, i32 %row
  %to.at = getelementptr [8 x double], ptr %to, i32 %row
  %value = load double, ptr %from.at
  store double %value, ptr %to.at
  %next = add i32 %row, 1
  %stays = icmp ult i32 %next, 8
  br i1 %stays, label %loop, label %done
done:
  ret void
}

define internal void @update_copy(ptr %out, ptr %place, ptr %in, double %operand) {
  call void @copy(ptr %place, ptr %in)
  call void @update(ptr %place, double %operand)
  call void @copy(ptr %out, ptr %place)
  ret void
}

define internal ptr @column(ptr addrspace(1) %table) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr double, ptr addrspace(1) %table, i32 %id
  %flat = addrspacecast ptr addrspace(1) %at to ptr
  ret ptr %flat
}

define amdgpu_kernel void @k(ptr addrspace(1) %cells, ptr addrspace(1) %operands, ptr addrspace(1) %of.lds,
                             ptr addrspace(1) %of.stack, ptr addrspace(1) %of.flat) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %operand.at = getelementptr double, ptr addrspace(1) %operands, i32 %id
  %operand = load double, ptr addrspace(1) %operand.at
  %global = call ptr @column(ptr addrspace(1) %cells)
  %lds.out = call ptr @column(ptr addrspace(1) %of.lds)
  %stack.out = call ptr @column(ptr addrspace(1) %of.stack)
  %flat.out = call ptr @column(ptr addrspace(1) %of.flat)
  %own = alloca [8 x [8 x double]], addrspace(5)
  %stack = addrspacecast ptr addrspace(5) %own to ptr
  %shared.at = getelementptr double, ptr addrspace(3) @shared, i32 %id
  %lds = addrspacecast ptr addrspace(3) %shared.at to ptr
  %odd = trunc i32 %id to i1
  %flat = select i1 %odd, ptr %lds, ptr %flat.out
  call void @update_copy(ptr %lds.out, ptr %lds, ptr %global, double %operand)
  call void @update_copy(ptr %stack.out, ptr %stack, ptr %global, double %operand)
  call void @update_copy(ptr %flat.out, ptr %flat, ptr %global, double %operand)
  call void @update(ptr %global, double %operand)
  ret void
}
