; A store of four dwords ends a block, and the next block overwrites its data at once. That needs a wait state, which
; the emulator checks along the path taken: out of a branch, and round a back edge.
; RUN: wavelift run %s --mcpu gfx600 --verify --kernel branch --grid 2 --arg u32[8]=iota --arg u32[8] --print 0 \
; RUN:   --print 1 | FileCheck %s --check-prefix=BRANCH
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel branch --grid 2 --arg u32[8]=iota --arg u32[8] --print 0 \
; RUN:   --print 1 | FileCheck %s --check-prefix=BRANCH
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel branch --grid 2 --arg u32[8]=iota --arg u32[8] --print 0 \
; RUN:   --print 1 | FileCheck %s --check-prefix=BRANCH
; RUN: wavelift run %s --mcpu gfx1150 --verify --kernel branch --grid 2 --arg u32[8]=iota --arg u32[8] --print 0 \
; RUN:   --print 1 | FileCheck %s --check-prefix=BRANCH
; BRANCH: arg0[0] = 0 1 2 3 5 6 7 8{{$}}
; BRANCH: arg1[0] = 3 6 9 12 15 18 21 24{{$}}
define amdgpu_kernel void @branch(ptr addrspace(1) %data, ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr <4 x i32>, ptr addrspace(1) %data, i32 %id
  %x = load <4 x i32>, ptr addrspace(1) %x.at
  %y = add <4 x i32> %x, splat (i32 1)
  %odd = trunc i32 %id to i1
  br i1 %odd, label %then, label %join
then:
  store <4 x i32> %y, ptr addrspace(1) %x.at
  br label %join
join:
  %z = mul <4 x i32> %y, splat (i32 3)
  %out.to = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %id
  store <4 x i32> %z, ptr addrspace(1) %out.to
  ret void
}

; RUN: wavelift run %s --mcpu gfx600 --verify --kernel loop --grid 2 --arg u32[8]=iota --arg u32=3 --print 0 \
; RUN:   | FileCheck %s --check-prefix=LOOP
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel loop --grid 2 --arg u32[8]=iota --arg u32=3 --print 0 \
; RUN:   | FileCheck %s --check-prefix=LOOP
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel loop --grid 2 --arg u32[8]=iota --arg u32=3 --print 0 \
; RUN:   | FileCheck %s --check-prefix=LOOP
; RUN: wavelift run %s --mcpu gfx1150 --verify --kernel loop --grid 2 --arg u32[8]=iota --arg u32=3 --print 0 \
; RUN:   | FileCheck %s --check-prefix=LOOP
; LOOP: arg0[0] = 21 22 23 24 25 26 27 28{{$}}
define amdgpu_kernel void @loop(ptr addrspace(1) %data, i32 %rounds) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %start.at = getelementptr <4 x i32>, ptr addrspace(1) %data, i32 %id
  %start = load <4 x i32>, ptr addrspace(1) %start.at
  br label %loop
loop:
  %x = phi <4 x i32> [ %start, %entry ], [ %y, %loop ]
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %y = add <4 x i32> %x, splat (i32 7)
  %next = add i32 %i, 1
  %stays = icmp ult i32 %i, %rounds
  store volatile <4 x i32> %y, ptr addrspace(1) %start.at
  br i1 %stays, label %loop, label %done
done:
  ret void
}
