; Constant expressions as operands and in initialisers.

@table = internal addrspace(1) global [4 x { i16, i64 }] [
  { i16, i64 } { i16 1, i64 100 }, { i16, i64 } { i16 2, i64 200 },
  { i16, i64 } { i16 3, i64 300 }, { i16, i64 } { i16 4, i64 400 } ]
@address = internal addrspace(1) global i64 add (i64 ptrtoint (ptr addrspace(1) @table to i64), i64 56)
@size = internal addrspace(1) global i64 ptrtoint (ptr getelementptr ({ i8, i32, i8 }, ptr null, i32 1) to i64)
@shared = internal addrspace(3) global [4 x i64] poison

; RUN: wavelift run %s --mcpu gfx803 --verify --grid 1 --arg u64[8] --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 1 --arg u64[8] --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1100 --mattr=+wavefrontsize64 --verify --grid 1 --arg u64[8] --print 0 | FileCheck %s
; CHECK: arg0[0] = 300 200 400 12 48 77 8589934593 1{{$}}
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %field = load i64, ptr addrspace(1) getelementptr ([4 x { i16, i64 }], ptr addrspace(1) @table, i32 0, i32 2, i32 1)
  %by.number = load i64, ptr addrspace(1) inttoptr (i64 add (i64 ptrtoint (ptr addrspace(1) @table to i64),
    i64 24) to ptr addrspace(1))
  %number = load i64, ptr addrspace(1) @address
  %pointer = inttoptr i64 %number to ptr addrspace(1)
  %by.initialiser = load i64, ptr addrspace(1) %pointer
  %size = load i64, ptr addrspace(1) @size
  %distance = add i64 0, sub (i64 ptrtoint (ptr addrspace(1) getelementptr (i64, ptr addrspace(1) @table,
    i32 6) to i64),
                              i64 ptrtoint (ptr addrspace(1) @table to i64))
  store i64 77, ptr getelementptr (i64, ptr addrspacecast (ptr addrspace(3) @shared to ptr), i32 3)
  %through.flat = load i64, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @shared, i32 24)
  %is.null = icmp eq ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3)),
    inttoptr (i32 -1 to ptr addrspace(3))
  %null = zext i1 %is.null to i64
  %1 = insertvalue [8 x i64] poison, i64 %field, 0
  %2 = insertvalue [8 x i64] %1, i64 %by.number, 1
  %3 = insertvalue [8 x i64] %2, i64 %by.initialiser, 2
  %4 = insertvalue [8 x i64] %3, i64 %size, 3
  %5 = insertvalue [8 x i64] %4, i64 %distance, 4
  %6 = insertvalue [8 x i64] %5, i64 %through.flat, 5
  %7 = insertvalue [8 x i64] %6, i64 bitcast (<2 x i32> <i32 1, i32 2> to i64), 6
  %8 = insertvalue [8 x i64] %7, i64 %null, 7
  store [8 x i64] %8, ptr addrspace(1) %out
  ret void
}
