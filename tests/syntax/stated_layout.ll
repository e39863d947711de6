; The module's layout decides where fields, elements, initialisers and arguments lie, even from below its types.
%pair = type { i8, i128 }
target datalayout = "e-p:64:64-p3:32:32-p5:32:32-i16:8-i128:128-f64:32-v96:32-a:32-A5-G1"

; The second field is at byte 16, where the host put it.
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel field --grid 1 --arg u64[]=1,2,3,4 --print 0 \
; RUN:   | FileCheck %s --check-prefix=FIELD
; FIELD: arg0[0] = 3 2 3 4
define amdgpu_kernel void @field(ptr addrspace(1) %p) {
  %field = getelementptr %pair, ptr addrspace(1) %p, i32 0, i32 1
  %low = load i64, ptr addrspace(1) %field
  store i64 %low, ptr addrspace(1) %p
  ret void
}

; Each struct takes a dword, the vectors are 12 bytes apart, and an i64 has LLVM's default alignment of 4.
@table = addrspace(4) constant { [2 x { i8 }], [2 x <3 x i32>], i32, i64 } {
  [2 x { i8 }] [{ i8 } { i8 1 }, { i8 } { i8 2 }],
  [2 x <3 x i32>] [<3 x i32> <i32 3, i32 4, i32 5>, <3 x i32> <i32 6, i32 7, i32 8>], i32 9, i64 10 }

; RUN: wavelift run %s --mcpu gfx900 --verify --kernel initialiser --grid 11 --arg u32[11] --print 0 \
; RUN:   | FileCheck %s --check-prefix=TABLE
; TABLE: arg0[0] = 1 2 3 4 5 6 7 8{{$}}
; TABLE: arg0[8] = 9 10 0{{$}}
define amdgpu_kernel void @initialiser(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(4) @table, i32 %id
  %word = load i32, ptr addrspace(4) %from
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %word, ptr addrspace(1) %to
  ret void
}

; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s --check-prefix=OFFSETS
; OFFSETS:      .name: short
; OFFSETS-NEXT: .offset: 11
; OFFSETS:      .name: long
; OFFSETS-NEXT: .offset: 20
; OFFSETS:      .name: real
; OFFSETS-NEXT: .offset: 28
; RUN: wavelift run %s --mcpu gfx700 --verify --kernel arguments --grid 1 --arg u64[1] --arg u8=0 --arg u16=0 \
; RUN:   --arg u16=258 --arg u32=0 --arg u64=10000000000 --arg f64=3000 --print 0 | FileCheck %s --check-prefix=SUM
; SUM: arg0[0] = 10000003258
define amdgpu_kernel void @arguments(ptr addrspace(1) %out, i8, i16, i16 %short, i32, i64 %long, double %real) {
  %a = zext i16 %short to i64
  %b = fptoui double %real to i64
  %partial = add i64 %a, %b
  %sum = add i64 %partial, %long
  store i64 %sum, ptr addrspace(1) %out
  ret void
}
