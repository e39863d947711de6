; A case leads to an `unreachable` block at which the arms of another choice meet.
; RUN: wavelift run %s --mcpu gfx900 --verify --arg u32[1] --arg u32=0 --arg u8=0 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1100 --mattr=+wavefrontsize64 --verify --arg u32[1] --arg u32=0 --arg u8=0 --print 0 | FileCheck %s
; CHECK: arg0[0] = 7{{$}}
define amdgpu_kernel void @dead_ends(ptr addrspace(1) %out, i32 %key, i1 %flag) {
entry:
  switch i32 %key, label %write [ i32 1, label %never  i32 2, label %fork ]
fork:
  br i1 %flag, label %left, label %right
left:
  br label %never
right:
  br label %never
never:
  unreachable
write:
  store i32 7, ptr addrspace(1) %out
  ret void
}
