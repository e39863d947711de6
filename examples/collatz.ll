; Replaces each number by the Collatz steps that take it to 1. The lanes of a wave leave the loop at different times.
;
; RUN: wavelift run %s --mcpu gfx900 --grid 8 --arg u32[]=1,2,3,6,7,9,27,97 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1100 --grid 8 --arg u32[]=1,2,3,6,7,9,27,97 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx803 --grid 8 --arg u32[]=1,2,3,6,7,9,27,97 --print 0 | FileCheck %s
; CHECK: arg0[0] = 0 1 7 8 16 19 111 118

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @collatz(ptr addrspace(1) %numbers) {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %numbers, i32 %item
  %start = load i32, ptr addrspace(1) %at
  br label %test

test:
  %n = phi i32 [ %start, %entry ], [ %next, %step ]
  %steps = phi i32 [ 0, %entry ], [ %more, %step ]
  %arrived = icmp ule i32 %n, 1
  br i1 %arrived, label %done, label %step

step:
  %odd = trunc i32 %n to i1
  %triple = mul i32 %n, 3
  %up = add i32 %triple, 1
  %down = lshr i32 %n, 1
  %next = select i1 %odd, i32 %up, i32 %down
  %more = add i32 %steps, 1
  br label %test

done:
  store i32 %steps, ptr addrspace(1) %at
  ret void
}
