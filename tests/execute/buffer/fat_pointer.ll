; A pointer in address space 7 is a resource with an offset.

target triple = "amdgcn-amd-amdhsa"

; The walk goes on past the resource, where it reads zeros.
; RUN: wavelift run %s --verify --mcpu gfx600 --kernel walk --grid 2 --arg u32[8]=iota --arg u32[2] --print 1 | FileCheck %s --check-prefix=WALK
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel walk --grid 2 --arg u32[8]=iota --arg u32[2] --print 1 | FileCheck %s --check-prefix=WALK
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel walk --grid 2 --arg u32[8]=iota --arg u32[2] --print 1 | FileCheck %s --check-prefix=WALK
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel walk --grid 2 --arg u32[8]=iota --arg u32[2] --print 1 | FileCheck %s --check-prefix=WALK
; WALK: arg1[0] = 6 9
define amdgpu_kernel void @walk(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 24, i32 159744)
  %start = addrspacecast ptr addrspace(8) %resource to ptr addrspace(7)
  %first = getelementptr i32, ptr addrspace(7) %start, i32 %lane
  %end = getelementptr i32, ptr addrspace(7) %first, i64 8
  br label %loop
loop:
  %at = phi ptr addrspace(7) [ %first, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %value = load i32, ptr addrspace(7) %at
  %more = add i32 %sum, %value
  %next = getelementptr <2 x i32>, ptr addrspace(7) %at, i32 1
  %again = icmp ne ptr addrspace(7) %next, %end
  br i1 %again, label %loop, label %done
done:
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %more, ptr addrspace(1) %own
  ret void
}

; An access at an odd address, a fill and a copy.
; RUN: wavelift run %s --verify --mcpu gfx600 --kernel bytes --grid 1 --arg u8[16]=iota --print 0 | FileCheck %s --check-prefix=BYTES
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel bytes --grid 1 --arg u8[16]=iota --print 0 | FileCheck %s --check-prefix=BYTES
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel bytes --grid 1 --arg u8[16]=iota --print 0 | FileCheck %s --check-prefix=BYTES
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel bytes --grid 1 --arg u8[16]=iota --print 0 | FileCheck %s --check-prefix=BYTES
; BYTES: arg0[0] = 0 1 2 3 4 1 2 3
; BYTES: arg0[8] = 4 9 99 99 0 1 2 15
define amdgpu_kernel void @bytes(ptr addrspace(1) %out) {
  %start = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %out, i16 0, i64 15, i32 159744)
  %from = getelementptr i8, ptr addrspace(7) %start, i32 1
  %to = getelementptr i8, ptr addrspace(7) %from, i32 4
  %value = load i32, ptr addrspace(7) %from, align 1
  store i32 %value, ptr addrspace(7) %to, align 1
  %filled = getelementptr i8, ptr addrspace(7) %start, i32 10
  call void @llvm.memset.p7.i32(ptr addrspace(7) %filled, i8 99, i32 2, i1 false)
  %copied = getelementptr i8, ptr addrspace(7) %start, i32 12
  call void @llvm.memcpy.p7.p7.i32(ptr addrspace(7) %copied, ptr addrspace(7) %start, i32 3, i1 false)
  ret void
}

; The second and third updates have no instruction, and take a loop.
; RUN: wavelift run %s --verify --mcpu gfx600 --kernel atomics --grid 4 --arg u32[]=1,0x3f800000,0x01010101 --print 0 | FileCheck %s --check-prefix=ATOMICS
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel atomics --grid 4 --arg u32[]=1,0x3f800000,0x01010101 --print 0 | FileCheck %s --check-prefix=ATOMICS
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel atomics --grid 4 --arg u32[]=1,0x3f800000,0x01010101 --print 0 | FileCheck %s --check-prefix=ATOMICS
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel atomics --grid 4 --arg u32[]=1,0x3f800000,0x01010101 --print 0 | FileCheck %s --check-prefix=ATOMICS
; ATOMICS: arg0[0] = 7 1077936128 16844033
define amdgpu_kernel void @atomics(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %start = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %out, i16 0, i64 12, i32 159744)
  atomicrmw add ptr addrspace(7) %start, i32 %lane monotonic
  %float = getelementptr i32, ptr addrspace(7) %start, i32 1
  atomicrmw fsub ptr addrspace(7) %float, float -0.5 seq_cst
  %byte = getelementptr i8, ptr addrspace(7) %start, i32 9
  atomicrmw add ptr addrspace(7) %byte, i8 1 monotonic
  ret void
}

; Which way a move must run depends on the addresses, and not on the offsets. The first goes up, between two
; resources, to a lower offset. The second goes down, to a global pointer.
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel overlapping --grid 1 --arg u8[16]=iota --arg u32=4 --print 0 | FileCheck %s --check-prefix=OVERLAPPING
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel overlapping --grid 1 --arg u8[16]=iota --arg u32=4 --print 0 | FileCheck %s --check-prefix=OVERLAPPING
; OVERLAPPING: arg0[0] = 0 1 2 1 2 3 4 7
; OVERLAPPING: arg0[8] = 10 11 12 13 12 13 14 15
define amdgpu_kernel void @overlapping(ptr addrspace(1) %out, i32 %length) {
  %third = getelementptr i8, ptr addrspace(1) %out, i32 3
  %whole = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %out, i16 0, i64 16, i32 159744)
  %later = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %third, i16 0, i64 13, i32 159744)
  %first = getelementptr i8, ptr addrspace(7) %whole, i32 1
  call void @llvm.memmove.p7.p7.i32(ptr addrspace(7) %later, ptr addrspace(7) %first, i32 %length, i1 false)
  %eighth = getelementptr i8, ptr addrspace(1) %out, i32 8
  %tenth = getelementptr i8, ptr addrspace(7) %whole, i32 10
  call void @llvm.memmove.p1.p7.i32(ptr addrspace(1) %eighth, ptr addrspace(7) %tenth, i32 %length, i1 false)
  ret void
}
