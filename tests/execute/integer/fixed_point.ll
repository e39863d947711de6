; Fixed-point products and quotients, which round down. The values were worked out with exact integers.
;
; RUN: wavelift run %s --verify --mcpu gfx803 --grid 1 --arg u32=0 --arg i64[31] --print 1 | FileCheck %s
; RUN: wavelift run %s --verify --mcpu gfx900 --grid 1 --arg u32=0 --arg i64[31] --print 1 | FileCheck %s
; RUN: wavelift run %s --verify --mcpu gfx1100 --mattr=+wavefrontsize64 --grid 1 --arg u32=0 --arg i64[31] --print 1 | FileCheck %s

; CHECK: arg1[0] = -26 120 -128 127 255 -6 26 127
; CHECK: arg1[8] = -128 255 -98306 491520 -2147483648 2147483647 4294967295 -21846
; CHECK: arg1[16] = 109226 2147483647 -2147483648 4294967295 -3221225474 16106127360 -9223372036854775808 9223372036854775807
; CHECK: arg1[24] = -1 -715827883 3579139413 9223372036854775807 -9223372036854775808 -1 49

target triple = "amdgcn-amd-amdhsa"

define internal void @put(ptr addrspace(1) %out, i32 %index, i64 %value) {
  %at = getelementptr i64, ptr addrspace(1) %out, i32 %index
  store i64 %value, ptr addrspace(1) %at
  ret void
}

