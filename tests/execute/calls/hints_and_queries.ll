; Hints leave their operands as they are, and queries describe this kernel.
;
; RUN: wavelift run %s --verify --mcpu gfx803 --grid 1 --arg u32[8] --arg u32=9 --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx900 --grid 1 --arg u32[8] --arg u32=9 --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx1100 --mattr=+wavefrontsize64 --grid 1 --arg u32[8] --arg u32=9 --print 0 | FileCheck %s --full-output
; CHECK: arg0[0] = 9 9 64 40 1 50529027 9 1

target triple = "amdgcn-amd-amdhsa"

@shared = internal addrspace(3) global [10 x i32] poison

define internal void @put(ptr addrspace(1) %out, i32 %index, i32 %value) {
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 %value, ptr addrspace(1) %at
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %before = call i64 @llvm.readcyclecounter()
  %positive = icmp sgt i32 %n, 0
  call void @llvm.assume(i1 %positive)
  %expected = call i32 @llvm.expect.i32(i32 %n, i32 4)
  %odd = getelementptr i8, ptr addrspace(1) %out, i32 3
  %aligned = call ptr addrspace(1) @llvm.ptrmask.p1.i64(ptr addrspace(1) %odd, i64 -4)
  %laundered = call ptr addrspace(1) @llvm.launder.invariant.group.p1(ptr addrspace(1) %aligned)
  %stripped = call ptr addrspace(1) @llvm.strip.invariant.group.p1(ptr addrspace(1) %laundered)
  store i32 %expected, ptr addrspace(1) %stripped

  call void @llvm.amdgcn.wave.barrier()
  call void @llvm.amdgcn.sched.barrier(i32 0)
  call void @llvm.amdgcn.s.sleep(i32 1)
  call void @llvm.amdgcn.s.waitcnt(i32 0)

  %arguments = call ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
  %n.at = getelementptr i8, ptr addrspace(4) %arguments, i32 8
  %again = load i32, ptr addrspace(4) %n.at
  call void @put(ptr addrspace(1) %out, i32 1, i32 %again)
  %lanes = call i32 @llvm.amdgcn.wavefrontsize()
  call void @put(ptr addrspace(1) %out, i32 2, i32 %lanes)
  store volatile i32 %n, ptr addrspace(3) @shared
  %lds = call i32 @llvm.amdgcn.groupstaticsize()
  call void @put(ptr addrspace(1) %out, i32 3, i32 %lds)
  %known = call i1 @llvm.is.constant.i32(i32 %n)
  %unknown = select i1 %known, i32 0, i32 1
  call void @put(ptr addrspace(1) %out, i32 4, i32 %unknown)

  %filled = getelementptr i32, ptr addrspace(1) %out, i32 5
  call void @llvm.memset.inline.p1.i64(ptr addrspace(1) %filled, i8 3, i64 4, i1 false)
  %copied = getelementptr i32, ptr addrspace(1) %out, i32 6
  call void @llvm.memcpy.inline.p1.p1.i64(ptr addrspace(1) %copied, ptr addrspace(1) %out, i64 4, i1 false)

  %after = call i64 @llvm.readcyclecounter()
  %later = icmp ugt i64 %after, %before
  %ticks = zext i1 %later to i32
  call void @put(ptr addrspace(1) %out, i32 7, i32 %ticks)
  call void @llvm.amdgcn.endpgm()
  store i32 0, ptr addrspace(1) %out
  ret void
}
