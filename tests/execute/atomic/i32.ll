; Every atomic update of i32: in global memory, in LDS, in the stack, and through flat pointers that differ by lane.
; Each operation has a row, and each lane a column.
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 8 --arg i32[136]=0,5,5,12,-1,-100,2147483647,3 \
; RUN:   --arg i32[]=7,5,3,-6,1,-2,1,0 --arg i32[136] --arg i32[136] --arg i32[136] --print 0 --print 2 --print 3 \
; RUN:   --print 4 > %t
; RUN: FileCheck %s -DOUT=arg0 < %t && FileCheck %s -DOUT=arg2 < %t
; RUN: FileCheck %s -DOUT=arg3 < %t && FileCheck %s -DOUT=arg4 < %t
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 8 --arg i32[136]=0,5,5,12,-1,-100,2147483647,3 \
; RUN:   --arg i32[]=7,5,3,-6,1,-2,1,0 --arg i32[136] --arg i32[136] --arg i32[136] --print 0 --print 2 --print 3 \
; RUN:   --print 4 > %t
; RUN: FileCheck %s -DOUT=arg0 < %t && FileCheck %s -DOUT=arg2 < %t
; RUN: FileCheck %s -DOUT=arg3 < %t && FileCheck %s -DOUT=arg4 < %t

@shared = internal addrspace(3) global [17 x [8 x i32]] poison

define internal void @update(ptr %column, i32 %operand) {
  ; CHECK: [[OUT]][0] = 7 5 3 -6 1 -2 1 0{{$}}
  %at0 = getelementptr [8 x i32], ptr %column, i32 0
  %old0 = atomicrmw xchg ptr %at0, i32 %operand monotonic
  %sum0 = add i32 %old0, 0

  ; CHECK: [[OUT]][8] = 7 10 8 6 0 -102 -2147483648 3{{$}}
  %at1 = getelementptr [8 x i32], ptr %column, i32 1
  %old1 = atomicrmw add ptr %at1, i32 %operand monotonic
  %sum1 = add i32 %old1, %sum0

  ; CHECK: [[OUT]][16] = -7 0 2 18 -2 -98 2147483646 3{{$}}
  %at2 = getelementptr [8 x i32], ptr %column, i32 2
  %old2 = atomicrmw sub ptr %at2, i32 %operand monotonic
  %sum2 = add i32 %old2, %sum1

  ; CHECK: [[OUT]][24] = 0 5 1 8 1 -100 1 0{{$}}
  %at3 = getelementptr [8 x i32], ptr %column, i32 3
  %old3 = atomicrmw and ptr %at3, i32 %operand monotonic
  %sum3 = add i32 %old3, %sum2

  ; CHECK: [[OUT]][32] = -1 -6 -2 -9 -2 99 -2 -1{{$}}
  %at4 = getelementptr [8 x i32], ptr %column, i32 4
  %old4 = atomicrmw nand ptr %at4, i32 %operand monotonic
  %sum4 = add i32 %old4, %sum3

  ; CHECK: [[OUT]][40] = 7 5 7 -2 -1 -2 2147483647 3{{$}}
  %at5 = getelementptr [8 x i32], ptr %column, i32 5
  %old5 = atomicrmw or ptr %at5, i32 %operand monotonic
  %sum5 = add i32 %old5, %sum4

  ; CHECK: [[OUT]][48] = 7 0 6 -10 -2 98 2147483646 3{{$}}
  %at6 = getelementptr [8 x i32], ptr %column, i32 6
  %old6 = atomicrmw xor ptr %at6, i32 %operand monotonic
  %sum6 = add i32 %old6, %sum5

  ; CHECK: [[OUT]][56] = 7 5 5 12 1 -2 2147483647 3{{$}}
  %at7 = getelementptr [8 x i32], ptr %column, i32 7
  %old7 = atomicrmw max ptr %at7, i32 %operand monotonic
  %sum7 = add i32 %old7, %sum6

  ; CHECK: [[OUT]][64] = 0 5 3 -6 -1 -100 1 0{{$}}
  %at8 = getelementptr [8 x i32], ptr %column, i32 8
  %old8 = atomicrmw min ptr %at8, i32 %operand monotonic
  %sum8 = add i32 %old8, %sum7

  ; CHECK: [[OUT]][72] = 7 5 5 -6 -1 -2 2147483647 3{{$}}
  %at9 = getelementptr [8 x i32], ptr %column, i32 9
  %old9 = atomicrmw umax ptr %at9, i32 %operand monotonic
  %sum9 = add i32 %old9, %sum8

  ; CHECK: [[OUT]][80] = 0 5 3 12 1 -100 1 0{{$}}
  %at10 = getelementptr [8 x i32], ptr %column, i32 10
  %old10 = atomicrmw umin ptr %at10, i32 %operand monotonic
  %sum10 = add i32 %old10, %sum9

  ; CHECK: [[OUT]][88] = 1 0 0 13 0 -99 0 0{{$}}
  %at11 = getelementptr [8 x i32], ptr %column, i32 11
  %old11 = atomicrmw uinc_wrap ptr %at11, i32 %operand monotonic
  %sum11 = add i32 %old11, %sum10

  ; CHECK: [[OUT]][96] = 7 4 3 11 1 -101 1 0{{$}}
  %at12 = getelementptr [8 x i32], ptr %column, i32 12
  %old12 = atomicrmw udec_wrap ptr %at12, i32 %operand monotonic
  %sum12 = add i32 %old12, %sum11

  ; CHECK: [[OUT]][104] = 0 0 2 12 -2 -100 2147483646 3{{$}}
  %at13 = getelementptr [8 x i32], ptr %column, i32 13
  %old13 = atomicrmw usub_cond ptr %at13, i32 %operand monotonic
  %sum13 = add i32 %old13, %sum12

  ; CHECK: [[OUT]][112] = 0 0 2 0 -2 0 2147483646 3{{$}}
  %at14 = getelementptr [8 x i32], ptr %column, i32 14
  %old14 = atomicrmw usub_sat ptr %at14, i32 %operand monotonic
  %sum14 = add i32 %old14, %sum13

  ; CHECK: [[OUT]][120] = 0 42 5 12 -1 -100 2147483647 3{{$}}
  %at15 = getelementptr [8 x i32], ptr %column, i32 15
  %pair = cmpxchg ptr %at15, i32 %operand, i32 42 monotonic monotonic
  %old15 = extractvalue { i32, i1 } %pair, 0
  %sum15 = add i32 %old15, %sum14

  ; The sum of the old values.
  ; CHECK: [[OUT]][128] = 0 80 80 192 -16 -1600 -16 48{{$}}
  %last = getelementptr [8 x i32], ptr %column, i32 16
  store i32 %sum15, ptr %last
  ret void
}

