; Masked accesses touch only the chosen elements.

target triple = "amdgcn-amd-amdhsa"

; The last lane's mask hides what lies past the buffer.
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel contiguous --grid 2 --arg u32[]=1,2,3,4,5,6 --print 0 | FileCheck %s --check-prefix=CONTIGUOUS
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel contiguous --grid 2 --arg u32[]=1,2,3,4,5,6 --print 0 | FileCheck %s --check-prefix=CONTIGUOUS
; RUN: wavelift run %s --verify --mcpu gfx1100 --mattr=+wavefrontsize64 --kernel contiguous --grid 2 --arg u32[]=1,2,3,4,5,6 --print 0 | FileCheck %s --check-prefix=CONTIGUOUS
; CONTIGUOUS: arg0[0] = 11 12 13 14 15 16
define amdgpu_kernel void @contiguous(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %lane
  %first = icmp eq i32 %lane, 0
  %mask = select i1 %first, <4 x i1> splat (i1 true), <4 x i1> <i1 true, i1 true, i1 false, i1 false>
  %old = call <4 x i32> @llvm.masked.load.v4i32.p1(ptr addrspace(1) align 4 %own, <4 x i1> %mask, <4 x i32> zeroinitializer)
  %new = add <4 x i32> %old, splat (i32 10)
  call void @llvm.masked.store.v4i32.p1(<4 x i32> %new, ptr addrspace(1) align 4 %own, <4 x i1> %mask)
  ret void
}

; Before LLVM 22 the alignment was an argument.
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel older --grid 1 --arg u8[]=1,2,3,4 --arg u8=5 --print 0 | FileCheck %s --check-prefix=OLDER
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel older --grid 1 --arg u8[]=1,2,3,4 --arg u8=5 --print 0 | FileCheck %s --check-prefix=OLDER
; RUN: wavelift run %s --verify --mcpu gfx1100 --mattr=+wavefrontsize64 --kernel older --grid 1 --arg u8[]=1,2,3,4 --arg u8=5 --print 0 | FileCheck %s --check-prefix=OLDER
; OLDER: arg0[0] = 1 9 3 4
define amdgpu_kernel void @older(ptr addrspace(1) %out, i8 %choice) {
  %bits = trunc i8 %choice to i4
  %mask = bitcast i4 %bits to <4 x i1>
  %old = call <4 x i8> @llvm.masked.load.v4i8.p1(ptr addrspace(1) %out, i32 1, <4 x i1> %mask, <4 x i8> splat (i8 9))
  call void @llvm.masked.store.v4i8.p1(<4 x i8> %old, ptr addrspace(1) %out, i32 1, <4 x i1> <i1 true, i1 true, i1 true, i1 false>)
  ret void
}

; The third pointer is wild. Of two stores to one place, the later wins.
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel scattered --grid 1 --arg u32[]=10,20,30,40 --print 0 | FileCheck %s --check-prefix=SCATTERED
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel scattered --grid 1 --arg u32[]=10,20,30,40 --print 0 | FileCheck %s --check-prefix=SCATTERED
; RUN: wavelift run %s --verify --mcpu gfx1100 --mattr=+wavefrontsize64 --kernel scattered --grid 1 --arg u32[]=10,20,30,40 --print 0 | FileCheck %s --check-prefix=SCATTERED
; SCATTERED: arg0[0] = 7 20 30 40
define amdgpu_kernel void @scattered(ptr addrspace(1) %out) {
  %from = getelementptr i32, ptr addrspace(1) %out, <4 x i32> <i32 3, i32 1, i32 100000, i32 2>
  %got = call <4 x i32> @llvm.masked.gather.v4i32.v4p1(<4 x ptr addrspace(1)> align 4 %from, <4 x i1> <i1 true, i1 true, i1 false, i1 true>, <4 x i32> splat (i32 7))
  %to = getelementptr i32, ptr addrspace(1) %out, <4 x i32> <i32 0, i32 1, i32 0, i32 100000>
  call void @llvm.masked.scatter.v4i32.v4p1(<4 x i32> %got, <4 x ptr addrspace(1)> align 4 %to, <4 x i1> <i1 true, i1 true, i1 true, i1 false>)
  ret void
}

