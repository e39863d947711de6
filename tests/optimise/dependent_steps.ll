; Rotation repeats the steps of a header in their order, as one may use another.
; RUN: wavelift run %s --mcpu gfx900 --verify --arg 'u32[8]' --arg u32=3 --print 0 | FileCheck %s

; CHECK: arg0[0] = 5 1 10 3 15 6 0 0
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  br label %h
h:
  %i = phi i32 [0, %entry], [%i1, %b]
  %x = phi i64 [0, %entry], [%x1, %b]
  %i1 = add i32 %i, 1
  %v0 = insertelement <2 x i32> <i32 5, i32 0>, i32 %i1, i32 1
  %k = bitcast <2 x i32> %v0 to i64
  %x1 = add i64 %x, %k
  %c = icmp slt i32 %i, %n
  br i1 %c, label %b, label %e
b:
  %p = getelementptr i64, ptr addrspace(1) %out, i32 %i
  store i64 %x1, ptr addrspace(1) %p
  br label %h
e:
  ret void
}
