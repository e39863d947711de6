; Lanes that part ways: in a loop, in recursion, and at a call through a pointer.
;
; RUN: wavelift compile %s --mcpu gfx1100 | FileCheck %s
; CHECK: s_swappc_b64

target triple = "amdgcn-amd-amdhsa"

define internal ptr addrspace(1) @record(ptr addrspace(1) %buffer) alwaysinline {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %group, 128
  %index = add i32 %first, %item
  %record = getelementptr [16 x i32], ptr addrspace(1) %buffer, i32 %index
  ret ptr addrspace(1) %record
}

define internal i32 @collatz(i32 %start) noinline {
entry:
  %odd.start = or i32 %start, 1
  br label %step

step:
  %n = phi i32 [ %odd.start, %entry ], [ %half, %even ], [ %more, %odd ]
  %steps = phi i32 [ 0, %entry ], [ %next, %even ], [ %next, %odd ]
  %next = add i32 %steps, 1
  %is.odd = trunc i32 %n to i1
  br i1 %is.odd, label %odd, label %even

even:
  %half = lshr i32 %n, 1
  br label %step

odd:
  %triple = mul i32 %n, 3
  %more = add i32 %triple, 1
  %is.done = icmp eq i32 %n, 1
  br i1 %is.done, label %done, label %step

done:
  ret i32 %steps
}

define internal i32 @fibonacci(i32 %n) {
entry:
  %is.small = icmp ult i32 %n, 2
  br i1 %is.small, label %done, label %recurse

recurse:
  %n.1 = sub i32 %n, 1
  %n.2 = sub i32 %n, 2
  %a = call i32 @fibonacci(i32 %n.1)
  %b = call i32 @fibonacci(i32 %n.2)
  %sum = add i32 %a, %b
  br label %done

done:
  %result = phi i32 [ %n, %entry ], [ %sum, %recurse ]
  ret i32 %result
}

define amdgpu_kernel void @calls(ptr addrspace(1) %buffer) {
  %record = call ptr addrspace(1) @record(ptr addrspace(1) %buffer)
  %input = load i32, ptr addrspace(1) %record
  %n = urem i32 %input, 11
  %is.negative = icmp slt i32 %input, 0
  %callee = select i1 %is.negative, ptr @collatz, ptr @fibonacci
  %result = call i32 %callee(i32 %n)
  store i32 %result, ptr addrspace(1) %record
  ret void
}
