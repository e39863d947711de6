; Buffers of records, and of formatted elements.

target triple = "amdgcn-amd-amdhsa"

; Three records of 8 bytes. The fourth lane is past them.
; RUN: wavelift run %s --verify --mcpu gfx700 --kernel records --grid 4 --arg u32[8]=iota --arg u32[4]=9 --print 0 --print 1 | FileCheck %s --check-prefix=RECORDS
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel records --grid 4 --arg u32[8]=iota --arg u32[4]=9 --print 0 --print 1 | FileCheck %s --check-prefix=RECORDS
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel records --grid 4 --arg u32[8]=iota --arg u32[4]=9 --print 0 --print 1 | FileCheck %s --check-prefix=RECORDS
; RECORDS: arg0[0] = 1 1 3 3 5 5 6 7
; RECORDS: arg1[0] = 1 3 5 0
define amdgpu_kernel void @records(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %records = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 8, i64 3, i32 159744)
  %second = call i32 @llvm.amdgcn.struct.ptr.buffer.load.i32(ptr addrspace(8) %records, i32 %lane, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.struct.ptr.buffer.store.i32(i32 %second, ptr addrspace(8) %records, i32 %lane, i32 0, i32 0, i32 0)
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %second, ptr addrspace(1) %own
  ret void
}

; The last word asks for four unsigned bytes, in their order.
; RUN: wavelift run %s --verify --mcpu gfx700 --kernel formatted --grid 1 --arg u8[8]=iota --arg u32[4] --print 1 | FileCheck %s --check-prefix=FORMATTED
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel formatted --grid 1 --arg u8[8]=iota --arg u32[4] --print 1 | FileCheck %s --check-prefix=FORMATTED
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel formatted --grid 1 --arg u8[8]=iota --arg u32[4] --print 1 | FileCheck %s --check-prefix=FORMATTED
; FORMATTED: arg1[0] = 4 5 6 7
define amdgpu_kernel void @formatted(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %bytes = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 8, i32 348076)
  %four = call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.format.v4f32(ptr addrspace(8) %bytes, i32 4, i32 0, i32 0)
  store <4 x float> %four, ptr addrspace(1) %out
  ret void
}
