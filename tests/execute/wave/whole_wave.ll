; Whole-wave code runs in the inactive lanes too, and leaves their registers as they were.

target triple = "amdgcn-amd-amdhsa"

; A prefix sum over the lanes with odd values. The others count as 0, and later store what they loaded.
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel scan --grid 8 --arg u32[]=1,20,3,40,60,5,80,7 --print 0 | FileCheck %s --check-prefix=SCAN
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel scan --grid 8 --arg u32[]=1,20,3,40,60,5,80,7 --print 0 | FileCheck %s --check-prefix=SCAN
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel scan --grid 8 --arg u32[]=1,20,3,40,60,5,80,7 --print 0 | FileCheck %s --check-prefix=SCAN
; SCAN: arg0[0] = 16001 40 16004 80 120 16009 160 16016
define amdgpu_kernel void @scan(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %value = load i32, ptr addrspace(1) %own
  %twice = shl i32 %value, 1
  %is.odd = trunc i32 %value to i1
  br i1 %is.odd, label %scan, label %done
scan:
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %value, i32 0)
  %moved1 = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %all, i32 273, i32 15, i32 15, i1 false)
  %sum1 = add i32 %all, %moved1
  %moved2 = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %sum1, i32 274, i32 15, i32 15, i1 false)
  %sum2 = add i32 %sum1, %moved2
  %moved3 = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %sum2, i32 276, i32 15, i32 15, i1 false)
  %sum3 = add i32 %sum2, %moved3
  %moved4 = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %sum3, i32 280, i32 15, i32 15, i1 false)
  %sum4 = add i32 %sum3, %moved4
  %last = call i32 @llvm.amdgcn.readlane.i32(i32 %sum4, i32 15)
  %total = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %last)
  %prefix = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %sum4)
  %thousands = mul i32 %total, 1000
  %both = add i32 %thousands, %prefix
  br label %done
done:
  %result = phi i32 [ %twice, %entry ], [ %both, %scan ]
  store i32 %result, ptr addrspace(1) %own
  ret void
}

; Lane 40 was never launched. It knows its number all the same, and what the launched ones agree on.
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel unlaunched --grid 2 --arg f32=1.5 --arg u32[8] --print 1 | FileCheck %s --check-prefix=UNLAUNCHED
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel unlaunched --grid 2 --arg f32=1.5 --arg u32[8] --print 1 | FileCheck %s --check-prefix=UNLAUNCHED
; UNLAUNCHED: arg1[0] = 77 43 0 77 43 1
define amdgpu_kernel void @unlaunched(float %x, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %lane, i32 77)
  %fill = call i32 @llvm.amdgcn.readlane.i32(i32 %filled, i32 40)
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %number = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  %double = fadd float %x, %x
  %three = fptoui float %double to i32
  %sum = add i32 %number, %three
  %shuffled = call i32 @llvm.amdgcn.wave.shuffle.i32(i32 %sum, i32 40)
  %far = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %shuffled)
  %own = getelementptr [3 x i32], ptr addrspace(1) %out, i32 %lane
  %at.fill = getelementptr i32, ptr addrspace(1) %own, i32 0
  store i32 %fill, ptr addrspace(1) %at.fill, align 4
  %at.far = getelementptr i32, ptr addrspace(1) %own, i32 1
  store i32 %far, ptr addrspace(1) %at.far, align 4
  %at.filled = getelementptr i32, ptr addrspace(1) %own, i32 2
  store i32 %filled, ptr addrspace(1) %at.filled, align 4
  ret void
}
