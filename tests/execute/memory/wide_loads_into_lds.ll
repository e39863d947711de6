; The loads into LDS of gfx950 that move 12 or 16 bytes, and those for which the program waits itself.

target triple = "amdgcn-amd-amdhsa"

@tile = addrspace(3) global [320 x i32] poison, align 16

; RUN: wavelift run %s --verify --mcpu gfx950 --kernel sixteen --grid 64 --block 64 --arg u32[512]=iota --arg u32[64] --print 1 | FileCheck %s --check-prefix=SIXTEEN
; SIXTEEN: arg1[0] = 0 1 2 3 8 9 10 11
define amdgpu_kernel void @sixteen(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [8 x i32], ptr addrspace(1) %in, i32 %lane
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %own, ptr addrspace(3) @tile, i32 16, i32 0, i32 0)
  %from = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  %value = load i32, ptr addrspace(3) %from
  %at.value = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %value, ptr addrspace(1) %at.value, align 4
  ret void
}

; Twelve bytes leave the fourth dword of each lane alone.
; RUN: wavelift run %s --verify --mcpu gfx950 --kernel twelve --grid 64 --block 64 --arg u32[512]=iota --arg u32[64] --print 1 | FileCheck %s --check-prefix=TWELVE
; TWELVE: arg1[0] = 0 1 2 777 8 9 10 777
define amdgpu_kernel void @twelve(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr [4 x i32], ptr addrspace(3) @tile, i32 %lane, i32 3
  store i32 777, ptr addrspace(3) %slot
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 32, i64 64, i32 159744)
  call void @llvm.amdgcn.struct.ptr.buffer.load.lds(ptr addrspace(8) %buffer, ptr addrspace(3) @tile, i32 12, i32 %lane, i32 0, i32 0, i32 0, i32 0)
  %from = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  %value = load i32, ptr addrspace(3) %from
  %at.value = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %value, ptr addrspace(1) %at.value, align 4
  ret void
}

; RUN: wavelift run %s --verify --mcpu gfx950 --kernel async --grid 64 --block 64 --arg u32[512]=iota --arg u32[64] --print 1 | FileCheck %s --check-prefix=ASYNC
; ASYNC: arg1[0] = 0 1 2
; ASYNC: arg1[16] = 0 2 4 6 8 10 12 14
; ASYNC: arg1[32] = 0 3 6 9 12 15 18 21
; ASYNC: arg1[48] = 0 1 2 3 4 5 6 7
define amdgpu_kernel void @async(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [2 x i32], ptr addrspace(1) %in, i32 %lane
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 2048, i32 159744)
  %records = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 16, i64 64, i32 159744)
  %offset = mul i32 %lane, 12
  %part1 = getelementptr i32, ptr addrspace(3) @tile, i32 16
  %part2 = getelementptr i32, ptr addrspace(3) @tile, i32 32
  %part3 = getelementptr i32, ptr addrspace(3) @tile, i32 48
  call void @llvm.amdgcn.global.load.async.lds(ptr addrspace(1) %own, ptr addrspace(3) @tile, i32 12, i32 0, i32 0)
  call void @llvm.amdgcn.load.async.to.lds(ptr addrspace(1) %own, ptr addrspace(3) %part1, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.load.async.lds(ptr addrspace(8) %buffer, ptr addrspace(3) %part2, i32 4, i32 %offset, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.struct.ptr.buffer.load.async.lds(ptr addrspace(8) %records, ptr addrspace(3) %part3, i32 16, i32 %lane, i32 0, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.asyncmark()
  call void @llvm.amdgcn.wait.asyncmark(i16 0)
  %from = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  %value = load i32, ptr addrspace(3) %from
  %at.value = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %value, ptr addrspace(1) %at.value, align 4
  ret void
}