; `%zero` keeps the operands from being constants.
define amdgpu_kernel void @k(i32 %zero, ptr addrspace(1) %out) {
  %zero8 = trunc i32 %zero to i8
  %zero32 = freeze i32 %zero
  %zero64 = zext i32 %zero to i64

  ; Gives -26.
  %a0 = xor i8 -24, %zero8
  %b0 = xor i8 17, %zero8
  %r0 = call i8 @llvm.smul.fix.i8(i8 %a0, i8 %b0, i32 4)
  %w0 = sext i8 %r0 to i64
  call void @put(ptr addrspace(1) %out, i32 0, i64 %w0)

  ; Gives 120.
  %a1 = xor i8 48, %zero8
  %b1 = xor i8 40, %zero8
  %r1 = call i8 @llvm.umul.fix.i8(i8 %a1, i8 %b1, i32 4)
  %w1 = zext i8 %r1 to i64
  call void @put(ptr addrspace(1) %out, i32 1, i64 %w1)

  ; Gives -128.
  %a2 = xor i8 127, %zero8
  %b2 = xor i8 -48, %zero8
  %r2 = call i8 @llvm.smul.fix.sat.i8(i8 %a2, i8 %b2, i32 4)
  %w2 = sext i8 %r2 to i64
  call void @put(ptr addrspace(1) %out, i32 2, i64 %w2)

  ; Gives 127.
  %a3 = xor i8 -128, %zero8
  %b3 = xor i8 -128, %zero8
  %r3 = call i8 @llvm.smul.fix.sat.i8(i8 %a3, i8 %b3, i32 4)
  %w3 = sext i8 %r3 to i64
  call void @put(ptr addrspace(1) %out, i32 3, i64 %w3)

  ; Gives 255.
  %a4 = xor i8 -1, %zero8
  %b4 = xor i8 32, %zero8
  %r4 = call i8 @llvm.umul.fix.sat.i8(i8 %a4, i8 %b4, i32 4)
  %w4 = zext i8 %r4 to i64
  call void @put(ptr addrspace(1) %out, i32 4, i64 %w4)

  ; Gives -6.
  %a5 = xor i8 -16, %zero8
  %b5 = xor i8 48, %zero8
  %r5 = call i8 @llvm.sdiv.fix.i8(i8 %a5, i8 %b5, i32 4)
  %w5 = sext i8 %r5 to i64
  call void @put(ptr addrspace(1) %out, i32 5, i64 %w5)

  ; Gives 26.
  %a6 = xor i8 80, %zero8
  %b6 = xor i8 48, %zero8
  %r6 = call i8 @llvm.udiv.fix.i8(i8 %a6, i8 %b6, i32 4)
  %w6 = zext i8 %r6 to i64
  call void @put(ptr addrspace(1) %out, i32 6, i64 %w6)

  ; Gives 127.
  %a7 = xor i8 -128, %zero8
  %b7 = xor i8 -1, %zero8
  %r7 = call i8 @llvm.sdiv.fix.sat.i8(i8 %a7, i8 %b7, i32 4)
  %w7 = sext i8 %r7 to i64
  call void @put(ptr addrspace(1) %out, i32 7, i64 %w7)

  ; Gives -128.
  %a8 = xor i8 127, %zero8
  %b8 = xor i8 -1, %zero8
  %r8 = call i8 @llvm.sdiv.fix.sat.i8(i8 %a8, i8 %b8, i32 4)
  %w8 = sext i8 %r8 to i64
  call void @put(ptr addrspace(1) %out, i32 8, i64 %w8)

  ; Gives 255.
  %a9 = xor i8 -128, %zero8
  %b9 = xor i8 1, %zero8
  %r9 = call i8 @llvm.udiv.fix.sat.i8(i8 %a9, i8 %b9, i32 4)
  %w9 = zext i8 %r9 to i64
  call void @put(ptr addrspace(1) %out, i32 9, i64 %w9)

  ; Gives -98306.
  %a10 = xor i32 -98304, %zero32
  %b10 = xor i32 65537, %zero32
  %r10 = call i32 @llvm.smul.fix.i32(i32 %a10, i32 %b10, i32 16)
  %w10 = sext i32 %r10 to i64
  call void @put(ptr addrspace(1) %out, i32 10, i64 %w10)

  ; Gives 491520.
  %a11 = xor i32 196608, %zero32
  %b11 = xor i32 163840, %zero32
  %r11 = call i32 @llvm.umul.fix.i32(i32 %a11, i32 %b11, i32 16)
  %w11 = zext i32 %r11 to i64
  call void @put(ptr addrspace(1) %out, i32 11, i64 %w11)

  ; Gives -2147483648.
  %a12 = xor i32 2147483647, %zero32
  %b12 = xor i32 -196608, %zero32
  %r12 = call i32 @llvm.smul.fix.sat.i32(i32 %a12, i32 %b12, i32 16)
  %w12 = sext i32 %r12 to i64
  call void @put(ptr addrspace(1) %out, i32 12, i64 %w12)

  ; Gives 2147483647.
  %a13 = xor i32 -2147483648, %zero32
  %b13 = xor i32 -2147483648, %zero32
  %r13 = call i32 @llvm.smul.fix.sat.i32(i32 %a13, i32 %b13, i32 16)
  %w13 = sext i32 %r13 to i64
  call void @put(ptr addrspace(1) %out, i32 13, i64 %w13)

  ; Gives 4294967295.
  %a14 = xor i32 -1, %zero32
  %b14 = xor i32 131072, %zero32
  %r14 = call i32 @llvm.umul.fix.sat.i32(i32 %a14, i32 %b14, i32 16)
  %w14 = zext i32 %r14 to i64
  call void @put(ptr addrspace(1) %out, i32 14, i64 %w14)

  ; Gives -21846.
  %a15 = xor i32 -65536, %zero32
  %b15 = xor i32 196608, %zero32
  %r15 = call i32 @llvm.sdiv.fix.i32(i32 %a15, i32 %b15, i32 16)
  %w15 = sext i32 %r15 to i64
  call void @put(ptr addrspace(1) %out, i32 15, i64 %w15)

  ; Gives 109226.
  %a16 = xor i32 327680, %zero32
  %b16 = xor i32 196608, %zero32
  %r16 = call i32 @llvm.udiv.fix.i32(i32 %a16, i32 %b16, i32 16)
  %w16 = zext i32 %r16 to i64
  call void @put(ptr addrspace(1) %out, i32 16, i64 %w16)

  ; Gives 2147483647.
  %a17 = xor i32 -2147483648, %zero32
  %b17 = xor i32 -1, %zero32
  %r17 = call i32 @llvm.sdiv.fix.sat.i32(i32 %a17, i32 %b17, i32 16)
  %w17 = sext i32 %r17 to i64
  call void @put(ptr addrspace(1) %out, i32 17, i64 %w17)

  ; Gives -2147483648.
  %a18 = xor i32 2147483647, %zero32
  %b18 = xor i32 -1, %zero32
  %r18 = call i32 @llvm.sdiv.fix.sat.i32(i32 %a18, i32 %b18, i32 16)
  %w18 = sext i32 %r18 to i64
  call void @put(ptr addrspace(1) %out, i32 18, i64 %w18)

  ; Gives 4294967295.
  %a19 = xor i32 -2147483648, %zero32
  %b19 = xor i32 1, %zero32
  %r19 = call i32 @llvm.udiv.fix.sat.i32(i32 %a19, i32 %b19, i32 16)
  %w19 = zext i32 %r19 to i64
  call void @put(ptr addrspace(1) %out, i32 19, i64 %w19)

  ; Gives -3221225474.
  %a20 = xor i64 -3221225472, %zero64
  %b20 = xor i64 2147483649, %zero64
  %r20 = call i64 @llvm.smul.fix.i64(i64 %a20, i64 %b20, i32 31)
  call void @put(ptr addrspace(1) %out, i32 20, i64 %r20)

  ; Gives 16106127360.
  %a21 = xor i64 6442450944, %zero64
  %b21 = xor i64 5368709120, %zero64
  %r21 = call i64 @llvm.umul.fix.i64(i64 %a21, i64 %b21, i32 31)
  call void @put(ptr addrspace(1) %out, i32 21, i64 %r21)

  ; Gives -9223372036854775808.
  %a22 = xor i64 9223372036854775807, %zero64
  %b22 = xor i64 -6442450944, %zero64
  %r22 = call i64 @llvm.smul.fix.sat.i64(i64 %a22, i64 %b22, i32 31)
  call void @put(ptr addrspace(1) %out, i32 22, i64 %r22)

  ; Gives 9223372036854775807.
  %a23 = xor i64 -9223372036854775808, %zero64
  %b23 = xor i64 -9223372036854775808, %zero64
  %r23 = call i64 @llvm.smul.fix.sat.i64(i64 %a23, i64 %b23, i32 31)
  call void @put(ptr addrspace(1) %out, i32 23, i64 %r23)

  ; Gives -1.
  %a24 = xor i64 -1, %zero64
  %b24 = xor i64 4294967296, %zero64
  %r24 = call i64 @llvm.umul.fix.sat.i64(i64 %a24, i64 %b24, i32 31)
  call void @put(ptr addrspace(1) %out, i32 24, i64 %r24)

  ; Gives -715827883.
  %a25 = xor i64 -2147483648, %zero64
  %b25 = xor i64 6442450944, %zero64
  %r25 = call i64 @llvm.sdiv.fix.i64(i64 %a25, i64 %b25, i32 31)
  call void @put(ptr addrspace(1) %out, i32 25, i64 %r25)

  ; Gives 3579139413.
  %a26 = xor i64 10737418240, %zero64
  %b26 = xor i64 6442450944, %zero64
  %r26 = call i64 @llvm.udiv.fix.i64(i64 %a26, i64 %b26, i32 31)
  call void @put(ptr addrspace(1) %out, i32 26, i64 %r26)

  ; Gives 9223372036854775807.
  %a27 = xor i64 -9223372036854775808, %zero64
  %b27 = xor i64 -1, %zero64
  %r27 = call i64 @llvm.sdiv.fix.sat.i64(i64 %a27, i64 %b27, i32 31)
  call void @put(ptr addrspace(1) %out, i32 27, i64 %r27)

  ; Gives -9223372036854775808.
  %a28 = xor i64 9223372036854775807, %zero64
  %b28 = xor i64 -1, %zero64
  %r28 = call i64 @llvm.sdiv.fix.sat.i64(i64 %a28, i64 %b28, i32 31)
  call void @put(ptr addrspace(1) %out, i32 28, i64 %r28)

  ; Gives -1.
  %a29 = xor i64 -9223372036854775808, %zero64
  %b29 = xor i64 1, %zero64
  %r29 = call i64 @llvm.udiv.fix.sat.i64(i64 %a29, i64 %b29, i32 31)
  call void @put(ptr addrspace(1) %out, i32 29, i64 %r29)

  ; 0b1011 times 0b111 without carries is 0b110001.
  ; Gives 49.
  %factor = xor i64 11, %zero64
  %carryless = call i64 @llvm.clmul.i64(i64 %factor, i64 7)
  call void @put(ptr addrspace(1) %out, i32 30, i64 %carryless)
  ret void
}
