; A vote counts only the lanes that are active where it stands, wherever its condition was computed.
;
; RUN: wavelift run %s --verify --mcpu gfx600 --grid 8 --arg u32[64] --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx803 --grid 8 --arg u32[64] --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx942 --grid 8 --arg u32[64] --print 0 | FileCheck %s --full-output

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
  %small = icmp ult i32 %lane, 6
  %everywhere.mask = call i64 @llvm.amdgcn.ballot.i64(i1 %small)
  %everywhere = trunc i64 %everywhere.mask to i32
  %real = uitofp i32 %lane to float
  %greater = call i64 @llvm.amdgcn.fcmp.i64.f32(float %real, float 4.5, i32 2)
  %above = trunc i64 %greater to i32
  %chosen = call i1 @llvm.amdgcn.inverse.ballot.i64(i64 146)
  %bit = zext i1 %chosen to i32
  call void @put(ptr addrspace(1) %out, i32 0, i32 %everywhere)
  call void @put(ptr addrspace(1) %out, i32 1, i32 %above)
  call void @put(ptr addrspace(1) %out, i32 2, i32 %bit)
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %some, label %loop

some:
  %inside.mask = call i64 @llvm.amdgcn.ballot.i64(i1 %small)
  %inside = trunc i64 %inside.mask to i32
  %all.mask = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %all = trunc i64 %all.mask to i32
  %rank = call i32 @llvm.amdgcn.mbcnt.lo(i32 %all, i32 10)
  %hidden = call i32 asm sideeffect "; only a comment $0", "=v,0"(i32 %lane)
  %centred = sub i32 %hidden, 4
  %less = call i64 @llvm.amdgcn.icmp.i64.i32(i32 %centred, i32 0, i32 40)
  %negative = trunc i64 %less to i32
  call void @put(ptr addrspace(1) %out, i32 3, i32 %inside)
  call void @put(ptr addrspace(1) %out, i32 4, i32 %rank)
  call void @put(ptr addrspace(1) %out, i32 5, i32 %negative)
  br label %loop

; Each lane keeps the vote of its own last round, and all are back for the one after the loop.
loop:
  %round = phi i32 [ 0, %entry ], [ 0, %some ], [ %next, %loop ]
  %left.mask = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %left = trunc i64 %left.mask to i32
  %next = add i32 %round, 1
  %even = trunc i32 %next to i1
  %again = icmp ult i32 %round, %lane
  br i1 %again, label %loop, label %done

done:
  %after.mask = call i64 @llvm.amdgcn.ballot.i64(i1 %even)
  %after = trunc i64 %after.mask to i32
  call void @put(ptr addrspace(1) %out, i32 6, i32 %left)
  call void @put(ptr addrspace(1) %out, i32 7, i32 %after)
  ret void
}

; CHECK:      arg0[0] = 63 63 63 63 63 63 63 63
; CHECK-NEXT: arg0[8] = 224 224 224 224 224 224 224 224
; CHECK-NEXT: arg0[16] = 0 1 0 0 1 0 0 1
; CHECK-NEXT: arg0[24] = 0 42 0 42 0 42 0 42
; CHECK-NEXT: arg0[32] = 0 10 0 11 0 12 0 13
; CHECK-NEXT: arg0[40] = 0 10 0 10 0 10 0 10
; CHECK-NEXT: arg0[48] = 255 254 252 248 240 224 192 128
; CHECK-NEXT: arg0[56] = 85 85 85 85 85 85 85 85
