; A value that is uniform within a loop differs after it, as each lane sees that of its own last iteration.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel counter --grid 8 --arg u32[24] \
; RUN:   --arg u32[]=11,22,33,44,55,66,77,88 --print 0 | FileCheck %s --check-prefix=COUNTER
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel counter --grid 8 --arg u32[24] \
; RUN:   --arg u32[]=11,22,33,44,55,66,77,88 --print 0 | FileCheck %s --check-prefix=COUNTER
; RUN: wavelift run %s --mcpu gfx1150 --verify --kernel counter --grid 8 --arg u32[24] \
; RUN:   --arg u32[]=11,22,33,44,55,66,77,88 --print 0 | FileCheck %s --check-prefix=COUNTER
; COUNTER: arg0[0] = 0 1 2 3 4 5 6 7{{$}}
; COUNTER: arg0[8] = 11 22 33 44 55 66 77 88{{$}}
; COUNTER: arg0[16] = 1 4 7 10 13 16 19 22{{$}}
define amdgpu_kernel void @counter(ptr addrspace(1) %out, ptr addrspace(4) %table) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(4) %table, i32 %i
  %next = add i32 %i, 1
  %triple = mul i32 %i, 3
  %leaves = icmp eq i32 %i, %id
  br i1 %leaves, label %after, label %loop
after:
  %loaded = load i32, ptr addrspace(4) %at
  %derived = add i32 %triple, 1
  %row0 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 0, i32 %id
  store i32 %i, ptr addrspace(1) %row0
  %row1 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 1, i32 %id
  store i32 %loaded, ptr addrspace(1) %row1
  %row2 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 2, i32 %id
  store i32 %derived, ptr addrspace(1) %row2
  ret void
}

; Lanes leave both loops at once, from the inner one.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel nested --grid 8 --arg u32[16] --print 0 \
; RUN:   | FileCheck %s --check-prefix=NESTED
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel nested --grid 8 --arg u32[16] --print 0 \
; RUN:   | FileCheck %s --check-prefix=NESTED
; RUN: wavelift run %s --mcpu gfx1150 --verify --kernel nested --grid 8 --arg u32[16] --print 0 \
; RUN:   | FileCheck %s --check-prefix=NESTED
; NESTED: arg0[0] = 0 0 1 2 2 3 4 4{{$}}
; NESTED: arg0[8] = 0 2 1 0 2 1 0 2{{$}}
define amdgpu_kernel void @nested(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %goal = shl i32 %id, 1
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %base = mul i32 %i, 3
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %stay ]
  %count = add i32 %base, %j
  %found = icmp eq i32 %count, %goal
  br i1 %found, label %after, label %stay
stay:
  %j.next = add i32 %j, 1
  %again = icmp ult i32 %j.next, 3
  br i1 %again, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  br label %outer
after:
  %row0 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 0, i32 %id
  store i32 %i, ptr addrspace(1) %row0
  %row1 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 1, i32 %id
  store i32 %j, ptr addrspace(1) %row1
  ret void
}
