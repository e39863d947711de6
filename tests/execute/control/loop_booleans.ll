; Booleans that go round and out of a divergent loop of one block. A lane that has left must keep its bit of the mask.
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 8 --arg u32[24] --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 8 --arg u32[24] --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1100 --mattr=+wavefrontsize64 --verify --grid 8 --arg u32[24] --print 0 | FileCheck %s
; CHECK: arg0[0] = 0 1 0 1 0 1 0 1{{$}}
; CHECK: arg0[8] = 0 0 0 0 1 1 0 1{{$}}
; CHECK: arg0[16] = 0 0 0 1 0 0 1 0{{$}}
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %carried = phi i1 [ false, %entry ], [ %flipped, %loop ]
  %uniform = trunc i32 %i to i1
  %product = mul i32 %i, %id
  %large = icmp ugt i32 %product, 8
  %flipped = xor i1 %carried, %large
  %next = add i32 %i, 1
  %stays = icmp ult i32 %i, %id
  br i1 %stays, label %loop, label %after
after:
  %a = zext i1 %uniform to i32
  %b = zext i1 %carried to i32
  %c = zext i1 %flipped to i32
  %row0 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 0, i32 %id
  store i32 %a, ptr addrspace(1) %row0
  %row1 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 1, i32 %id
  store i32 %b, ptr addrspace(1) %row1
  %row2 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 2, i32 %id
  store i32 %c, ptr addrspace(1) %row2
  ret void
}
