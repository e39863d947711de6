; Float intrinsics, on inputs whose results are exact even where the instruction approximates.
;
; RUN: wavelift run %s --verify --mcpu gfx803 --grid 8 --arg f32[200] --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx900 --grid 8 --arg f32[200] --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx1201 --grid 8 --arg f32[200] --print 0 | FileCheck %s --full-output

target triple = "amdgcn-amd-amdhsa"

@a = internal addrspace(4) constant [8 x float] [
  float 0.25, float 1.0, float 4.0, float 16.0, float 0.0625, float 64.0, float 256.0, float 1024.0]
@b = internal addrspace(4) constant [8 x float] [
  float -2.5, float -1.5, float -0.25, float 0.5, float 0.75, float 1.5, float 2.5, float 7.25]
@c = internal addrspace(4) constant [8 x float] [
  float 0.0, float 1.0, float -1.0, float 2.0, float -3.0, float 5.0, float 3.0, float -2.0]

define internal void @put(ptr addrspace(1) %out, i32 %row, float %value) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [8 x float], ptr addrspace(1) %out, i32 %row, i32 %lane
  store float %value, ptr addrspace(1) %at
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr float, ptr addrspace(4) @a, i32 %lane
  %a = load float, ptr addrspace(4) %a.at
  %b.at = getelementptr float, ptr addrspace(4) @b, i32 %lane
  %b = load float, ptr addrspace(4) %b.at
  %c.at = getelementptr float, ptr addrspace(4) @c, i32 %lane
  %c = load float, ptr addrspace(4) %c.at

  %root = call float @llvm.amdgcn.sqrt.f32(float %a)
  call void @put(ptr addrspace(1) %out, i32 0, float %root)
; CHECK: arg0[0] = 0.5 1.0 2.0 4.0 0.25 8.0 16.0 32.0

  %rsq = call float @llvm.amdgcn.rsq.f32(float %a)
  call void @put(ptr addrspace(1) %out, i32 1, float %rsq)
; CHECK-NEXT: arg0[8] = 2.0 1.0 0.5 0.25 4.0 0.125 0.0625 0.03125

  %clamped = call float @llvm.amdgcn.rsq.clamp.f32(float %a)
  call void @put(ptr addrspace(1) %out, i32 2, float %clamped)
; CHECK-NEXT: arg0[16] = 2.0 1.0 0.5 0.25 4.0 0.125 0.0625 0.03125

  %log = call float @llvm.amdgcn.log.f32(float %a)
  call void @put(ptr addrspace(1) %out, i32 3, float %log)
; CHECK-NEXT: arg0[24] = -2.0 0.0 2.0 4.0 -4.0 6.0 8.0 10.0

  %exp = call float @llvm.amdgcn.exp2.f32(float %c)
  call void @put(ptr addrspace(1) %out, i32 4, float %exp)
; CHECK-NEXT: arg0[32] = 1.0 2.0 0.5 4.0 0.125 32.0 8.0 0.25

  %sin.turns = fadd float %c, 0.25
  %sin = call float @llvm.amdgcn.sin.f32(float %sin.turns)
  call void @put(ptr addrspace(1) %out, i32 5, float %sin)
; CHECK-NEXT: arg0[40] = 1.0 1.0 1.0 1.0 1.0 1.0 1.0 1.0

  %cos.turns = fmul float %c, 0.5
  %cos = call float @llvm.amdgcn.cos.f32(float %cos.turns)
  call void @put(ptr addrspace(1) %out, i32 6, float %cos)
; CHECK-NEXT: arg0[48] = 1.0 -1.0 -1.0 1.0 -1.0 -1.0 -1.0 1.0

  %fract = call float @llvm.amdgcn.fract.f32(float %b)
  call void @put(ptr addrspace(1) %out, i32 7, float %fract)
; CHECK-NEXT: arg0[56] = 0.5 0.5 0.75 0.5 0.75 0.5 0.5 0.25

  %mantissa = call float @llvm.amdgcn.frexp.mant.f32(float %b)
  call void @put(ptr addrspace(1) %out, i32 8, float %mantissa)
; CHECK-NEXT: arg0[64] = -0.625 -0.75 -0.5 0.5 0.75 0.75 0.625 0.90625

  %exponent.whole = call i32 @llvm.amdgcn.frexp.exp.i32.f32(float %b)
  %exponent = sitofp i32 %exponent.whole to float
  call void @put(ptr addrspace(1) %out, i32 9, float %exponent)
; CHECK-NEXT: arg0[72] = 2.0 1.0 -1.0 0.0 0.0 1.0 2.0 3.0

  %negative.is = call i1 @llvm.amdgcn.class.f32(float %c, i32 8)
  %negative = uitofp i1 %negative.is to float
  call void @put(ptr addrspace(1) %out, i32 10, float %negative)
; CHECK-NEXT: arg0[80] = 0.0 0.0 1.0 0.0 1.0 0.0 0.0 1.0

  %median = call float @llvm.amdgcn.fmed3.f32(float %a, float %b, float %c)
  call void @put(ptr addrspace(1) %out, i32 11, float %median)
