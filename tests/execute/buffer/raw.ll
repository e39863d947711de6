; Raw buffer accesses. Outside the resource a load gives 0 and a store is dropped, dword by dword.

target triple = "amdgcn-amd-amdhsa"

; JITs mask an access by giving it an offset past the resource.
; RUN: wavelift run %s --verify --mcpu gfx600 --kernel masked --grid 4 --arg u32[]=5,6,7,8 --arg u32[4]=9 --print 1 | FileCheck %s --check-prefix=MASKED
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel masked --grid 4 --arg u32[]=5,6,7,8 --arg u32[4]=9 --print 1 | FileCheck %s --check-prefix=MASKED
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel masked --grid 4 --arg u32[]=5,6,7,8 --arg u32[4]=9 --print 1 | FileCheck %s --check-prefix=MASKED
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel masked --grid 4 --arg u32[]=5,6,7,8 --arg u32[4]=9 --print 1 | FileCheck %s --check-prefix=MASKED
; MASKED: arg1[0] = 6 1 8 9
define amdgpu_kernel void @masked(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 2147483646, i32 159744)
  %to = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 0, i64 12, i32 159744)
  %offset = shl i32 %lane, 2
  %hidden = icmp eq i32 %lane, 1
  %masked = select i1 %hidden, i32 -2147483648, i32 %offset
  %value = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %from, i32 %masked, i32 0, i32 0)
  %more = add i32 %value, 1
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %more, ptr addrspace(8) %to, i32 %offset, i32 0, i32 0)
  ret void
}

; The older spelling takes the resource as a vector. The last dword lies outside it.
; RUN: wavelift run %s --verify --mcpu gfx600 --kernel vector_resource --grid 1 --arg u32[8]=iota --arg u32[4]=9 --print 1 | FileCheck %s --check-prefix=VECTOR-RESOURCE
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel vector_resource --grid 1 --arg u32[8]=iota --arg u32[4]=9 --print 1 | FileCheck %s --check-prefix=VECTOR-RESOURCE
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel vector_resource --grid 1 --arg u32[8]=iota --arg u32[4]=9 --print 1 | FileCheck %s --check-prefix=VECTOR-RESOURCE
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel vector_resource --grid 1 --arg u32[8]=iota --arg u32[4]=9 --print 1 | FileCheck %s --check-prefix=VECTOR-RESOURCE
; VECTOR-RESOURCE: arg1[0] = 2 3 4 0
define amdgpu_kernel void @vector_resource(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %address = ptrtoint ptr addrspace(1) %in to i64
  %words = bitcast i64 %address to <2 x i32>
  %from = shufflevector <2 x i32> %words, <2 x i32> <i32 20, i32 159744>, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %value = call <4 x i32> @llvm.amdgcn.raw.buffer.load.v4i32(<4 x i32> %from, i32 8, i32 0, i32 0)
  store <4 x i32> %value, ptr addrspace(1) %out
  ret void
}

