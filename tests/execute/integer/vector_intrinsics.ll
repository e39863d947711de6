; Intrinsics that rearrange and search vectors.

target triple = "amdgcn-amd-amdhsa"

; RUN: wavelift run %s --verify --mcpu gfx803 --kernel moves --grid 1 --arg u32x4=1,2,3,4 --arg u32x4=5,6,7,8 --arg u32[32] --print 2 | FileCheck %s --check-prefix=MOVES
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel moves --grid 1 --arg u32x4=1,2,3,4 --arg u32x4=5,6,7,8 --arg u32[32] --print 2 | FileCheck %s --check-prefix=MOVES
; RUN: wavelift run %s --verify --mcpu gfx1030 --kernel moves --grid 1 --arg u32x4=1,2,3,4 --arg u32x4=5,6,7,8 --arg u32[32] --print 2 | FileCheck %s --check-prefix=MOVES
; MOVES: arg2[0] = 4 3 2 1 2 3 4 5
; MOVES: arg2[8] = 4 5 6 7 1 2 7 8
; MOVES: arg2[16] = 1 7 2 8 2 4 6 8
; MOVES: arg2[24] = 2 4 7 8 0 1 2 3
define amdgpu_kernel void @moves(<4 x i32> %a, <4 x i32> %b, ptr addrspace(1) %out) {
  %reversed = call <4 x i32> @llvm.vector.reverse(<4 x i32> %a)
  %left = call <4 x i32> @llvm.vector.splice.left(<4 x i32> %a, <4 x i32> %b, i32 1)
  %right = call <4 x i32> @llvm.vector.splice.v4i32(<4 x i32> %a, <4 x i32> %b, i32 -1)
  %low = call <2 x i32> @llvm.vector.extract(<4 x i32> %a, i64 0)
  %high = call <2 x i32> @llvm.vector.extract(<4 x i32> %b, i64 2)
  %inserted = call <4 x i32> @llvm.vector.insert(<4 x i32> %a, <2 x i32> %high, i64 2)
  %woven = call <4 x i32> @llvm.vector.interleave2(<2 x i32> %low, <2 x i32> %high)
  %both = shufflevector <4 x i32> %a, <4 x i32> %b, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %parts = call { <4 x i32>, <4 x i32> } @llvm.vector.deinterleave2(<8 x i32> %both)
  %odd = extractvalue { <4 x i32>, <4 x i32> } %parts, 1
  %is.odd = trunc <4 x i32> %a to <4 x i1>
  %is.even = xor <4 x i1> %is.odd, splat (i1 true)
  %compressed = call <4 x i32> @llvm.experimental.vector.compress(<4 x i32> %a, <4 x i1> %is.even, <4 x i32> %b)
  %steps = call <4 x i32> @llvm.stepvector()
  %at.reversed = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 0
  store <4 x i32> %reversed, ptr addrspace(1) %at.reversed, align 4
  %at.left = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 1
  store <4 x i32> %left, ptr addrspace(1) %at.left, align 4
  %at.right = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 2
  store <4 x i32> %right, ptr addrspace(1) %at.right, align 4
  %at.inserted = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 3
  store <4 x i32> %inserted, ptr addrspace(1) %at.inserted, align 4
  %at.woven = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 4
  store <4 x i32> %woven, ptr addrspace(1) %at.woven, align 4
  %at.odd = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 5
  store <4 x i32> %odd, ptr addrspace(1) %at.odd, align 4
  %at.compressed = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 6
  store <4 x i32> %compressed, ptr addrspace(1) %at.compressed, align 4
  %at.steps = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 7
  store <4 x i32> %steps, ptr addrspace(1) %at.steps, align 4
  ret void
}

