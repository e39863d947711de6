; A kernel gets each argument's own bytes, however its type is cut up, and with or without the header.
; RUN: wavelift run %s --mcpu gfx900 --kernel narrow --arg u32[6] --arg hex=fe --arg i8=-2 --arg i8=-3 \
; RUN:   --arg i16=-4 --arg hex=010203ff --arg hex=05 --print 0:i32 | FileCheck %s --check-prefix=NARROW
; RUN: wavelift run %s --mcpu gfx600 --mtriple amdgcn-- --kernel narrow --arg u32[6] --arg hex=fe --arg i8=-2 --arg i8=-3 \
; RUN:   --arg i16=-4 --arg hex=010203ff --arg hex=05 --print 0:i32 | FileCheck %s --check-prefix=NARROW
; RUN: wavelift run %s --mcpu gfx803 --kernel vectors --arg u32[8] --arg u8x3=1,2,3 --arg u8=4 --arg u16x4=5,6,7,8 \
; RUN:   --arg u64x16=0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15 --print 0 | FileCheck %s --check-prefix=VECTORS
; RUN: wavelift run %s --mcpu gfx700 --mtriple amdgcn-- --abi classic --kernel vectors --arg u32[8] --arg u8x3=1,2,3 \
; RUN:   --arg u8=4 --arg u16x4=5,6,7,8 --arg u64x16=0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15 --print 0 \
; RUN:   | FileCheck %s --check-prefix=VECTORS
; RUN: wavelift run %s --mcpu gfx900 --kernel aggregates --arg u64[3] --arg hex=07ffffffffffffff0800000000000000 \
; RUN:   --arg hex=010900000000000000 --arg u32=10,11,12,13 --arg u32=2 --print 0 | FileCheck %s --check-prefix=AGGREGATES

; Padding is not trusted, not even with signext or zeroext.
; NARROW: arg0[0] = 0 -2 253 -4 197121 1{{$}}
define amdgpu_kernel void @narrow(ptr addrspace(1) %out, i1 zeroext %bit, i8 signext %signed, i8 zeroext %unsigned,
                                  i16 %short, i24 %odd, <8 x i1> %bits) {
  %a = zext i1 %bit to i32
  %b = sext i8 %signed to i32
  %c = zext i8 %unsigned to i32
  %d = sext i16 %short to i32
  %e = zext i24 %odd to i32
  %third = extractelement <8 x i1> %bits, i32 2
  %f = zext i1 %third to i32
  %1 = insertvalue [6 x i32] poison, i32 %a, 0
  %2 = insertvalue [6 x i32] %1, i32 %b, 1
  %3 = insertvalue [6 x i32] %2, i32 %c, 2
  %4 = insertvalue [6 x i32] %3, i32 %d, 3
  %5 = insertvalue [6 x i32] %4, i32 %e, 4
  %6 = insertvalue [6 x i32] %5, i32 %f, 5
  store [6 x i32] %6, ptr addrspace(1) %out
  ret void
}

; A vector that is broken into scalars, one whose elements are widened, and one that is cut into slices.
; VECTORS: arg0[0] = 5 6 7 8 3 4 15 0{{$}}
define amdgpu_kernel void @vectors(ptr addrspace(1) %out, <3 x i8> %bytes, i8 %after, <4 x i16> %shorts, <16 x i64> %long) {
  %wide = zext <4 x i16> %shorts to <4 x i32>
  store <4 x i32> %wide, ptr addrspace(1) %out
  %byte = extractelement <3 x i8> %bytes, i32 2
  %at16 = getelementptr i8, ptr addrspace(1) %out, i64 16
  store i8 %byte, ptr addrspace(1) %at16
  %at20 = getelementptr i8, ptr addrspace(1) %out, i64 20
  store i8 %after, ptr addrspace(1) %at20
  %last = extractelement <16 x i64> %long, i32 15
  %at24 = getelementptr i8, ptr addrspace(1) %out, i64 24
  store i64 %last, ptr addrspace(1) %at24
  ret void
}

; A byref value lies in the segment, and the argument is its address.
; AGGREGATES: arg0[0] = 8 9 12{{$}}
define amdgpu_kernel void @aggregates(ptr addrspace(1) %out, {i8, i64} %padded, <{i8, i64}> %packed,
                                      ptr addrspace(4) byref([4 x i32]) align 32 %table, i32 %index) {
  %a = extractvalue {i8, i64} %padded, 1
  %b = extractvalue <{i8, i64}> %packed, 1
  %entry = getelementptr i32, ptr addrspace(4) %table, i32 %index
  %word = load i32, ptr addrspace(4) %entry
  %c = zext i32 %word to i64
  %1 = insertvalue [3 x i64] poison, i64 %a, 0
  %2 = insertvalue [3 x i64] %1, i64 %b, 1
  %3 = insertvalue [3 x i64] %2, i64 %c, 2
  store [3 x i64] %3, ptr addrspace(1) %out
  ret void
}
