; An address whose register part would be negative if its constant went into the instruction.

@shared = internal addrspace(3) global [32 x i32] poison

; a[31 - id], in the stack, in LDS and in global memory.
; RUN: wavelift run %s --mcpu gfx600 --verify --kernel reversed --grid 8 --arg u32[24] --arg u32[32]=iota --print 0 \
; RUN:   | FileCheck %s --check-prefix=REVERSED
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel reversed --grid 8 --arg u32[24] --arg u32[32]=iota --print 0 \
; RUN:   | FileCheck %s --check-prefix=REVERSED
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel reversed --grid 8 --arg u32[24] --arg u32[32]=iota --print 0 \
; RUN:   | FileCheck %s --check-prefix=REVERSED
; RUN: wavelift run %s --mcpu gfx1100 --verify --kernel reversed --grid 8 --arg u32[24] --arg u32[32]=iota --print 0 \
; RUN:   | FileCheck %s --check-prefix=REVERSED
; REVERSED: arg0[0] = 31 30 29 28 27 26 25 24{{$}}
; REVERSED: arg0[8] = 31 30 29 28 27 26 25 24{{$}}
; REVERSED: arg0[16] = 31 30 29 28 27 26 25 24{{$}}
define amdgpu_kernel void @reversed(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = alloca [32 x i32], addrspace(5)
  %all = load <32 x i32>, ptr addrspace(1) %in
  store volatile <32 x i32> %all, ptr addrspace(5) %own, align 4
  store volatile <32 x i32> %all, ptr addrspace(3) @shared, align 4
  %back = sub i32 0, %id
  %own.at = getelementptr [32 x i32], ptr addrspace(5) %own, i32 0, i32 %back
  %own.end = getelementptr i32, ptr addrspace(5) %own.at, i32 31
  %a = load volatile i32, ptr addrspace(5) %own.end
  %index = sub i32 31, %id
  %shared.at = getelementptr i32, ptr addrspace(3) @shared, i32 %index
  %b = load volatile i32, ptr addrspace(3) %shared.at
  %in.at = getelementptr i32, ptr addrspace(1) %in, i32 %index
  %c = load i32, ptr addrspace(1) %in.at
  %row0 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 0, i32 %id
  store i32 %a, ptr addrspace(1) %row0
  %row1 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 1, i32 %id
  store i32 %b, ptr addrspace(1) %row1
  %row2 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 2, i32 %id
  store i32 %c, ptr addrspace(1) %row2
  ret void
}

; p[-1], uniform and for each lane, and a negative index that a constant makes up for.
; RUN: wavelift run %s --mcpu gfx600 --verify --kernel before --grid 8 --arg u32[24] --arg u32[2048]=iota \
; RUN:   --arg i32=1500 --arg i32=-3 --print 0 | FileCheck %s --check-prefix=BEFORE
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel before --grid 8 --arg u32[24] --arg u32[2048]=iota \
; RUN:   --arg i32=1500 --arg i32=-3 --print 0 | FileCheck %s --check-prefix=BEFORE
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel before --grid 8 --arg u32[24] --arg u32[2048]=iota \
; RUN:   --arg i32=1500 --arg i32=-3 --print 0 | FileCheck %s --check-prefix=BEFORE
; RUN: wavelift run %s --mcpu gfx1100 --verify --kernel before --grid 8 --arg u32[24] --arg u32[2048]=iota \
; RUN:   --arg i32=1500 --arg i32=-3 --print 0 | FileCheck %s --check-prefix=BEFORE
; BEFORE: arg0[0] = 1499 1499 1499 1499 1499 1499 1499 1499{{$}}
; BEFORE: arg0[8] = 400 401 402 403 404 405 406 407{{$}}
; BEFORE: arg0[16] = 2 2 2 2 2 2 2 2{{$}}
define amdgpu_kernel void @before(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %middle, i32 %negative) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(4) %in, i32 %middle
  %previous = getelementptr i32, ptr addrspace(4) %p, i32 -1
  %a = load i32, ptr addrspace(4) %previous
  %own = getelementptr i32, ptr addrspace(4) %p, i32 %id
  %far = getelementptr i32, ptr addrspace(4) %own, i32 -1100
  %b = load i32, ptr addrspace(4) %far
  %outside = getelementptr i32, ptr addrspace(4) %in, i32 %negative
  %inside = getelementptr i32, ptr addrspace(4) %outside, i32 5
  %c = load i32, ptr addrspace(4) %inside
  %row0 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 0, i32 %id
  store i32 %a, ptr addrspace(1) %row0
  %row1 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 1, i32 %id
  store i32 %b, ptr addrspace(1) %row1
  %row2 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 2, i32 %id
  store i32 %c, ptr addrspace(1) %row2
  ret void
}
