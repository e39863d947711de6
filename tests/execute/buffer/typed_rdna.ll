; typed.ll on RDNA, which numbers the formats in one series.
;
; 8_8 as SINT is 19, and 16_16 as UINT is 27.
; RUN: wavelift run %s --verify --mcpu gfx1030 --grid 2 --arg i8[]=1,-2,3,-4 --arg u16[4] --arg i32[8] \
; RUN:   --print 1 --print 2 | FileCheck %s
; RUN: wavelift run %s --verify --mcpu gfx1201 --grid 2 --arg i8[]=1,-2,3,-4 --arg u16[4] --arg i32[8] \
; RUN:   --print 1 --print 2 | FileCheck %s
; CHECK: arg1[0] = 11 8 13 6{{$}}
; CHECK: arg2[0] = 1 -2 0 0 3 -4 0 0{{$}}

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @test(ptr addrspace(1) %bytes, ptr addrspace(1) %halves, ptr addrspace(1) %words) {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %source = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %bytes, i16 0, i32 4, i32 u0x31016000)
  %offset = shl i32 %item, 1
  %loaded = call <4 x i32> @llvm.amdgcn.raw.ptr.tbuffer.load(ptr addrspace(8) %source, i32 %offset, i32 0, i32 19, i32 0)
  %at = getelementptr <4 x i32>, ptr addrspace(1) %words, i32 %item
  store <4 x i32> %loaded, ptr addrspace(1) %at

  %pair = shufflevector <4 x i32> %loaded, <4 x i32> poison, <2 x i32> <i32 0, i32 1>
  %sums = add <2 x i32> %pair, splat (i32 10)
  %target = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %halves, i16 4, i32 2, i32 u0x16000)
  call void @llvm.amdgcn.struct.ptr.tbuffer.store(<2 x i32> %sums, ptr addrspace(8) %target, i32 %item, i32 0, i32 0, i32 27, i32 0)
  ret void
}
