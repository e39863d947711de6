; A kernel reaches its private memory on every system, and on HSA and Mesa from the descriptor in s[0:3].
; RUN: wavelift run %s --mcpu gfx900 --grid 130 --block 65 --arg u32[130] --arg u32=3 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx600 --code-object-version 2 --grid 130 --block 65 --arg u32[130] --arg u32=3 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx803 --mtriple amdgcn--mesa3d --grid 130 --block 65 --arg u32[130] --arg u32=3 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx700 --mtriple amdgcn-- --grid 130 --block 65 --arg u32[130] --arg u32=3 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx906 --mtriple amdgcn--amdpal --grid 130 --block 65 --arg u32[130] --arg u32=3 --print 0 | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn--mesa3d --emit obj | wavelift inspect - | FileCheck %s --check-prefix=INPUT

; CHECK: arg0[56] = 56 57 58 59 60 61 62 63{{$}}
; CHECK: arg0[64] = 64 0 0
; INPUT: input s[0:3] ScratchDescriptor
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %index) {
  %array = alloca [10 x i32], addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %index
  store volatile i32 %id, ptr addrspace(5) %element
  %again = load volatile i32, ptr addrspace(5) %element
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %again, ptr addrspace(1) %slot
  ret void
}
