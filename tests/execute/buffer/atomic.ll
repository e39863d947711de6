; Atomic updates through a buffer resource.

target triple = "amdgcn-amd-amdhsa"

; RUN: wavelift run %s --verify --mcpu gfx600 --kernel integers --grid 4 --arg u32[]=10,10,10,10,4294967295,0 --print 0 | FileCheck %s --check-prefix=INTEGERS
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel integers --grid 4 --arg u32[]=10,10,10,10,4294967295,0 --print 0 | FileCheck %s --check-prefix=INTEGERS
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel integers --grid 4 --arg u32[]=10,10,10,10,4294967295,0 --print 0 | FileCheck %s --check-prefix=INTEGERS
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel integers --grid 4 --arg u32[]=10,10,10,10,4294967295,0 --print 0 | FileCheck %s --check-prefix=INTEGERS
; INTEGERS: arg0[0] = 16 3 77 10 3 1
define amdgpu_kernel void @integers(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 0, i64 24, i32 159744)
  call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 %lane, ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  %three = or i32 %lane, 3
  call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.umin.i32(i32 %three, ptr addrspace(8) %buffer, i32 4, i32 0, i32 0)
  call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.cmpswap.i32(i32 77, i32 10, ptr addrspace(8) %buffer, i32 8, i32 0, i32 0)
  call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.cmpswap.i32(i32 77, i32 11, ptr addrspace(8) %buffer, i32 12, i32 0, i32 0)
  call i64 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i64(i64 1, ptr addrspace(8) %buffer, i32 16, i32 0, i32 0)
  ret void
}

; RUN: wavelift run %s --verify --mcpu gfx600 --kernel old_values --grid 2 --arg u32[]=5,6 --arg u32[2] --print 0 --print 1 | FileCheck %s --check-prefix=OLD-VALUES
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel old_values --grid 2 --arg u32[]=5,6 --arg u32[2] --print 0 --print 1 | FileCheck %s --check-prefix=OLD-VALUES
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel old_values --grid 2 --arg u32[]=5,6 --arg u32[2] --print 0 --print 1 | FileCheck %s --check-prefix=OLD-VALUES
; OLD-VALUES: arg0[0] = 0 1
; OLD-VALUES: arg1[0] = 5 6
define amdgpu_kernel void @old_values(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 4, i64 2, i32 159744)
  %old = call i32 @llvm.amdgcn.struct.ptr.buffer.atomic.swap.i32(i32 %lane, ptr addrspace(8) %buffer, i32 %lane, i32 0, i32 0, i32 0)
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %old, ptr addrspace(1) %own
  ret void
}
