; The header holds the group counts, the global sizes and the group sizes. Without one, reading it is refused.
; RUN: wavelift run %s --mcpu gfx600 --mtriple amdgcn-- --grid 8,15,42 --block 4,5,6 --arg u32[9] --print 0 | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx900 --mtriple amdgcn--amdpal --abi classic | FileCheck %s --check-prefix=PAL
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s --check-prefix=HSA
; RUN: not wavelift compile %s --mcpu gfx900 --mtriple amdgcn-mesa-mesa3d 2>&1 | FileCheck %s --check-prefix=MESA

; CHECK:      arg0[0] = 2 3 7 8 15 42 4 5{{$}}
; CHECK-NEXT: arg0[8] = 6{{$}}
; PAL:  s_load_dword{{.*}}, 0x0{{$}}
; HSA:  error: in function k void (ptr addrspace(1)): non-hsa intrinsic with hsa target
; MESA: error: in function k void (ptr addrspace(1)): llvm.r600.read needs the header
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %ngroups.x = call i32 @llvm.r600.read.ngroups.x()
  %ngroups.y = call i32 @llvm.r600.read.ngroups.y()
  %ngroups.z = call i32 @llvm.r600.read.ngroups.z()
  %global.size.x = call i32 @llvm.r600.read.global.size.x()
  %global.size.y = call i32 @llvm.r600.read.global.size.y()
  %global.size.z = call i32 @llvm.r600.read.global.size.z()
  %local.size.x = call i32 @llvm.r600.read.local.size.x()
  %local.size.y = call i32 @llvm.r600.read.local.size.y()
  %local.size.z = call i32 @llvm.r600.read.local.size.z()
  %1 = insertvalue [9 x i32] poison, i32 %ngroups.x, 0
  %2 = insertvalue [9 x i32] %1, i32 %ngroups.y, 1
  %3 = insertvalue [9 x i32] %2, i32 %ngroups.z, 2
  %4 = insertvalue [9 x i32] %3, i32 %global.size.x, 3
  %5 = insertvalue [9 x i32] %4, i32 %global.size.y, 4
  %6 = insertvalue [9 x i32] %5, i32 %global.size.z, 5
  %7 = insertvalue [9 x i32] %6, i32 %local.size.x, 6
  %8 = insertvalue [9 x i32] %7, i32 %local.size.y, 7
  %9 = insertvalue [9 x i32] %8, i32 %local.size.z, 8
  store [9 x i32] %9, ptr addrspace(1) %out
  ret void
}
