; A resource or a scalar offset that differs between lanes takes a loop over its values.

target triple = "amdgcn-amd-amdhsa"

; RUN: wavelift run %s --verify --mcpu gfx600 --kernel chosen --grid 4 --arg u32[]=1,2,3,4 --arg u32[]=10,20,30,40 --arg u32[4] --print 2 | FileCheck %s --check-prefix=CHOSEN
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel chosen --grid 4 --arg u32[]=1,2,3,4 --arg u32[]=10,20,30,40 --arg u32[4] --print 2 | FileCheck %s --check-prefix=CHOSEN
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel chosen --grid 4 --arg u32[]=1,2,3,4 --arg u32[]=10,20,30,40 --arg u32[4] --print 2 | FileCheck %s --check-prefix=CHOSEN
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel chosen --grid 4 --arg u32[]=1,2,3,4 --arg u32[]=10,20,30,40 --arg u32[4] --print 2 | FileCheck %s --check-prefix=CHOSEN
; CHOSEN: arg2[0] = 1 20 3 40
define amdgpu_kernel void @chosen(ptr addrspace(1) %even, ptr addrspace(1) %odd, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %is.odd = trunc i32 %lane to i1
  %base = select i1 %is.odd, ptr addrspace(1) %odd, ptr addrspace(1) %even
  %from = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %base, i16 0, i64 16, i32 159744)
  %offset = shl i32 %lane, 2
  %value = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %from, i32 %offset, i32 0, i32 0)
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %value, ptr addrspace(1) %own
  ret void
}

; Each lane must add exactly once.
; RUN: wavelift run %s --verify --mcpu gfx600 --kernel scalar_offset --grid 6 --arg u32[2] --print 0 | FileCheck %s --check-prefix=SCALAR-OFFSET
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel scalar_offset --grid 6 --arg u32[2] --print 0 | FileCheck %s --check-prefix=SCALAR-OFFSET
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel scalar_offset --grid 6 --arg u32[2] --print 0 | FileCheck %s --check-prefix=SCALAR-OFFSET
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel scalar_offset --grid 6 --arg u32[2] --print 0 | FileCheck %s --check-prefix=SCALAR-OFFSET
; SCALAR-OFFSET: arg0[0] = 6 9
define amdgpu_kernel void @scalar_offset(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 0, i64 8, i32 159744)
  %odd = and i32 %lane, 1
  %offset = shl i32 %odd, 2
  call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 %lane, ptr addrspace(8) %buffer, i32 0, i32 %offset, i32 0)
  ret void
}

; The resource is the same for all lanes within the loop, but they leave it in different rounds.
; RUN: wavelift run %s --verify --mcpu gfx600 --kernel from_loop --grid 3 --arg u32[]=7,8,9 --arg u32[3] --print 1 | FileCheck %s --check-prefix=FROM-LOOP
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel from_loop --grid 3 --arg u32[]=7,8,9 --arg u32[3] --print 1 | FileCheck %s --check-prefix=FROM-LOOP
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel from_loop --grid 3 --arg u32[]=7,8,9 --arg u32[3] --print 1 | FileCheck %s --check-prefix=FROM-LOOP
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel from_loop --grid 3 --arg u32[]=7,8,9 --arg u32[3] --print 1 | FileCheck %s --check-prefix=FROM-LOOP
; FROM-LOOP: arg1[0] = 7 8 9
define amdgpu_kernel void @from_loop(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %base = getelementptr i32, ptr addrspace(1) %in, i32 %round
  %from = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %base, i16 0, i64 4, i32 159744)
  %next = add i32 %round, 1
  %again = icmp ult i32 %round, %lane
  br i1 %again, label %loop, label %done
done:
  %value = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %from, i32 0, i32 0, i32 0)
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %value, ptr addrspace(1) %own
  ret void
}
