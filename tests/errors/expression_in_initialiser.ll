; No relocation gives half of an address.
; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

@x = addrspace(1) global i32 0
; CHECK: error: unsupported: this constant expression in an initialiser{{$}}
; CHECK-NEXT: --> {{.*}}expression_in_initialiser.ll:[[@LINE+1]]:1{{$}}
@low = addrspace(1) global i32 ptrtoint (ptr addrspace(1) @x to i32)