; The mask has elements 1 and 3.
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel packed --grid 1 --arg u32[]=10,20,30,40 --arg u32[8] --arg u8=10 --print 1 | FileCheck %s --check-prefix=PACKED
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel packed --grid 1 --arg u32[]=10,20,30,40 --arg u32[8] --arg u8=10 --print 1 | FileCheck %s --check-prefix=PACKED
; RUN: wavelift run %s --verify --mcpu gfx1100 --mattr=+wavefrontsize64 --kernel packed --grid 1 --arg u32[]=10,20,30,40 --arg u32[8] --arg u8=10 --print 1 | FileCheck %s --check-prefix=PACKED
; PACKED: arg1[0] = 7 10 7 20 2 4 0 0
define amdgpu_kernel void @packed(ptr addrspace(1) %in, ptr addrspace(1) %out, i8 %choice) {
  %bits = trunc i8 %choice to i4
  %mask = bitcast i4 %bits to <4 x i1>
  %from = addrspacecast ptr addrspace(1) %in to ptr
  %spread = call <4 x i32> @llvm.masked.expandload.v4i32(ptr align 4 %from, <4 x i1> %mask, <4 x i32> splat (i32 7))
  store <4 x i32> %spread, ptr addrspace(1) %out
  %rest = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 1
  %to = addrspacecast ptr addrspace(1) %rest to ptr
  call void @llvm.masked.compressstore.v4i32(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr align 4 %to, <4 x i1> %mask)
  ret void
}

; RUN: wavelift run %s --verify --mcpu gfx803 --kernel histogram --grid 1 --arg u32[]=1,1,1 --print 0 | FileCheck %s --check-prefix=HISTOGRAM
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel histogram --grid 1 --arg u32[]=1,1,1 --print 0 | FileCheck %s --check-prefix=HISTOGRAM
; RUN: wavelift run %s --verify --mcpu gfx1100 --mattr=+wavefrontsize64 --kernel histogram --grid 1 --arg u32[]=1,1,1 --print 0 | FileCheck %s --check-prefix=HISTOGRAM
; HISTOGRAM: arg0[0] = 11 1 6
define amdgpu_kernel void @histogram(ptr addrspace(1) %out) {
  %buckets = getelementptr i32, ptr addrspace(1) %out, <4 x i32> <i32 0, i32 2, i32 0, i32 1>
  call void @llvm.experimental.vector.histogram.add.v4p1.i32(<4 x ptr addrspace(1)> %buckets, i32 5, <4 x i1> <i1 true, i1 true, i1 true, i1 false>)
  ret void
}

; A predicated access also stops at its length.
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel predicated --grid 1 --arg u32[]=1,2,3 --arg u32=3 --arg u32[1] --print 0 --print 2 | FileCheck %s --check-prefix=PREDICATED
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel predicated --grid 1 --arg u32[]=1,2,3 --arg u32=3 --arg u32[1] --print 0 --print 2 | FileCheck %s --check-prefix=PREDICATED
; RUN: wavelift run %s --verify --mcpu gfx1100 --mattr=+wavefrontsize64 --kernel predicated --grid 1 --arg u32[]=1,2,3 --arg u32=3 --arg u32[1] --print 0 --print 2 | FileCheck %s --check-prefix=PREDICATED
; PREDICATED: arg0[0] = 2 2 6
; PREDICATED: arg2[0] = 108
define amdgpu_kernel void @predicated(ptr addrspace(1) %data, i32 %length, ptr addrspace(1) %out) {
  %mask = icmp ne <4 x i32> <i32 0, i32 1, i32 2, i32 3>, splat (i32 1)
  %old = call <4 x i32> @llvm.vp.load.v4i32.p1(ptr addrspace(1) align 4 %data, <4 x i1> %mask, i32 %length)
  %new = call <4 x i32> @llvm.vp.add.v4i32(<4 x i32> %old, <4 x i32> %old, <4 x i1> %mask, i32 %length)
  call void @llvm.vp.store.v4i32.p1(<4 x i32> %new, ptr addrspace(1) align 4 %data, <4 x i1> %mask, i32 %length)
  %merged = call <4 x i32> @llvm.vp.merge.v4i32(<4 x i1> %mask, <4 x i32> %new, <4 x i32> splat (i32 1000), i32 %length)
  %sum = call i32 @llvm.vp.reduce.add.v4i32(i32 100, <4 x i32> %merged, <4 x i1> %mask, i32 %length)
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

; RUN: wavelift run %s --verify --mcpu gfx803 --kernel pattern --grid 1 --arg u16[8] --arg u64=3 --print 0 | FileCheck %s --check-prefix=PATTERN
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel pattern --grid 1 --arg u16[8] --arg u64=3 --print 0 | FileCheck %s --check-prefix=PATTERN
; RUN: wavelift run %s --verify --mcpu gfx1100 --mattr=+wavefrontsize64 --kernel pattern --grid 1 --arg u16[8] --arg u64=3 --print 0 | FileCheck %s --check-prefix=PATTERN
; PATTERN: arg0[0] = 2 1 2 1 2 1 0 0
define amdgpu_kernel void @pattern(ptr addrspace(1) %out, i64 %count) {
  call void @llvm.experimental.memset.pattern.p1.i32.i64(ptr addrspace(1) align 4 %out, i32 65538, i64 %count, i1 false)
  ret void
}
