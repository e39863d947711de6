; A flag that leaves a divergent loop picks an element of a private array. It is true in each lane's last round.
;
; RUN: wavelift run %s --verify --mcpu gfx803 --grid 4 --arg u32[8] --print 0 | FileCheck %s
; RUN: wavelift run %s --verify --mcpu gfx900 --grid 4 --arg u32[8] --print 0 | FileCheck %s
; RUN: wavelift run %s --verify --mcpu gfx1201 --mattr=+wavefrontsize64 --grid 4 --arg u32[8] --print 0 | FileCheck %s

; CHECK: arg0[0] = 10 99 10 99 10 99 10 99
define amdgpu_kernel void @index_from_loop(ptr addrspace(1) %out) {
entry:
  %a = alloca [16 x i32], addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) %a, i8 0, i32 64, i1 false)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a1 = getelementptr i32, ptr addrspace(5) %a, i32 1
  store i32 10, ptr addrspace(5) %a
  store i32 20, ptr addrspace(5) %a1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = phi i1 [ true, %entry ], [ %more, %loop ]
  %next = add i32 %i, 1
  %flag = icmp eq i32 %i, %lane
  %more = icmp ult i32 %i, %lane
  br i1 %more, label %loop, label %done
done:
  %index = zext i1 %flag to i32
  %e = getelementptr i32, ptr addrspace(5) %a, i32 %index
  store i32 99, ptr addrspace(5) %e
  %v = load <2 x i32>, ptr addrspace(5) %a, align 4
  %p = getelementptr <2 x i32>, ptr addrspace(1) %out, i32 %lane
  store <2 x i32> %v, ptr addrspace(1) %p
  ret void
}
