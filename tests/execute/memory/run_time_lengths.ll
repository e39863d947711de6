; memset, memcpy and memmove with a length for each lane. A lane has 64 bytes that count from 0, and gives their hash
; afterwards, so a byte too many shows as well as one too few.

@shared = internal addrspace(3) global [8 x [64 x i8]] poison, align 16

define internal void @count(ptr %bytes, i8 %first) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %bytes, i8 %i
  %value = add i8 %first, %i
  store i8 %value, ptr %at
  %next = add i8 %i, 1
  %stays = icmp ult i8 %next, 64
  br i1 %stays, label %loop, label %done
done:
  ret void
}

; hash = 31 * hash + byte
define internal i32 @hash(ptr %bytes) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %before = phi i32 [ 0, %entry ], [ %hash, %loop ]
  %at = getelementptr i8, ptr %bytes, i32 %i
  %byte = load i8, ptr %at
  %wide = zext i8 %byte to i32
  %scaled = mul i32 %before, 31
  %hash = add i32 %scaled, %wide
  %next = add i32 %i, 1
  %stays = icmp ult i32 %next, 64
  br i1 %stays, label %loop, label %done
done:
  ret i32 %hash
}

; RUN: wavelift run %s --mcpu gfx803 --verify --kernel fill --grid 8 --arg u32[]=0,1,3,4,15,16,17,37 --arg u8[512] \
; RUN:   --print 0 | FileCheck %s --check-prefix=FILL
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel fill --grid 8 --arg u32[]=0,1,3,4,15,16,17,37 --arg u8[512] \
; RUN:   --print 0 | FileCheck %s --check-prefix=FILL
; RUN: wavelift run %s --mcpu gfx1030 --verify --kernel fill --grid 8 --arg u32[]=0,1,3,4,15,16,17,37 --arg u8[512] \
; RUN:   --print 0 | FileCheck %s --check-prefix=FILL
; FILL: arg0[0] = 2158477344 3721991368 2687861991 1963289570 3829233441 3165723432 2351208384 1734641270{{$}}
define amdgpu_kernel void @fill(ptr addrspace(1) %lengths, ptr addrspace(1) %room) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %length.at = getelementptr i32, ptr addrspace(1) %lengths, i32 %id
  %length = load i32, ptr addrspace(1) %length.at
  %own = getelementptr [64 x i8], ptr addrspace(1) %room, i32 %id
  %bytes = addrspacecast ptr addrspace(1) %own to ptr
  call void @count(ptr %bytes, i8 0)
  %to = getelementptr i8, ptr addrspace(1) %own, i32 3
  call void @llvm.memset.p1.i32(ptr addrspace(1) %to, i8 171, i32 %length, i1 false)
  %hash = call i32 @hash(ptr %bytes)
  store i32 %hash, ptr addrspace(1) %length.at
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --verify --kernel fill_aligned --grid 8 --arg u32[]=0,1,3,4,15,16,17,37 \
; RUN:   --arg u8[512] --print 0 | FileCheck %s --check-prefix=FILL-ALIGNED
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel fill_aligned --grid 8 --arg u32[]=0,1,3,4,15,16,17,37 \
; RUN:   --arg u8[512] --print 0 | FileCheck %s --check-prefix=FILL-ALIGNED
; RUN: wavelift run %s --mcpu gfx1030 --verify --kernel fill_aligned --grid 8 --arg u32[]=0,1,3,4,15,16,17,37 \
; RUN:   --arg u8[512] --print 0 | FileCheck %s --check-prefix=FILL-ALIGNED
; FILL-ALIGNED: arg0[0] = 2158477344 3950335509 2247809334 3811323358 2290856572 1080396568 1041599773 1299773159{{$}}
define amdgpu_kernel void @fill_aligned(ptr addrspace(1) %lengths, ptr addrspace(1) %room) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %length.at = getelementptr i32, ptr addrspace(1) %lengths, i32 %id
  %length = load i32, ptr addrspace(1) %length.at
  %own = getelementptr [64 x i8], ptr addrspace(3) @shared, i32 %id
  %bytes = addrspacecast ptr addrspace(3) %own to ptr
  call void @count(ptr %bytes, i8 0)
  call void @llvm.memset.p3.i32(ptr addrspace(3) align 16 %own, i8 171, i32 %length, i1 false)
  %hash = call i32 @hash(ptr %bytes)
  store i32 %hash, ptr addrspace(1) %length.at
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --verify --kernel copy --grid 8 --arg u32[]=0,1,3,4,15,16,17,37 --arg u8[512] \
; RUN:   --print 0 | FileCheck %s --check-prefix=COPY
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel copy --grid 8 --arg u32[]=0,1,3,4,15,16,17,37 --arg u8[512] \
; RUN:   --print 0 | FileCheck %s --check-prefix=COPY
; RUN: wavelift run %s --mcpu gfx1030 --verify --kernel copy --grid 8 --arg u32[]=0,1,3,4,15,16,17,37 --arg u8[512] \
; RUN:   --print 0 | FileCheck %s --check-prefix=COPY
; COPY: arg0[0] = 2158477344 3625013944 62678456 3280312864 69638072 3557632032 1314843320 3841157304{{$}}
define amdgpu_kernel void @copy(ptr addrspace(1) %lengths, ptr addrspace(1) %room) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %length.at = getelementptr i32, ptr addrspace(1) %lengths, i32 %id
  %length = load i32, ptr addrspace(1) %length.at
  %own = alloca [64 x i8], align 16, addrspace(5)
  %bytes = addrspacecast ptr addrspace(5) %own to ptr
  call void @count(ptr %bytes, i8 0)
  %source = getelementptr [64 x i8], ptr addrspace(1) %room, i32 %id
  %flat = addrspacecast ptr addrspace(1) %source to ptr
  call void @count(ptr %flat, i8 100)
  %from = getelementptr i8, ptr addrspace(1) %source, i32 4
  %long = zext i32 %length to i64
  call void @llvm.memcpy.p5.p1.i64(ptr addrspace(5) align 16 %own, ptr addrspace(1) align 4 %from, i64 %long, i1 false)
  %hash = call i32 @hash(ptr %bytes)
  store i32 %hash, ptr addrspace(1) %length.at
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --verify --kernel move_up --grid 8 --arg u32[]=0,1,3,4,15,16,17,37 \
; RUN:   --arg u8[512] --print 0 | FileCheck %s --check-prefix=MOVE-UP
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel move_up --grid 8 --arg u32[]=0,1,3,4,15,16,17,37 \
; RUN:   --arg u8[512] --print 0 | FileCheck %s --check-prefix=MOVE-UP
; RUN: wavelift run %s --mcpu gfx1030 --verify --kernel move_up --grid 8 --arg u32[]=0,1,3,4,15,16,17,37 \
; RUN:   --arg u8[512] --print 0 | FileCheck %s --check-prefix=MOVE-UP
; MOVE-UP: arg0[0] = 2158477344 1754829476 4060939044 1539104544 3874244132 2087271456 1891079844 300784548{{$}}
define amdgpu_kernel void @move_up(ptr addrspace(1) %lengths, ptr addrspace(1) %room) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %length.at = getelementptr i32, ptr addrspace(1) %lengths, i32 %id
  %length = load i32, ptr addrspace(1) %length.at
  %own = getelementptr [64 x i8], ptr addrspace(1) %room, i32 %id
  %bytes = addrspacecast ptr addrspace(1) %own to ptr
  call void @count(ptr %bytes, i8 0)
  %to = getelementptr i8, ptr addrspace(1) %own, i32 4
  call void @llvm.memmove.p1.p1.i32(ptr addrspace(1) align 4 %to, ptr addrspace(1) align 16 %own, i32 %length, i1 false)
  %hash = call i32 @hash(ptr %bytes)
  store i32 %hash, ptr addrspace(1) %length.at
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --verify --kernel move_down --grid 8 --arg u32[]=0,1,3,4,15,16,17,37 \
; RUN:   --arg u8[512] --print 0 | FileCheck %s --check-prefix=MOVE-DOWN
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel move_down --grid 8 --arg u32[]=0,1,3,4,15,16,17,37 \
; RUN:   --arg u8[512] --print 0 | FileCheck %s --check-prefix=MOVE-DOWN
; RUN: wavelift run %s --mcpu gfx1030 --verify --kernel move_down --grid 8 --arg u32[]=0,1,3,4,15,16,17,37 \
; RUN:   --arg u8[512] --print 0 | FileCheck %s --check-prefix=MOVE-DOWN
; MOVE-DOWN: arg0[0] = 2158477344 4278764543 2262218719 1095522400 1064650527 1056891168 2026472191 1637786047{{$}}
define amdgpu_kernel void @move_down(ptr addrspace(1) %lengths, ptr addrspace(1) %room) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %length.at = getelementptr i32, ptr addrspace(1) %lengths, i32 %id
  %length = load i32, ptr addrspace(1) %length.at
  %own = getelementptr [64 x i8], ptr addrspace(3) @shared, i32 %id
  %bytes = addrspacecast ptr addrspace(3) %own to ptr
  call void @count(ptr %bytes, i8 0)
  %from = getelementptr i8, ptr addrspace(3) %own, i32 1
  call void @llvm.memmove.p3.p3.i32(ptr addrspace(3) %own, ptr addrspace(3) %from, i32 %length, i1 false)
  %hash = call i32 @hash(ptr %bytes)
  store i32 %hash, ptr addrspace(1) %length.at
  ret void
}

