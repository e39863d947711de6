; Enough cases for a search tree, with negative keys, shared targets, a fall through and edges straight to the phi.
define internal i32 @choose(i32 %key) {
entry:
  switch i32 %key, label %other [
    i32 0, label %small
    i32 1, label %small
    i32 2, label %first
    i32 3, label %second
    i32 -1, label %done
    i32 7, label %done
    i32 1000, label %far
    i32 -2147483648, label %far
  ]
small:
  br label %done
first:
  br label %second
second:
  %base = phi i32 [ 100, %first ], [ 0, %entry ]
  %sum = add i32 %base, 21
  br label %done
far:
  ret i32 30
other:
  br label %done
done:
  %result = phi i32 [ 10, %small ], [ %sum, %second ], [ %key, %entry ], [ %key, %entry ], [ 99, %other ]
  ret i32 %result
}

; RUN: wavelift run %s --mcpu gfx803 --verify --kernel divergent --grid 16 \
; RUN:   --arg i32[]=0,1,2,3,-1,7,1000,-2147483648,4,6,8,999,1001,-2,2147483647,-2147483647 --print 0 \
; RUN:   | FileCheck %s --check-prefix=DIVERGENT
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel divergent --grid 16 \
; RUN:   --arg i32[]=0,1,2,3,-1,7,1000,-2147483648,4,6,8,999,1001,-2,2147483647,-2147483647 --print 0 \
; RUN:   | FileCheck %s --check-prefix=DIVERGENT
; RUN: wavelift run %s --mcpu gfx1201 --mattr=+wavefrontsize64 --verify --kernel divergent --grid 16 \
; RUN:   --arg i32[]=0,1,2,3,-1,7,1000,-2147483648,4,6,8,999,1001,-2,2147483647,-2147483647 --print 0 \
; RUN:   | FileCheck %s --check-prefix=DIVERGENT
; DIVERGENT: arg0[0] = 10 10 121 21 -1 7 30 30{{$}}
; DIVERGENT: arg0[8] = 99 99 99 99 99 99 99 99{{$}}
define amdgpu_kernel void @divergent(ptr addrspace(1) %keys) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %key.at = getelementptr i32, ptr addrspace(1) %keys, i32 %id
  %key = load i32, ptr addrspace(1) %key.at
  %result = call i32 @choose(i32 %key)
  store i32 %result, ptr addrspace(1) %key.at
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --verify --kernel uniform --grid 16 --block 1 --arg i32[16] \
; RUN:   --arg i32[]=0,1,2,3,-1,7,1000,-2147483648,4,6,8,999,1001,-2,2147483647,-2147483647 --print 0 \
; RUN:   | FileCheck %s --check-prefix=UNIFORM
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel uniform --grid 16 --block 1 --arg i32[16] \
; RUN:   --arg i32[]=0,1,2,3,-1,7,1000,-2147483648,4,6,8,999,1001,-2,2147483647,-2147483647 --print 0 \
; RUN:   | FileCheck %s --check-prefix=UNIFORM
; RUN: wavelift run %s --mcpu gfx1201 --mattr=+wavefrontsize64 --verify --kernel uniform --grid 16 --block 1 --arg i32[16] \
; RUN:   --arg i32[]=0,1,2,3,-1,7,1000,-2147483648,4,6,8,999,1001,-2,2147483647,-2147483647 --print 0 \
; RUN:   | FileCheck %s --check-prefix=UNIFORM
; UNIFORM: arg0[0] = 10 10 121 21 -1 7 30 30{{$}}
; UNIFORM: arg0[8] = 99 99 99 99 99 99 99 99{{$}}
define amdgpu_kernel void @uniform(ptr addrspace(1) %out, ptr addrspace(4) %keys) {
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  %at = getelementptr i32, ptr addrspace(4) %keys, i32 %id
  %key = load i32, ptr addrspace(4) %at
  %result = call i32 @choose(i32 %key)
  %out.to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %out.to
  ret void
}

; Keys that differ only in the high word, and an 8-bit key whose sum wraps.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel widths --grid 4 --arg u64[]=5,0x100000005,0x200000038,0x37 \
; RUN:   --print 0 | FileCheck %s --check-prefix=WIDTHS
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel widths --grid 4 --arg u64[]=5,0x100000005,0x200000038,0x37 \
; RUN:   --print 0 | FileCheck %s --check-prefix=WIDTHS
; RUN: wavelift run %s --mcpu gfx1201 --mattr=+wavefrontsize64 --verify --kernel widths --grid 4 --arg u64[]=5,0x100000005,0x200000038,0x37 \
; RUN:   --print 0 | FileCheck %s --check-prefix=WIDTHS
; WIDTHS: arg0[0] = 1 2 3 4{{$}}
define amdgpu_kernel void @widths(ptr addrspace(1) %keys) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %key.at = getelementptr i64, ptr addrspace(1) %keys, i32 %id
  %key = load i64, ptr addrspace(1) %key.at
  switch i64 %key, label %narrow [ i64 5, label %done
                                   i64 4294967301, label %high ]
high:
  br label %done
narrow:
  %byte = trunc i64 %key to i8
  %wrapped = add i8 %byte, 200
  switch i8 %wrapped, label %never [ i8 0, label %done
                                     i8 -1, label %last ]
last:
  br label %done
never:
  unreachable
done:
  %result = phi i64 [ 1, %entry ], [ 2, %high ], [ 3, %narrow ], [ 4, %last ]
  store i64 %result, ptr addrspace(1) %key.at
  ret void
}
