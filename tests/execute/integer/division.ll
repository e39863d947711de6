; Division goes through a float reciprocal, which may be off by an ulp. These operands show too few corrections, and
; a narrow path that is taken for operands too wide for it.

; The rows: quotient, remainder, 24 bits, 22 bits, a sign-extended numerator taken as unsigned, and signed 24 bits.
; RUN: wavelift run %s --mcpu gfx803 --perturb --verify --kernel words --grid 8 --arg u32[48] \
; RUN:   --arg u32[]=0xffffffff,0xbf2758,0xe3170d,0xffffff,0xfffffffe,0x80000000,0x7fffff,0x3ffffe \
; RUN:   --arg u32[]=0x1,0xbf2759,0xc32,0xffffff,0xffffffff,0x3,0x400001,0x3fffff --print 0 \
; RUN:   | FileCheck %s --check-prefix=WORDS
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel words --grid 8 --arg u32[48] \
; RUN:   --arg u32[]=0xffffffff,0xbf2758,0xe3170d,0xffffff,0xfffffffe,0x80000000,0x7fffff,0x3ffffe \
; RUN:   --arg u32[]=0x1,0xbf2759,0xc32,0xffffff,0xffffffff,0x3,0x400001,0x3fffff --print 0 \
; RUN:   | FileCheck %s --check-prefix=WORDS
; RUN: wavelift run %s --mcpu gfx1150 --verify --kernel words --grid 8 --arg u32[48] \
; RUN:   --arg u32[]=0xffffffff,0xbf2758,0xe3170d,0xffffff,0xfffffffe,0x80000000,0x7fffff,0x3ffffe \
; RUN:   --arg u32[]=0x1,0xbf2759,0xc32,0xffffff,0xffffffff,0x3,0x400001,0x3fffff --print 0 \
; RUN:   | FileCheck %s --check-prefix=WORDS
; RUN: wavelift run %s --mcpu gfx900 --perturb --verify --kernel words --grid 8 --arg u32[48] \
; RUN:   --arg u32[]=0xffffffff,0xbf2758,0xe3170d,0xffffff,0xfffffffe,0x80000000,0x7fffff,0x3ffffe \
; RUN:   --arg u32[]=0x1,0xbf2759,0xc32,0xffffff,0xffffffff,0x3,0x400001,0x3fffff --print 0 \
; RUN:   | FileCheck %s --check-prefix=WORDS
; RUN: wavelift run %s --mcpu gfx1150 --perturb --verify --kernel words --grid 8 --arg u32[48] \
; RUN:   --arg u32[]=0xffffffff,0xbf2758,0xe3170d,0xffffff,0xfffffffe,0x80000000,0x7fffff,0x3ffffe \
; RUN:   --arg u32[]=0x1,0xbf2759,0xc32,0xffffff,0xffffffff,0x3,0x400001,0x3fffff --print 0 \
; RUN:   | FileCheck %s --check-prefix=WORDS
; WORDS: arg0[0] = 4294967295 0 4766 1 0 715827882 1 0{{$}}
; WORDS: arg0[8] = 0 12527448 3121 0 4294967294 2 4194302 4194302{{$}}
; WORDS: arg0[16] = 16777215 0 4766 1 0 0 1 0{{$}}
; WORDS: arg0[24] = 4194303 0 736 1 0 0 4194303 0{{$}}
; WORDS: arg0[32] = 4294967295 0 1 256 0 0 1023 1024{{$}}
; WORDS: arg0[40] = 4294967295 1 4294966690 1 2 0 1 0{{$}}
define amdgpu_kernel void @words(ptr addrspace(1) %out, ptr addrspace(1) %numerators, ptr addrspace(1) %divisors) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr i32, ptr addrspace(1) %numerators, i32 %id
  %a = load i32, ptr addrspace(1) %a.at
  %b.at = getelementptr i32, ptr addrspace(1) %divisors, i32 %id
  %b = load i32, ptr addrspace(1) %b.at
  %quotient = udiv i32 %a, %b
  %remainder = urem i32 %a, %b
  %a24 = and i32 %a, 16777215
  %b24 = and i32 %b, 16777215
  %q24 = udiv i32 %a24, %b24
  %a22 = and i32 %a, 4194303
  %b22 = and i32 %b, 4194303
  %q22 = udiv i32 %a22, %b22
  %short = trunc i32 %a to i16
  %extended = sext i16 %short to i32
  %of.extended = udiv i32 %extended, %b
  %a.narrow = trunc i32 %a to i24
  %b.narrow = trunc i32 %b to i24
  %narrow = sdiv i24 %a.narrow, %b.narrow
  %signed = sext i24 %narrow to i32
  %row0 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 0, i32 %id
  store i32 %quotient, ptr addrspace(1) %row0
  %row1 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 1, i32 %id
  store i32 %remainder, ptr addrspace(1) %row1
  %row2 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 2, i32 %id
  store i32 %q24, ptr addrspace(1) %row2
  %row3 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 3, i32 %id
  store i32 %q22, ptr addrspace(1) %row3
  %row4 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 4, i32 %id
  store i32 %of.extended, ptr addrspace(1) %row4
  %row5 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 5, i32 %id
  store i32 %signed, ptr addrspace(1) %row5
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --perturb --verify --kernel pairs --grid 6 \
; RUN:   --arg i64[]=-1,-1,-9223372036854775808,-4294967296,-6101065172474983726,4294967296 \
; RUN:   --arg i64[]=1,-2,3,4294967295,987654321,4294967297 --print 0 --print 1 | FileCheck %s --check-prefix=PAIRS
; RUN: wavelift run %s --mcpu gfx900 --perturb --verify --kernel pairs --grid 6 \
; RUN:   --arg i64[]=-1,-1,-9223372036854775808,-4294967296,-6101065172474983726,4294967296 \
; RUN:   --arg i64[]=1,-2,3,4294967295,987654321,4294967297 --print 0 --print 1 | FileCheck %s --check-prefix=PAIRS
; RUN: wavelift run %s --mcpu gfx1150 --perturb --verify --kernel pairs --grid 6 \
; RUN:   --arg i64[]=-1,-1,-9223372036854775808,-4294967296,-6101065172474983726,4294967296 \
; RUN:   --arg i64[]=1,-2,3,4294967295,987654321,4294967297 --print 0 --print 1 | FileCheck %s --check-prefix=PAIRS
; PAIRS: arg0[0] = -1 1 3074457345618258602 4294967296 12499999887 0{{$}}
; PAIRS: arg1[0] = 0 1 2 0 339506163 4294967296{{$}}
define amdgpu_kernel void @pairs(ptr addrspace(1) %numerators, ptr addrspace(1) %divisors) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr i64, ptr addrspace(1) %numerators, i32 %id
  %a = load i64, ptr addrspace(1) %a.at
  %b.at = getelementptr i64, ptr addrspace(1) %divisors, i32 %id
  %b = load i64, ptr addrspace(1) %b.at
  %quotient = udiv i64 %a, %b
  %remainder = urem i64 %a, %b
  store i64 %quotient, ptr addrspace(1) %a.at
  store i64 %remainder, ptr addrspace(1) %b.at
  ret void
}
