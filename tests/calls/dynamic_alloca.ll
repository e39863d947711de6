; Odd lanes take a large array, and even lanes then make a call. Its frame must clear that array too, as the callee
; saves a VGPR of every lane. A loop gives back what each round takes.
; RUN: wavelift run %s --mcpu gfx600 --verify --dynamic-stack 40000 --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx803 --verify --dynamic-stack 40000 --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --dynamic-stack 40000 --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1100 --verify --dynamic-stack 40000 --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 --verify --dynamic-stack 40000 --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s

; CHECK: arg0[0] = 3 9 5 9 7 9 9 9
define internal i32 @leaf(i32 %x) noinline {
  %result = add i32 %x, 1
  ret i32 %result
}

define internal i32 @outer(i32 %x) noinline {
  %first = call i32 @leaf(i32 %x)
  %result = add i32 %first, 2
  ret i32 %result
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %is_odd = trunc i32 %lane to i1
  br label %loop
loop:
  %round = phi i32 [0, %entry], [%next, %loop]
  %saved = call ptr addrspace(5) @llvm.stacksave.p5()
  %page = alloca [1024 x i32], addrspace(5)
  store volatile i32 %round, ptr addrspace(5) %page
  call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, 100
  br i1 %again, label %loop, label %choose
choose:
  br i1 %is_odd, label %take, label %taken
take:
  %count = mul i32 %lane, 1100
  %array = alloca i32, i32 %count, addrspace(5)
  %bytes = shl i32 %count, 2
  call void @llvm.memset.p5.i32(ptr addrspace(5) align 4 %array, i8 0, i32 %bytes, i1 false)
  %middle = getelementptr i32, ptr addrspace(5) %array, i32 1024
  store i32 9, ptr addrspace(5) %middle
  br label %taken
taken:
  %kept = phi ptr addrspace(5) [%middle, %take], [null, %choose]
  br i1 %is_odd, label %called, label %call
call:
  %returned = call i32 @outer(i32 %lane)
  br label %called
called:
  %even = phi i32 [%returned, %call], [0, %taken]
  br i1 %is_odd, label %read, label %exit
read:
  %odd = load i32, ptr addrspace(5) %kept
  br label %exit
exit:
  %result = phi i32 [%odd, %read], [%even, %called]
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}
