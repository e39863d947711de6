; Conversions of 8-bit floats. With a bias of 8, 0x40 is 1.0 and 0x48 is 2.0. On gfx950 the bias is 7.

target triple = "amdgcn-amd-amdhsa"

; RUN: wavelift run %s --verify --mcpu gfx942 --kernel both_ways --grid 1 --arg f32=1 --arg u32=0x11223344 --arg u32[3] --arg f32[3] --print 2 --print 3 | FileCheck %s --check-prefix=BOTH-WAYS
; BOTH-WAYS: arg2[0] = 287459392 1212166980 289420100
; BOTH-WAYS: arg3[0] = 1.0 2.0 2.0
; RUN: wavelift run %s --verify --mcpu gfx950 --kernel both_ways --grid 1 --arg f32=1 --arg u32=0x11223344 --arg u32[3] --arg f32[3] --print 2 --print 3 | FileCheck %s --check-prefix=OCP
; OCP: arg2[0] = 287457336 1077424964 288895812
; OCP: arg3[0] = 1.0 2.0 2.0
define amdgpu_kernel void @both_ways(float %x, i32 %old, ptr addrspace(1) %out, ptr addrspace(1) %floats) {
  %low = call i32 @llvm.amdgcn.cvt.pk.fp8.f32(float %x, float 2.0, i32 %old, i1 false)
  %high = call i32 @llvm.amdgcn.cvt.pk.fp8.f32(float %x, float 2.0, i32 %old, i1 true)
  %third = call i32 @llvm.amdgcn.cvt.sr.fp8.f32(float %x, i32 0, i32 %old, i32 2)
  %pair = call <2 x float> @llvm.amdgcn.cvt.pk.f32.fp8(i32 %high, i1 true)
  %first = extractelement <2 x float> %pair, i32 0
  %second = extractelement <2 x float> %pair, i32 1
  %byte = call float @llvm.amdgcn.cvt.f32.fp8(i32 %low, i32 1)
  %at.low = getelementptr i32, ptr addrspace(1) %out, i32 0
  store i32 %low, ptr addrspace(1) %at.low, align 4
  %at.high = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %high, ptr addrspace(1) %at.high, align 4
  %at.third = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %third, ptr addrspace(1) %at.third, align 4
  %at.first = getelementptr float, ptr addrspace(1) %floats, i32 0
  store float %first, ptr addrspace(1) %at.first, align 4
  %at.second = getelementptr float, ptr addrspace(1) %floats, i32 1
  store float %second, ptr addrspace(1) %at.second, align 4
  %at.byte = getelementptr float, ptr addrspace(1) %floats, i32 2
  store float %byte, ptr addrspace(1) %at.byte, align 4
  ret void
}

; Each byte of a VGPR, which the instruction picks itself. 0x50 is 4.0 and 0xc0 is -1.0.
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel each_byte --grid 1 --arg u32[1]=0xc0504840 --arg f32[4] --print 1 | FileCheck %s --check-prefix=EACH-BYTE
; EACH-BYTE: arg1[0] = 1.0 2.0 4.0 -1.0
define amdgpu_kernel void @each_byte(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %packed = load i32, ptr addrspace(1) %at
  %byte0 = call float @llvm.amdgcn.cvt.f32.fp8(i32 %packed, i32 0)
  %byte1 = call float @llvm.amdgcn.cvt.f32.fp8(i32 %packed, i32 1)
  %byte2 = call float @llvm.amdgcn.cvt.f32.fp8(i32 %packed, i32 2)
  %byte3 = call float @llvm.amdgcn.cvt.f32.fp8(i32 %packed, i32 3)
  %one = insertelement <4 x float> poison, float %byte0, i32 0
  %two = insertelement <4 x float> %one, float %byte1, i32 1
  %three = insertelement <4 x float> %two, float %byte2, i32 2
  %four = insertelement <4 x float> %three, float %byte3, i32 3
  store <4 x float> %four, ptr addrspace(1) %out
  ret void
}

; 1.0 is 0x40 as a bf8 of gfx942, and 0x3c as one of gfx950. The greatest random number rounds 1.0625 up to 1.25.
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel bf8 --grid 1 --arg f32=1.0625 --arg u32[1] --arg f32[3] --print 1 --print 2 | FileCheck %s --check-prefixes=BF8-FNUZ,BF8
; RUN: wavelift run %s --verify --mcpu gfx950 --kernel bf8 --grid 1 --arg f32=1.0625 --arg u32[1] --arg f32[3] --print 1 --print 2 | FileCheck %s --check-prefixes=BF8-OCP,BF8
; BF8-FNUZ: arg1[0] = 1090569280
; BF8-OCP: arg1[0] = 1023459388
; BF8: arg2[0] = 1.0 -2.0 1.25
define amdgpu_kernel void @bf8(float %x, ptr addrspace(1) %out, ptr addrspace(1) %floats) {
  %low = call i32 @llvm.amdgcn.cvt.pk.bf8.f32(float %x, float -2.0, i32 0, i1 false)
  %all = call i32 @llvm.amdgcn.cvt.sr.bf8.f32(float %x, i32 -1, i32 %low, i32 3)
  store i32 %all, ptr addrspace(1) %out
  %pair = call <2 x float> @llvm.amdgcn.cvt.pk.f32.bf8(i32 %all, i1 false)
  store <2 x float> %pair, ptr addrspace(1) %floats
  %top = call float @llvm.amdgcn.cvt.f32.bf8(i32 %all, i32 3)
  %at.top = getelementptr float, ptr addrspace(1) %floats, i32 2
  store float %top, ptr addrspace(1) %at.top, align 4
  ret void
}