; The two pointers overlap although their address spaces differ.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel move_across --grid 8 --arg u32[]=0,1,3,4,15,16,17,37 \
; RUN:   --arg u8[512] --print 0 | FileCheck %s --check-prefix=MOVE-ACROSS
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel move_across --grid 8 --arg u32[]=0,1,3,4,15,16,17,37 \
; RUN:   --arg u8[512] --print 0 | FileCheck %s --check-prefix=MOVE-ACROSS
; RUN: wavelift run %s --mcpu gfx1030 --verify --kernel move_across --grid 8 --arg u32[]=0,1,3,4,15,16,17,37 \
; RUN:   --arg u8[512] --print 0 | FileCheck %s --check-prefix=MOVE-ACROSS
; MOVE-ACROSS: arg0[0] = 2158477344 756727899 2962563003 2860876128 2574029819 3402532128 1351048027 3780775195{{$}}
define amdgpu_kernel void @move_across(ptr addrspace(1) %lengths, ptr addrspace(1) %room) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %length.at = getelementptr i32, ptr addrspace(1) %lengths, i32 %id
  %length = load i32, ptr addrspace(1) %length.at
  %own = alloca [64 x i8], align 16, addrspace(5)
  %bytes = addrspacecast ptr addrspace(5) %own to ptr
  call void @count(ptr %bytes, i8 0)
  %to = getelementptr i8, ptr %bytes, i32 5
  call void @llvm.memmove.p0.p5.i32(ptr %to, ptr addrspace(5) %own, i32 %length, i1 false)
  %hash = call i32 @hash(ptr %bytes)
  store i32 %hash, ptr addrspace(1) %length.at
  ret void
}