; RUN: wavelift run %s --verify --mcpu gfx803 --kernel searches --grid 1 --arg u32x4=1,2,3,4 --arg u32x4=5,6,7,8 --arg u32[8] --print 2 | FileCheck %s --check-prefix=SEARCHES
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel searches --grid 1 --arg u32x4=1,2,3,4 --arg u32x4=5,6,7,8 --arg u32[8] --print 2 | FileCheck %s --check-prefix=SEARCHES
; RUN: wavelift run %s --verify --mcpu gfx1030 --kernel searches --grid 1 --arg u32x4=1,2,3,4 --arg u32x4=5,6,7,8 --arg u32[8] --print 2 | FileCheck %s --check-prefix=SEARCHES
; SEARCHES: arg2[0] = 2 4 6 10 3 0 4 16
define amdgpu_kernel void @searches(<4 x i32> %a, <4 x i32> %b, ptr addrspace(1) %out) {
  %large = icmp ugt <4 x i32> %a, splat (i32 2)
  %small = xor <4 x i1> %large, splat (i1 true)
  %huge = icmp ugt <4 x i32> %a, %b
  %first = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> %large, i1 false)
  %none = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> %huge, i1 false)
  %last = call i32 @llvm.experimental.vector.extract.last.active(<4 x i32> %b, <4 x i1> %small, i32 0)
  %found = call <4 x i1> @llvm.experimental.vector.match(<4 x i32> %a, <2 x i32> <i32 4, i32 2>, <4 x i1> splat (i1 true))
  %found.bits = bitcast <4 x i1> %found to i4
  %matched = zext i4 %found.bits to i32
  %below = call <4 x i1> @llvm.get.active.lane.mask(i32 %first, i32 %none)
  %below.bits = bitcast <4 x i1> %below to i4
  %active = zext i4 %below.bits to i32
  %beyond = call <4 x i1> @llvm.get.active.lane.mask(i32 -1, i32 %none)
  %beyond.bits = bitcast <4 x i1> %beyond to i4
  %wrapped = zext i4 %beyond.bits to i32
  %length = call i32 @llvm.experimental.get.vector.length(i64 4294967297, i32 4, i1 false)
  %sums = call <2 x i32> @llvm.vector.partial.reduce.add(<2 x i32> splat (i32 2), <4 x i32> %b)
  %partial = extractelement <2 x i32> %sums, i32 1
  %at.first = getelementptr i32, ptr addrspace(1) %out, i32 0
  store i32 %first, ptr addrspace(1) %at.first, align 4
  %at.none = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %none, ptr addrspace(1) %at.none, align 4
  %at.last = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %last, ptr addrspace(1) %at.last, align 4
  %at.matched = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %matched, ptr addrspace(1) %at.matched, align 4
  %at.active = getelementptr i32, ptr addrspace(1) %out, i32 4
  store i32 %active, ptr addrspace(1) %at.active, align 4
  %at.wrapped = getelementptr i32, ptr addrspace(1) %out, i32 5
  store i32 %wrapped, ptr addrspace(1) %at.wrapped, align 4
  %at.length = getelementptr i32, ptr addrspace(1) %out, i32 6
  store i32 %length, ptr addrspace(1) %at.length, align 4
  %at.partial = getelementptr i32, ptr addrspace(1) %out, i32 7
  store i32 %partial, ptr addrspace(1) %at.partial, align 4
  ret void
}

; The second pointer is two elements after the first.
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel dependences --grid 1 --arg u32[3] --print 0 | FileCheck %s --check-prefix=DEPENDENCES
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel dependences --grid 1 --arg u32[3] --print 0 | FileCheck %s --check-prefix=DEPENDENCES
; RUN: wavelift run %s --verify --mcpu gfx1030 --kernel dependences --grid 1 --arg u32[3] --print 0 | FileCheck %s --check-prefix=DEPENDENCES
; DEPENDENCES: arg0[0] = 3 15 3
define amdgpu_kernel void @dependences(ptr addrspace(1) %out) {
  %first = addrspacecast ptr addrspace(1) %out to ptr
  %second = getelementptr i32, ptr %first, i32 2
  %ahead.mask = call <4 x i1> @llvm.loop.dependence.war.mask(ptr %first, ptr %second, i64 4)
  %ahead.bits = bitcast <4 x i1> %ahead.mask to i4
  %ahead = zext i4 %ahead.bits to i32
  %behind.mask = call <4 x i1> @llvm.loop.dependence.war.mask(ptr %second, ptr %first, i64 4)
  %behind.bits = bitcast <4 x i1> %behind.mask to i4
  %behind = zext i4 %behind.bits to i32
  %either.mask = call <4 x i1> @llvm.loop.dependence.raw.mask(ptr %second, ptr %first, i64 4)
  %either.bits = bitcast <4 x i1> %either.mask to i4
  %either = zext i4 %either.bits to i32
  %at.ahead = getelementptr i32, ptr addrspace(1) %out, i32 0
  store i32 %ahead, ptr addrspace(1) %at.ahead, align 4
  %at.behind = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %behind, ptr addrspace(1) %at.behind, align 4
  %at.either = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %either, ptr addrspace(1) %at.either, align 4
  ret void
}
