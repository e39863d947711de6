; The compiler and the launcher agree on where each argument is.

; RUN: wavelift run %s --mcpu gfx803 --verify --kernel mixed --grid 1 --arg f32[8] --arg f32[]=1 --arg f32=2 \
; RUN:   --arg i32=3 --arg i8=4 --arg f16=5 --arg i32x3=0,0,6 --arg hex=0700000008000000 --print 0 \
; RUN:   | FileCheck %s --check-prefix=MIXED
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel mixed --grid 1 --arg f32[8] --arg f32[]=1 --arg f32=2 \
; RUN:   --arg i32=3 --arg i8=4 --arg f16=5 --arg i32x3=0,0,6 --arg hex=0700000008000000 --print 0 \
; RUN:   | FileCheck %s --check-prefix=MIXED
; RUN: wavelift run %s --mcpu gfx1100 --verify --kernel mixed --grid 1 --arg f32[8] --arg f32[]=1 --arg f32=2 \
; RUN:   --arg i32=3 --arg i8=4 --arg f16=5 --arg i32x3=0,0,6 --arg hex=0700000008000000 --print 0 \
; RUN:   | FileCheck %s --check-prefix=MIXED
; MIXED: arg0[0] = 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0{{$}}
define amdgpu_kernel void @mixed(ptr addrspace(1) %out, ptr addrspace(1) %in, float %b, i32 %int, i8 %byte, half %half,
                                 <3 x i32> %vector, { i8, i32 } %struct) {
  %a = load float, ptr addrspace(1) %in
  %c = sitofp i32 %int to float
  %d = sitofp i8 %byte to float
  %e = fpext half %half to float
  %third = extractelement <3 x i32> %vector, i32 2
  %f = sitofp i32 %third to float
  %small = extractvalue { i8, i32 } %struct, 0
  %g = sitofp i8 %small to float
  %large = extractvalue { i8, i32 } %struct, 1
  %h = sitofp i32 %large to float
  %1 = insertelement <8 x float> poison, float %a, i32 0
  %2 = insertelement <8 x float> %1, float %b, i32 1
  %3 = insertelement <8 x float> %2, float %c, i32 2
  %4 = insertelement <8 x float> %3, float %d, i32 3
  %5 = insertelement <8 x float> %4, float %e, i32 4
  %6 = insertelement <8 x float> %5, float %f, i32 5
  %7 = insertelement <8 x float> %6, float %g, i32 6
  %8 = insertelement <8 x float> %7, float %h, i32 7
  store <8 x float> %8, ptr addrspace(1) %out
  ret void
}

; Each lane indexes a byref argument for itself, and through a flat pointer.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel by_reference --grid 4 --arg u16[4] --arg u8=1 \
; RUN:   --arg u16=10,20,30,40 --arg u16=5 --print 0 | FileCheck %s --check-prefix=BY-REFERENCE
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel by_reference --grid 4 --arg u16[4] --arg u8=1 \
; RUN:   --arg u16=10,20,30,40 --arg u16=5 --print 0 | FileCheck %s --check-prefix=BY-REFERENCE
; RUN: wavelift run %s --mcpu gfx1100 --verify --kernel by_reference --grid 4 --arg u16[4] --arg u8=1 \
; RUN:   --arg u16=10,20,30,40 --arg u16=5 --print 0 | FileCheck %s --check-prefix=BY-REFERENCE
; BY-REFERENCE: arg0[0] = 46 36 26 16{{$}}
define amdgpu_kernel void @by_reference(ptr addrspace(1) %out, i8 %before, ptr addrspace(4) byref([4 x i16]) %table,
    i16 %after) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %index = sub i32 3, %id
  %flat = addrspacecast ptr addrspace(4) %table to ptr
  %at = getelementptr i16, ptr %flat, i32 %index
  %entry = load i16, ptr %at
  %one = zext i8 %before to i16
  %both = add i16 %one, %after
  %sum = add i16 %entry, %both
  %out.to = getelementptr i16, ptr addrspace(1) %out, i32 %id
  store i16 %sum, ptr addrspace(1) %out.to
  ret void
}

; The hidden arguments give the whole groups, the size of a group, the rest, the global offset and the dimensions. The
; dispatch packet gives the size of the grid.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel hidden --grid 14,4 --block 4,2 --global-offset 70,80 \
; RUN:   --arg u32[6] --arg u8=0 --print 0 | FileCheck %s --check-prefix=HIDDEN
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel hidden --grid 14,4 --block 4,2 --global-offset 70,80 \
; RUN:   --arg u32[6] --arg u8=0 --print 0 | FileCheck %s --check-prefix=HIDDEN
; RUN: wavelift run %s --mcpu gfx1100 --verify --kernel hidden --grid 14,4 --block 4,2 --global-offset 70,80 \
; RUN:   --arg u32[6] --arg u8=0 --print 0 | FileCheck %s --check-prefix=HIDDEN
; HIDDEN: arg0[0] = 3 4 2 80 2 14{{$}}
define amdgpu_kernel void @hidden(ptr addrspace(1) %out, i8 %odd) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %groups = load i32, ptr addrspace(4) %hidden
  %size.at = getelementptr i8, ptr addrspace(4) %hidden, i32 12
  %size.raw = load i16, ptr addrspace(4) %size.at
  %size = zext i16 %size.raw to i32
  %rest.at = getelementptr i8, ptr addrspace(4) %hidden, i32 18
  %rest.raw = load i16, ptr addrspace(4) %rest.at
  %rest = zext i16 %rest.raw to i32
  %offset.at = getelementptr i8, ptr addrspace(4) %hidden, i32 48
  %offset.raw = load i64, ptr addrspace(4) %offset.at
  %offset = trunc i64 %offset.raw to i32
  %dimensions.at = getelementptr i8, ptr addrspace(4) %hidden, i32 64
  %dimensions.raw = load i16, ptr addrspace(4) %dimensions.at
  %dimensions = zext i16 %dimensions.raw to i32
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %grid.at = getelementptr i8, ptr addrspace(4) %packet, i32 12
  %grid = load i32, ptr addrspace(4) %grid.at
  %1 = insertvalue [6 x i32] poison, i32 %groups, 0
  %2 = insertvalue [6 x i32] %1, i32 %size, 1
  %3 = insertvalue [6 x i32] %2, i32 %rest, 2
  %4 = insertvalue [6 x i32] %3, i32 %offset, 3
  %5 = insertvalue [6 x i32] %4, i32 %dimensions, 4
  %6 = insertvalue [6 x i32] %5, i32 %grid, 5
  store [6 x i32] %6, ptr addrspace(1) %out
  ret void
}