; Sizes that take several instructions, at offsets that do not fit in one.
; RUN: wavelift run %s --verify --mcpu gfx600 --kernel sizes --grid 1 --arg u16[4096]=iota --arg u16[24] --print 1:u16 | FileCheck %s --check-prefix=SIZES
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel sizes --grid 1 --arg u16[4096]=iota --arg u16[24] --print 1:u16 | FileCheck %s --check-prefix=SIZES
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel sizes --grid 1 --arg u16[4096]=iota --arg u16[24] --print 1:u16 | FileCheck %s --check-prefix=SIZES
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel sizes --grid 1 --arg u16[4096]=iota --arg u16[24] --print 1:u16 | FileCheck %s --check-prefix=SIZES
; SIZES: arg1[0] = 2046 2047 2048 2049 2050 2051 2052 2053
; SIZES: arg1[8] = 2054 2055 2056 2057 2058 2059 0 0
; SIZES: arg1[16] = 102 103 104 0 65408 0 0 0
define amdgpu_kernel void @sizes(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %from = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 8192, i32 159744)
  %to = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 0, i64 48, i32 159744)
  %long = call <7 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v7i32(ptr addrspace(8) %from, i32 4092, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.v7i32(<7 x i32> %long, ptr addrspace(8) %to, i32 0, i32 0, i32 0)
  %odd = call <3 x half> @llvm.amdgcn.raw.ptr.buffer.load.v3f16(ptr addrspace(8) %from, i32 4, i32 200, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.v3f16(<3 x half> %odd, ptr addrspace(8) %to, i32 32, i32 0, i32 0)
  %byte = call i8 @llvm.amdgcn.raw.ptr.buffer.load.i8(ptr addrspace(8) %from, i32 256, i32 0, i32 0)
  %signed = sext i8 %byte to i16
  call void @llvm.amdgcn.raw.ptr.buffer.store.i16(i16 %signed, ptr addrspace(8) %to, i32 40, i32 0, i32 0)
  ret void
}

; A buffer is global memory, so neither kind of access may pass the other.
; RUN: wavelift run %s --verify --mcpu gfx600 --kernel aliased --grid 1 --arg u32[]=1,2,3,4 --print 0 | FileCheck %s --check-prefix=ALIASED
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel aliased --grid 1 --arg u32[]=1,2,3,4 --print 0 | FileCheck %s --check-prefix=ALIASED
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel aliased --grid 1 --arg u32[]=1,2,3,4 --print 0 | FileCheck %s --check-prefix=ALIASED
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel aliased --grid 1 --arg u32[]=1,2,3,4 --print 0 | FileCheck %s --check-prefix=ALIASED
; ALIASED: arg0[0] = 7 8 8 7
define amdgpu_kernel void @aliased(ptr addrspace(1) %out) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 0, i64 16, i32 159744)
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 7, ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  %seven = load i32, ptr addrspace(1) %out
  %eight = add i32 %seven, 1
  store i32 %eight, ptr addrspace(1) %second
  %again = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 4, i32 0, i32 0)
  %third = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %again, ptr addrspace(1) %third
  %fourth = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %seven, ptr addrspace(1) %fourth
  ret void
}

; The scalar unit loads where it can, and the vector unit where the offset differs between lanes.
; RUN: wavelift run %s --verify --mcpu gfx600 --kernel scalar --grid 2 --arg u32[16]=iota --arg u32=8 --arg u32[2] --print 2 | FileCheck %s --check-prefix=SCALAR
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel scalar --grid 2 --arg u32[16]=iota --arg u32=8 --arg u32[2] --print 2 | FileCheck %s --check-prefix=SCALAR
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel scalar --grid 2 --arg u32[16]=iota --arg u32=8 --arg u32[2] --print 2 | FileCheck %s --check-prefix=SCALAR
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel scalar --grid 2 --arg u32[16]=iota --arg u32=8 --arg u32[2] --print 2 | FileCheck %s --check-prefix=SCALAR
; SCALAR: arg2[0] = 905 906
; Past the end of the resource it reads zero, whatever lies there.
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel scalar --grid 2 --arg u32[32]=iota --arg u32=64 --arg u32[2] --print 2 | FileCheck %s --check-prefix=SCALAR-PAST
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel scalar --grid 2 --arg u32[32]=iota --arg u32=64 --arg u32[2] --print 2 | FileCheck %s --check-prefix=SCALAR-PAST
; SCALAR-PAST: arg2[0] = 5 6
define amdgpu_kernel void @scalar(ptr addrspace(1) %in, i32 %offset, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %pointer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 64, i32 159744)
  %bits = ptrtoint ptr addrspace(8) %pointer to i128
  %from = bitcast i128 %bits to <4 x i32>
  %eight = call <8 x i32> @llvm.amdgcn.s.buffer.load.v8i32(<4 x i32> %from, i32 %offset, i32 0)
  %ninth = extractelement <8 x i32> %eight, i32 7
  %fifth = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %from, i32 20, i32 0)
  %bytes = shl i32 %lane, 2
  %mine = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %from, i32 %bytes, i32 0)
  %hundreds = mul i32 %ninth, 100
  %shared = add i32 %hundreds, %fifth
  %sum = add i32 %shared, %mine
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %sum, ptr addrspace(1) %own
  ret void
}
