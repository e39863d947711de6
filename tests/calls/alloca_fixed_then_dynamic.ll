; Each `alloca` has a fixed size in its first inlined copy, and a run-time size in its second. The second copies take
; the same bytes of the stack in turn, so the store of 400 must not make that of 30 seem dead.
;
; RUN: wavelift run %s --verify --mcpu gfx900 --grid 1 --arg u32[1] --arg u32=1 --arg u32=0 --print 0 | FileCheck %s
; RUN: wavelift run %s --verify --mcpu gfx1100 --grid 1 --arg u32[1] --arg u32=1 --arg u32=0 --print 0 | FileCheck %s
; CHECK: arg0[0] = 430{{$}}

define internal i32 @first(i32 %count, i32 %index, i32 %value) alwaysinline {
  %words = alloca i32, i32 %count, addrspace(5)
  store i32 %value, ptr addrspace(5) %words
  %at = getelementptr i32, ptr addrspace(5) %words, i32 %index
  %result = load i32, ptr addrspace(5) %at
  ret i32 %result
}

define internal i32 @second(i32 %count, i32 %index, i32 %value) alwaysinline {
  %words = alloca i32, i32 %count, addrspace(5)
  store i32 %value, ptr addrspace(5) %words
  %at = getelementptr i32, ptr addrspace(5) %words, i32 %index
  %result = load i32, ptr addrspace(5) %at
  ret i32 %result
}

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %count, i32 %index) {
  call i32 @first(i32 1, i32 0, i32 1)
  call i32 @second(i32 1, i32 0, i32 2)
  %a = call i32 @first(i32 %count, i32 %index, i32 30)
  %b = call i32 @second(i32 %count, i32 %index, i32 400)
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
