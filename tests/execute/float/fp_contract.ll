; (1 + e) * (1 - e) - 1 is 0 if the product is rounded, and -e * e if it is fused. e is 2^-13, or 2^-6 for half.
; RUN: wavelift run %s --kernel scalar --mcpu gfx906 --fp-contract off --arg f32[8]=9 --arg f32=0x3f800400 --arg f32=0x3f7ff800 --arg f32=-1 --arg f32=1 --print 0 \
; RUN:   | FileCheck %s --match-full-lines --check-prefix=OFF
; RUN: wavelift run %s --kernel scalar --mcpu gfx906 --arg f32[8]=9 --arg f32=0x3f800400 --arg f32=0x3f7ff800 --arg f32=-1 --arg f32=1 --print 0 \
; RUN:   | FileCheck %s --match-full-lines --check-prefix=ON
; RUN: wavelift run %s --kernel scalar --mcpu gfx906 -fp-contract=fast --arg f32[8]=9 --arg f32=0x3f800400 --arg f32=0x3f7ff800 --arg f32=-1 --arg f32=1 --print 0 \
; RUN:   | FileCheck %s --match-full-lines --check-prefix=FAST
; RUN: wavelift run %s --kernel halves --mcpu gfx803 --fp-contract=off --arg f16[4] --arg f16x2=0x3c10 --arg f16x2=0x3be0 --arg f16x2=-1 --print 0 \
; RUN:   | FileCheck %s --match-full-lines --check-prefix=HALF-OFF
; RUN: wavelift run %s --kernel halves --mcpu gfx900 --fp-contract=off --arg f16[4] --arg f16x2=0x3c10 --arg f16x2=0x3be0 --arg f16x2=-1 --print 0 \
; RUN:   | FileCheck %s --match-full-lines --check-prefix=HALF-OFF
; RUN: wavelift run %s --kernel halves --mcpu gfx1150 --fp-contract=off --arg f16[4] --arg f16x2=0x3c10 --arg f16x2=0x3be0 --arg f16x2=-1 --print 0 \
; RUN:   | FileCheck %s --match-full-lines --check-prefix=HALF-OFF
; RUN: wavelift run %s --kernel halves --mcpu gfx803 --fp-contract=on --arg f16[4] --arg f16x2=0x3c10 --arg f16x2=0x3be0 --arg f16x2=-1 --print 0 \
; RUN:   | FileCheck %s --match-full-lines --check-prefix=HALF-ON
; RUN: wavelift run %s --kernel halves --mcpu gfx900 --fp-contract=on --arg f16[4] --arg f16x2=0x3c10 --arg f16x2=0x3be0 --arg f16x2=-1 --print 0 \
; RUN:   | FileCheck %s --match-full-lines --check-prefix=HALF-ON
; RUN: wavelift run %s --kernel halves --mcpu gfx1150 --fp-contract=on --arg f16[4] --arg f16x2=0x3c10 --arg f16x2=0x3be0 --arg f16x2=-1 --print 0 \
; RUN:   | FileCheck %s --match-full-lines --check-prefix=HALF-ON
; RUN: wavelift run %s --kernel halves --mcpu gfx803 --fp-contract=fast --arg f16[4] --arg f16x2=0x3c10 --arg f16x2=0x3be0 --arg f16x2=-1 --print 0 \
; RUN:   | FileCheck %s --match-full-lines --check-prefix=HALF-FAST
; RUN: wavelift run %s --kernel halves --mcpu gfx900 --fp-contract=fast --arg f16[4] --arg f16x2=0x3c10 --arg f16x2=0x3be0 --arg f16x2=-1 --print 0 \
; RUN:   | FileCheck %s --match-full-lines --check-prefix=HALF-FAST
; RUN: wavelift run %s --kernel halves --mcpu gfx1150 --fp-contract=fast --arg f16[4] --arg f16x2=0x3c10 --arg f16x2=0x3be0 --arg f16x2=-1 --print 0 \
; RUN:   | FileCheck %s --match-full-lines --check-prefix=HALF-FAST

; OFF: arg0[0] = 0.0 0.0 0.0 0.0 0.0 -1.4901161e-8 -1.4901161e-8 0.0
; ON: arg0[0] = 0.0 0.0 0.0 0.0 -1.4901161e-8 -1.4901161e-8 -1.4901161e-8 0.0
; FAST: arg0[0] = -1.4901161e-8 -1.4901161e-8 1.4901161e-8 -1.4901161e-8 -1.4901161e-8 -1.4901161e-8 -1.4901161e-8 0.0
define amdgpu_kernel void @scalar(ptr addrspace(1) %out, float %a, float %b, float %minus_one, float %one) {
  %p0 = fmul float %a, %b
  %sum = fadd float %minus_one, %p0
  %p1 = fmul float %a, %b
  %difference = fsub float %p1, %one
  %p2 = fmul float %a, %b
  %reversed = fsub float %one, %p2
  %p3 = fmul float %a, %b
  %one_flag = fadd contract float %p3, %minus_one
  %muladd = call float @llvm.fmuladd(float %a, float %b, float %minus_one)
  %p5 = fmul contract float %a, %b
  %both_flags = fadd contract float %p5, %minus_one
  %flagged_muladd = call contract float @llvm.fmuladd(float %a, float %b, float %minus_one)
  %p7 = fmul float %a, %b
  %rounded = call float @llvm.arithmetic.fence(float %p7)
  %fenced = fadd float %rounded, %minus_one
  %r0 = insertelement <8 x float> poison, float %sum, i32 0
  %r1 = insertelement <8 x float> %r0, float %difference, i32 1
  %r2 = insertelement <8 x float> %r1, float %reversed, i32 2
  %r3 = insertelement <8 x float> %r2, float %one_flag, i32 3
  %r4 = insertelement <8 x float> %r3, float %muladd, i32 4
  %r5 = insertelement <8 x float> %r4, float %both_flags, i32 5
  %r6 = insertelement <8 x float> %r5, float %flagged_muladd, i32 6
  %r7 = insertelement <8 x float> %r6, float %fenced, i32 7
  store <8 x float> %r7, ptr addrspace(1) %out
  ret void
}

; HALF-OFF: arg0[0] = 0.0 0.0 0.0 0.0
; HALF-ON: arg0[0] = 0.0 0.0 -0.00024414063 -0.00024414063
; HALF-FAST: arg0[0] = -0.00024414063 -0.00024414063 -0.00024414063 -0.00024414063
define amdgpu_kernel void @halves(ptr addrspace(1) %out, <2 x half> %a, <2 x half> %b, <2 x half> %c) {
  %product = fmul <2 x half> %a, %b
  %sum = fadd <2 x half> %product, %c
  %muladd = call <2 x half> @llvm.fmuladd(<2 x half> %a, <2 x half> %b, <2 x half> %c)
  %both = shufflevector <2 x half> %sum, <2 x half> %muladd, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  store <4 x half> %both, ptr addrspace(1) %out
  ret void
}
