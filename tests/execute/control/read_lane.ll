; The first active lane is read under the mask of the place where the call stands, and a loop's value as each lane left it.
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 6 --arg 'u32[6]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 6 --arg 'u32[6]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1030 --verify --grid 6 --arg 'u32[6]' --print 0 | FileCheck %s

; Lane n leaves with a count of n + 1. Lane 4 has 5, and lane 2 is the first to take the branch.
; CHECK: = 51 51 351 351 351 351{{$}}
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %count, %loop ]
  %count = add i32 %index, 1
  %again = icmp ult i32 %index, %id
  br i1 %again, label %loop, label %after
after:
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %count)
  %fifth = call i32 @llvm.amdgcn.readlane(i32 %count, i32 4)
  %tens = mul i32 %fifth, 10
  %both = add i32 %tens, %first
  %is_late = icmp uge i32 %id, 2
  br i1 %is_late, label %late, label %end
late:
  %third = call i32 @llvm.amdgcn.readfirstlane(i32 %count)
  %hundreds = mul i32 %third, 100
  %all = add i32 %hundreds, %both
  br label %end
end:
  %result = phi i32 [ %both, %after ], [ %all, %late ]
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %at
  ret void
}
