; Loads straight into LDS. The emulator faults where a wait for one is missing.

target triple = "amdgcn-amd-amdhsa"

@tile = addrspace(3) global [256 x i32] poison, align 16

; The offset counts on both sides.
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel global --grid 64 --block 64 --arg u32[512]=iota --arg u32[64] --print 1 | FileCheck %s --check-prefix=GLOBAL
; RUN: wavelift run %s --verify --mcpu gfx90a --kernel global --grid 64 --block 64 --arg u32[512]=iota --arg u32[64] --print 1 | FileCheck %s --check-prefix=GLOBAL
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel global --grid 64 --block 64 --arg u32[512]=iota --arg u32[64] --print 1 | FileCheck %s --check-prefix=GLOBAL
; RUN: wavelift run %s --verify --mcpu gfx950 --kernel global --grid 64 --block 64 --arg u32[512]=iota --arg u32[64] --print 1 | FileCheck %s --check-prefix=GLOBAL
; GLOBAL: arg1[0] = 3 5 7 9 11 13 15 17
define amdgpu_kernel void @global(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [2 x i32], ptr addrspace(1) %in, i32 %lane
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %own, ptr addrspace(3) @tile, i32 4, i32 12, i32 0)
  %index = add i32 %lane, 3
  %from = getelementptr i32, ptr addrspace(3) @tile, i32 %index
  %value = load i32, ptr addrspace(3) %from
  %at.value = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %value, ptr addrspace(1) %at.value, align 4
  ret void
}

; A half or a byte is extended to a dword.
; RUN: wavelift run %s --verify --mcpu gfx90a --kernel narrow --grid 64 --block 64 --arg u32[512]=iota --arg u32[64] --print 1 | FileCheck %s --check-prefix=NARROW
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel narrow --grid 64 --block 64 --arg u32[512]=iota --arg u32[64] --print 1 | FileCheck %s --check-prefix=NARROW
; NARROW: arg1[0] = 0 8 16 24 0 8 16 24
; NARROW: arg1[32] = 224 232 240 248 0 8 16 24
define amdgpu_kernel void @narrow(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [8 x i32], ptr addrspace(1) %in, i32 %lane
  %second = getelementptr i32, ptr addrspace(3) @tile, i32 4
  call void @llvm.amdgcn.load.to.lds(ptr addrspace(1) %own, ptr addrspace(3) @tile, i32 2, i32 0, i32 0)
  call void @llvm.amdgcn.load.to.lds(ptr addrspace(1) %own, ptr addrspace(3) %second, i32 1, i32 0, i32 0)
  %from = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  %value = load i32, ptr addrspace(3) %from
  %at.value = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %value, ptr addrspace(1) %at.value, align 4
  ret void
}

; Past the end of the buffer, zeros arrive.
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel raw --grid 64 --block 64 --arg u32[512]=iota --arg u32[64] --print 1 | FileCheck %s --check-prefix=RAW
; RUN: wavelift run %s --verify --mcpu gfx90a --kernel raw --grid 64 --block 64 --arg u32[512]=iota --arg u32[64] --print 1 | FileCheck %s --check-prefix=RAW
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel raw --grid 64 --block 64 --arg u32[512]=iota --arg u32[64] --print 1 | FileCheck %s --check-prefix=RAW
; RUN: wavelift run %s --verify --mcpu gfx950 --kernel raw --grid 64 --block 64 --arg u32[512]=iota --arg u32[64] --print 1 | FileCheck %s --check-prefix=RAW
; RAW: arg1[0] = 0 1 2 3 4 5 0 0
define amdgpu_kernel void @raw(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 24, i32 159744)
  %offset = shl i32 %lane, 2
  call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %buffer, ptr addrspace(3) @tile, i32 4, i32 %offset, i32 0, i32 0, i32 0)
  %from = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  %value = load i32, ptr addrspace(3) %from
  %at.value = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %value, ptr addrspace(1) %at.value, align 4
  ret void
}

; RUN: wavelift run %s --verify --mcpu gfx942 --kernel records --grid 64 --block 64 --arg u32[512]=iota --arg u32[64] --print 1 | FileCheck %s --check-prefix=RECORDS
; RECORDS: arg1[0] = 101 104 107 110 113 116 119 122
define amdgpu_kernel void @records(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 12, i64 64, i32 159744)
  %wide = ptrtoint ptr addrspace(8) %buffer to i128
  %words = bitcast i128 %wide to <4 x i32>
  call void @llvm.amdgcn.struct.buffer.load.lds(<4 x i32> %words, ptr addrspace(3) @tile, i32 4, i32 %lane, i32 4, i32 400, i32 0, i32 0)
  %from = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  %value = load i32, ptr addrspace(3) %from
  %at.value = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %value, ptr addrspace(1) %at.value, align 4
  ret void
}

; RUN: wavelift run %s --verify --mcpu gfx942 --kernel fat_pointer --grid 64 --block 64 --arg u32[512]=iota --arg u32[64] --print 1 | FileCheck %s --check-prefix=FAT-POINTER
; FAT-POINTER: arg1[0] = 0 5 10 15 20 25 30 35
define amdgpu_kernel void @fat_pointer(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %buffer = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 2048, i32 159744)
  %own = getelementptr [5 x i32], ptr addrspace(7) %buffer, i32 %lane
  call void @llvm.amdgcn.load.to.lds(ptr addrspace(7) %own, ptr addrspace(3) @tile, i32 4, i32 0, i32 0)
  %from = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  %value = load i32, ptr addrspace(3) %from
  %at.value = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %value, ptr addrspace(1) %at.value, align 4
  ret void
}

; Each wave reads what the other has loaded.
; RUN: wavelift run %s --verify --mcpu gfx90a --kernel barrier --grid 128 --block 128 --arg u32[512]=iota --arg u32[128] --print 1 | FileCheck %s --check-prefix=BARRIER
; RUN: wavelift run %s --verify --mcpu gfx950 --kernel barrier --grid 128 --block 128 --arg u32[512]=iota --arg u32[128] --print 1 | FileCheck %s --check-prefix=BARRIER
; BARRIER: arg1[0] = 64 65 66 67 68 69 70 71
; BARRIER: arg1[64] = 0 1 2 3 4 5 6 7
define amdgpu_kernel void @barrier(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [1 x i32], ptr addrspace(1) %in, i32 %lane
  %first = and i32 %lane, 64
  %part = getelementptr i32, ptr addrspace(3) @tile, i32 %first
  %other = xor i32 %lane, 64
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %own, ptr addrspace(3) %part, i32 4, i32 0, i32 0)
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %from = getelementptr i32, ptr addrspace(3) @tile, i32 %other
  %value = load i32, ptr addrspace(3) %from
  %at.value = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %value, ptr addrspace(1) %at.value, align 4
  ret void
}
