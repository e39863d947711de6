; Intrinsics that take and give pointers.

target triple = "amdgcn-amd-amdhsa"

@shared = addrspace(3) global i32 poison

; Each pointer has a mask of its own: 7 rounds down to 4, and 15 to 8.
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel masks --grid 1 --arg u32[4] --print 0 | FileCheck %s --check-prefix=MASKS
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel masks --grid 1 --arg u32[4] --print 0 | FileCheck %s --check-prefix=MASKS
; RUN: wavelift run %s --verify --mcpu gfx1201 --kernel masks --grid 1 --arg u32[4] --print 0 | FileCheck %s --check-prefix=MASKS
; MASKS: arg0[0] = 0 5 6 0
define amdgpu_kernel void @masks(ptr addrspace(1) %out) {
  %odd = getelementptr i8, ptr addrspace(1) %out, <2 x i32> <i32 7, i32 15>
  %aligned = call <2 x ptr addrspace(1)> @llvm.ptrmask.v2p1.v2i64(<2 x ptr addrspace(1)> %odd, <2 x i64> <i64 -4, i64 -8>)
  call void @llvm.masked.scatter.v2i32.v2p1(<2 x i32> <i32 5, i32 6>, <2 x ptr addrspace(1)> align 4 %aligned, <2 x i1> splat (i1 true))
  ret void
}

; A cast to a flat pointer and back. The result of `invariant.start` may pass through other instructions.
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel non_null --grid 1 --arg u32[1] --print 0 | FileCheck %s --check-prefix=NON-NULL
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel non_null --grid 1 --arg u32[1] --print 0 | FileCheck %s --check-prefix=NON-NULL
; RUN: wavelift run %s --verify --mcpu gfx1201 --kernel non_null --grid 1 --arg u32[1] --print 0 | FileCheck %s --check-prefix=NON-NULL
; NON-NULL: arg0[0] = 7
define amdgpu_kernel void @non_null(ptr addrspace(1) %out) {
  %flat = call ptr @llvm.amdgcn.addrspacecast.nonnull.p0.p3(ptr addrspace(3) @shared)
  store i32 7, ptr %flat
  %start = call ptr @llvm.invariant.start.p0(i64 4, ptr %flat)
  %passed = freeze ptr %start
  %local = call ptr addrspace(3) @llvm.amdgcn.addrspacecast.nonnull.p3.p0(ptr %flat)
  %value = load i32, ptr addrspace(3) %local
  call void @llvm.invariant.end.p0(ptr %passed, i64 4, ptr %flat)
  store i32 %value, ptr addrspace(1) %out
  ret void
}
