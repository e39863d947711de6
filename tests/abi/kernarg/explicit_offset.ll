; Explicit arguments start at 0, or after a header of 36 bytes. The header is added after alignment.
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn-amd-amdhsa | FileCheck %s --check-prefix=NONE
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn-mesa-mesa3d | FileCheck %s --check-prefix=NONE
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn-amd-amdpal | FileCheck %s --check-prefix=NONE
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn-- | FileCheck %s --check-prefix=HEADER
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn-amd-amdhsa --abi classic | FileCheck %s --check-prefix=NONE
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn-mesa-mesa3d --abi classic | FileCheck %s --check-prefix=NONE
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn-amd-amdpal --abi classic | FileCheck %s --check-prefix=HEADER
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn-- --abi classic | FileCheck %s --check-prefix=HEADER

; NONE:   s_load_dword{{(x[248])?}} {{.*}}, 0x20{{$}}
; HEADER: s_load_dword{{(x[248])?}} {{.*}}, 0x44{{$}}
define amdgpu_kernel void @k(i8, <8 x i32> %vector) {
  %first = extractelement <8 x i32> %vector, i32 0
  store volatile i32 %first, ptr addrspace(3) null
  ret void
}
