; A literal has 32 bits, and how a 64-bit operand extends it depends on the instruction. Each constant here is wrong
; under one of the extensions. The same work runs on the vector unit and on the scalar unit.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel vector --grid 8 --arg i64[48] \
; RUN:   --arg i64[]=0,1,2147483648,4294967295,-17,-2147483648,-1,4294967296 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel vector --grid 8 --arg i64[48] \
; RUN:   --arg i64[]=0,1,2147483648,4294967295,-17,-2147483648,-1,4294967296 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1150 --verify --kernel vector --grid 8 --arg i64[48] \
; RUN:   --arg i64[]=0,1,2147483648,4294967295,-17,-2147483648,-1,4294967296 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel scalar --grid 8 --block 1 --arg i64[48] \
; RUN:   --arg i64[]=0,1,2147483648,4294967295,-17,-2147483648,-1,4294967296 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel scalar --grid 8 --block 1 --arg i64[48] \
; RUN:   --arg i64[]=0,1,2147483648,4294967295,-17,-2147483648,-1,4294967296 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1150 --verify --kernel scalar --grid 8 --block 1 --arg i64[48] \
; RUN:   --arg i64[]=0,1,2147483648,4294967295,-17,-2147483648,-1,4294967296 --print 0 | FileCheck %s
; CHECK: arg0[0] = 2147483648 2147483649 4294967296 6442450943 2147483631 0 2147483647 6442450944{{$}}
; CHECK: arg0[8] = 0 1 2147483648 4294967295 4294967279 2147483648 4294967295 0{{$}}
; CHECK: arg0[16] = -17 -18 -2147483665 -4294967280 0 2147483631 16 -4294967313{{$}}
; CHECK: arg0[24] = 2147483648 4294967296 2147483648 274877906944 274877906944 2147483648 274877906944 2147483648{{$}}
; CHECK: arg0[32] = -2147483648 -1073741824 -2147483648 -16777216 -16777216 -2147483648 -16777216 -2147483648{{$}}
; CHECK: arg0[40] = 4 4 0 1 6 12 4 0{{$}}
define amdgpu_kernel void @vector(ptr addrspace(1) %out, ptr addrspace(4) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  call void @work(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %id)
  ret void
}

define amdgpu_kernel void @scalar(ptr addrspace(1) %out, ptr addrspace(4) %in) {
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  call void @work(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %id)
  ret void
}

define internal void @work(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %id) {
  %at = getelementptr i64, ptr addrspace(4) %in, i32 %id
  %x = load i64, ptr addrspace(4) %at
  %sum = add i64 %x, 2147483648
  %low = and i64 %x, 4294967295
  %flipped = xor i64 %x, -17
  %amount = and i64 %x, 7
  %left = shl i64 2147483648, %amount
  %right = ashr i64 -2147483648, %amount
  %c0 = icmp eq i64 %x, 4294967295
  %c1 = icmp eq i64 %x, -17
  %c2 = icmp slt i64 %x, 2147483648
  %c3 = icmp eq i64 %x, -2147483648
  %1 = insertelement <4 x i1> poison, i1 %c0, i32 0
  %2 = insertelement <4 x i1> %1, i1 %c1, i32 1
  %3 = insertelement <4 x i1> %2, i1 %c2, i32 2
  %4 = insertelement <4 x i1> %3, i1 %c3, i32 3
  %bits = bitcast <4 x i1> %4 to i4
  %flags = zext i4 %bits to i64
  %row0 = getelementptr [8 x i64], ptr addrspace(1) %out, i32 0, i32 %id
  store i64 %sum, ptr addrspace(1) %row0
  %row1 = getelementptr [8 x i64], ptr addrspace(1) %out, i32 1, i32 %id
  store i64 %low, ptr addrspace(1) %row1
  %row2 = getelementptr [8 x i64], ptr addrspace(1) %out, i32 2, i32 %id
  store i64 %flipped, ptr addrspace(1) %row2
  %row3 = getelementptr [8 x i64], ptr addrspace(1) %out, i32 3, i32 %id
  store i64 %left, ptr addrspace(1) %row3
  %row4 = getelementptr [8 x i64], ptr addrspace(1) %out, i32 4, i32 %id
  store i64 %right, ptr addrspace(1) %row4
  %row5 = getelementptr [8 x i64], ptr addrspace(1) %out, i32 5, i32 %id
  store i64 %flags, ptr addrspace(1) %row5
  ret void
}
