; A frame can be aligned beyond the stack, and be larger than an offset reaches.
; RUN: wavelift run %s --mcpu gfx600 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1030 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s

; CHECK: arg0[0] = 1 2 3 4 5 6 7 8
define internal i32 @leaf(ptr addrspace(5) %at) noinline {
  %value = load i32, ptr addrspace(5) %at
  ret i32 %value
}

define internal i32 @large(i32 %x) noinline {
  %array = alloca [2000 x i32], align 256, addrspace(5)
  %last = getelementptr i32, ptr addrspace(5) %array, i32 1999
  store i32 1, ptr addrspace(5) %last
  %one = call i32 @leaf(ptr addrspace(5) %last)
  %sum = add i32 %one, %x
  %misalignment = call i32 @low_bits(ptr addrspace(5) %array)
  %result = add i32 %sum, %misalignment
  ret i32 %result
}

define internal i32 @low_bits(ptr addrspace(5) %at) noinline {
  %address = ptrtoint ptr addrspace(5) %at to i32
  %bits = and i32 %address, 255
  ret i32 %bits
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = alloca i32, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %own
  %result = call i32 @large(i32 %lane)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}