define internal void @copy(ptr %to, ptr %from) {
entry:
  br label %loop
loop:
  %row = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from.at = getelementptr [8 x i32], ptr %from, i32 %row
  %to.at = getelementptr [8 x i32], ptr %to, i32 %row
  %value = load i32, ptr %from.at
  store i32 %value, ptr %to.at
  %next = add i32 %row, 1
  %stays = icmp ult i32 %next, 17
  br i1 %stays, label %loop, label %done
done:
  ret void
}

define internal void @update_copy(ptr %out, ptr %place, ptr %in, i32 %operand) {
  call void @copy(ptr %place, ptr %in)
  call void @update(ptr %place, i32 %operand)
  call void @copy(ptr %out, ptr %place)
  ret void
}

define internal ptr @column(ptr addrspace(1) %table) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %table, i32 %id
  %flat = addrspacecast ptr addrspace(1) %at to ptr
  ret ptr %flat
}

define amdgpu_kernel void @k(ptr addrspace(1) %cells, ptr addrspace(1) %operands, ptr addrspace(1) %of.lds,
                             ptr addrspace(1) %of.stack, ptr addrspace(1) %of.flat) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %operand.at = getelementptr i32, ptr addrspace(1) %operands, i32 %id
  %operand = load i32, ptr addrspace(1) %operand.at
  %global = call ptr @column(ptr addrspace(1) %cells)
  %lds.out = call ptr @column(ptr addrspace(1) %of.lds)
  %stack.out = call ptr @column(ptr addrspace(1) %of.stack)
  %flat.out = call ptr @column(ptr addrspace(1) %of.flat)
  %own = alloca [17 x [8 x i32]], addrspace(5)
  %stack = addrspacecast ptr addrspace(5) %own to ptr
  %shared.at = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  %lds = addrspacecast ptr addrspace(3) %shared.at to ptr
  %odd = trunc i32 %id to i1
  %flat = select i1 %odd, ptr %lds, ptr %flat.out
  call void @update_copy(ptr %lds.out, ptr %lds, ptr %global, i32 %operand)
  call void @update_copy(ptr %stack.out, ptr %stack, ptr %global, i32 %operand)
  call void @update_copy(ptr %flat.out, ptr %flat, ptr %global, i32 %operand)
  call void @update(ptr %global, i32 %operand)
  ret void
}