; CHECK-NEXT: arg0[88] = 0.0 1.0 -0.25 2.0 0.0625 5.0 3.0 7.25

  %legacy = call float @llvm.amdgcn.fmul.legacy(float %c, float 0x7FF0000000000000)
  call void @put(ptr addrspace(1) %out, i32 12, float %legacy)
; CHECK-NEXT: arg0[96] = 0.0 inf -inf inf -inf inf inf -inf

  %quotient = call float @llvm.amdgcn.fdiv.fast(float %c, float %a)
  call void @put(ptr addrspace(1) %out, i32 13, float %quotient)
; CHECK-NEXT: arg0[104] = 0.0 1.0 -0.25 0.125 -48.0 0.078125 0.01171875 -0.001953125

  %fixed = call float @llvm.amdgcn.div.fixup.f32(float %a, float %c, float %b)
  call void @put(ptr addrspace(1) %out, i32 14, float %fixed)
; CHECK-NEXT: arg0[112] = -inf -1.0 4.0 16.0 -0.0625 64.0 256.0 -1024.0

  %halves.pair = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %a, float %b)
  %halves.high = extractelement <2 x half> %halves.pair, i32 1
  %halves = fpext half %halves.high to float
  call void @put(ptr addrspace(1) %out, i32 15, float %halves)
; CHECK-NEXT: arg0[120] = -2.5 -1.5 -0.25 0.5 0.75 1.5 2.5 7.25

  %byte.word = call i32 @llvm.amdgcn.cvt.pk.u8.f32(float %c, i32 1, i32 65283)
  %byte = uitofp i32 %byte.word to float
  call void @put(ptr addrspace(1) %out, i32 16, float %byte)
; CHECK-NEXT: arg0[128] = 3.0 259.0 3.0 515.0 3.0 1283.0 771.0 3.0

  %lround.whole = call i32 @llvm.lround.i32.f32(float %b)
  %lround = sitofp i32 %lround.whole to float
  call void @put(ptr addrspace(1) %out, i32 17, float %lround)
; CHECK-NEXT: arg0[136] = -3.0 -2.0 0.0 1.0 1.0 2.0 3.0 7.0

  %llround.whole = call i64 @llvm.llround.i64.f32(float %b)
  %llround = sitofp i64 %llround.whole to float
  call void @put(ptr addrspace(1) %out, i32 18, float %llround)
; CHECK-NEXT: arg0[144] = -3.0 -2.0 0.0 1.0 1.0 2.0 3.0 7.0

  %llrint.whole = call i64 @llvm.llrint.i64.f32(float %b)
  %llrint = sitofp i64 %llrint.whole to float
  call void @put(ptr addrspace(1) %out, i32 19, float %llrint)
; CHECK-NEXT: arg0[152] = -2.0 -2.0 0.0 0.0 1.0 2.0 2.0 7.0

  %least.pair = call float @llvm.minimumnum.f32(float %b, float %c)
  %least = call float @llvm.minimumnum.f32(float 0x7FF8000000000000, float %least.pair)
  call void @put(ptr addrspace(1) %out, i32 20, float %least)
; CHECK-NEXT: arg0[160] = -2.5 -1.5 -1.0 0.5 -3.0 1.5 2.5 -2.0

  %most.pair = call float @llvm.maximumnum.f32(float %b, float %c)
  %most = call float @llvm.maximumnum.f32(float 0x7FF8000000000000, float %most.pair)
  call void @put(ptr addrspace(1) %out, i32 21, float %most)
; CHECK-NEXT: arg0[168] = 0.0 1.0 -0.25 2.0 0.75 5.0 3.0 7.25

  %lowest.low = insertelement <2 x float> poison, float %b, i32 0
  %lowest.pair = insertelement <2 x float> %lowest.low, float %c, i32 1
  %lowest = call float @llvm.vector.reduce.fminimum.v2f32(<2 x float> %lowest.pair)
  call void @put(ptr addrspace(1) %out, i32 22, float %lowest)
; CHECK-NEXT: arg0[176] = -2.5 -1.5 -1.0 0.5 -3.0 1.5 2.5 -2.0

  %highest.low = insertelement <2 x float> poison, float %b, i32 0
  %highest.pair = insertelement <2 x float> %highest.low, float %c, i32 1
  %highest = call float @llvm.vector.reduce.fmaximum.v2f32(<2 x float> %highest.pair)
  call void @put(ptr addrspace(1) %out, i32 23, float %highest)
; CHECK-NEXT: arg0[184] = 0.0 1.0 -0.25 2.0 0.75 5.0 3.0 7.25

  %fenced = call float @llvm.arithmetic.fence.f32(float %b)
  call void @put(ptr addrspace(1) %out, i32 24, float %fenced)
; CHECK-NEXT: arg0[192] = -2.5 -1.5 -0.25 0.5 0.75 1.5 2.5 7.25
  ret void
}
