; Reads and writes of one lane, for values of several widths.
;
; RUN: wavelift run %s --verify --mcpu gfx600 --grid 8 --arg u32[48] --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx803 --grid 8 --arg u32[48] --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx90a --grid 8 --arg u32[48] --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx942 --grid 8 --arg u32[48] --print 0 | FileCheck %s --full-output

target triple = "amdgcn-amd-amdhsa"

define internal void @put(ptr addrspace(1) %out, i32 %row, i32 %value) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %row, i32 %lane
  store i32 %value, ptr addrspace(1) %at
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %tens = mul i32 %lane, 10
  %wide = zext i32 %tens to i64
  %high = shl i64 %wide, 32
  %third = call i64 @llvm.amdgcn.readlane.i64(i64 %high, i32 3)
  %third.high = lshr i64 %third, 32
  %thirty = trunc i64 %third.high to i32
  %short = trunc i32 %tens to i16
  %written = call i16 @llvm.amdgcn.writelane.i16(i16 7, i32 2, i16 %short)
  %seven = zext i16 %written to i32
  call void @put(ptr addrspace(1) %out, i32 0, i32 %thirty)
  call void @put(ptr addrspace(1) %out, i32 1, i32 %seven)
  %upper = icmp uge i32 %lane, 4
  br i1 %upper, label %top, label %bottom

; Each side names a lane of the other, which must keep what it has.
top:
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %tens)
  %top.own = add i32 %tens, 1
  %top.written = call i32 @llvm.amdgcn.writelane.i32(i32 99, i32 1, i32 %top.own)
  br label %join

bottom:
  %index = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %lane)
  %second = add i32 %index, 2
  %named = call i32 @llvm.amdgcn.readlane.i32(i32 %tens, i32 %second)
  %bottom.written = call i32 @llvm.amdgcn.writelane.i32(i32 %named, i32 %index, i32 %lane)
  br label %join

join:
  %read = phi i32 [ %first, %top ], [ %named, %bottom ]
  %kept = phi i32 [ %top.written, %top ], [ %bottom.written, %bottom ]
  call void @put(ptr addrspace(1) %out, i32 2, i32 %read)
  call void @put(ptr addrspace(1) %out, i32 3, i32 %kept)
  call void @put(ptr addrspace(1) %out, i32 4, i32 %tens)
  %class = urem i32 %lane, 3
  br label %serve

; One round for each distinct value.
serve:
  %rounds = phi i32 [ 1, %join ], [ %more, %serve ]
  %served = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %class)
  %more = add i32 %rounds, 1
  %waits = icmp ne i32 %served, %class
  br i1 %waits, label %serve, label %done

done:
  call void @put(ptr addrspace(1) %out, i32 5, i32 %rounds)
  ret void
}

; CHECK:      arg0[0] = 30 30 30 30 30 30 30 30
; CHECK-NEXT: arg0[8] = 0 10 7 30 40 50 60 70
; CHECK-NEXT: arg0[16] = 20 20 20 20 40 40 40 40
; CHECK-NEXT: arg0[24] = 20 1 2 3 41 51 61 71
; CHECK-NEXT: arg0[32] = 0 10 20 30 40 50 60 70
; CHECK-NEXT: arg0[40] = 1 2 3 1 2 3 1 2
