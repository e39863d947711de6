; An LDS access may rely only on the alignment that it states, and each variable gets the alignment that it asks for.

@byte = internal addrspace(3) global i8 poison, align 1
@words = internal addrspace(3) global [16 x i32] poison, align 16
@wide = internal addrspace(3) global <4 x double> poison, align 32
@dynamic = external addrspace(3) global [0 x i32], align 64

; RUN: wavelift run %s --mcpu gfx803 --verify --kernel stated --grid 1 --arg u32[6] --arg u32[16]=iota --arg u32=1 \
; RUN:   --print 0 | FileCheck %s --check-prefix=STATED
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel stated --grid 1 --arg u32[6] --arg u32[16]=iota --arg u32=1 \
; RUN:   --print 0 | FileCheck %s --check-prefix=STATED
; RUN: wavelift run %s --mcpu gfx1150 --verify --kernel stated --grid 1 --arg u32[6] --arg u32[16]=iota --arg u32=1 \
; RUN:   --print 0 | FileCheck %s --check-prefix=STATED
; RUN: wavelift run %s --mcpu gfx900 --mattr=-unaligned-access-mode --verify --kernel stated --grid 1 --arg u32[6] \
; RUN:   --arg u32[16]=iota --arg u32=1 --print 0 | FileCheck %s --check-prefix=STATED
; RUN: wavelift run %s --mcpu gfx1150 --mattr=-unaligned-access-mode --verify --kernel stated --grid 1 --arg u32[6] \
; RUN:   --arg u32[16]=iota --arg u32=1 --print 0 | FileCheck %s --check-prefix=STATED
; STATED: arg0[0] = 1 2 3 4 5 6{{$}}
define amdgpu_kernel void @stated(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %one) {
  %all = load <16 x i32>, ptr addrspace(1) %in
  store volatile <16 x i32> %all, ptr addrspace(3) @words, align 16
  %pair.at = getelementptr i32, ptr addrspace(3) @words, i32 %one
  %pair = load <2 x i32>, ptr addrspace(3) %pair.at, align 4
  store <2 x i32> %pair, ptr addrspace(1) %out
  %four.at = getelementptr i32, ptr addrspace(3) %pair.at, i32 2
  %four = load <4 x i32>, ptr addrspace(3) %four.at, align 4
  %rest = getelementptr i32, ptr addrspace(1) %out, i32 2
  store <4 x i32> %four, ptr addrspace(1) %rest, align 4
  ret void
}

; The masks come at run time, so that nothing is folded.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel padded --dynamic-lds 4 --arg u32[2]=9 --arg u32x2=31,63 \
; RUN:   --print 0 | FileCheck %s --check-prefix=PADDED
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel padded --dynamic-lds 4 --arg u32[2]=9 --arg u32x2=31,63 \
; RUN:   --print 0 | FileCheck %s --check-prefix=PADDED
; RUN: wavelift run %s --mcpu gfx1150 --verify --kernel padded --dynamic-lds 4 --arg u32[2]=9 --arg u32x2=31,63 \
; RUN:   --print 0 | FileCheck %s --check-prefix=PADDED
; PADDED: arg0[0] = 0 0{{$}}
define amdgpu_kernel void @padded(ptr addrspace(1) %out, <2 x i32> %masks) {
  store volatile i8 1, ptr addrspace(3) @byte
  store volatile <4 x double> zeroinitializer, ptr addrspace(3) @wide
  store volatile i32 2, ptr addrspace(3) @dynamic
  %first = insertelement <2 x ptr addrspace(3)> poison, ptr addrspace(3) @wide, i32 0
  %both = insertelement <2 x ptr addrspace(3)> %first, ptr addrspace(3) @dynamic, i32 1
  %addresses = ptrtoint <2 x ptr addrspace(3)> %both to <2 x i32>
  %low = and <2 x i32> %addresses, %masks
  store <2 x i32> %low, ptr addrspace(1) %out
  ret void
}
