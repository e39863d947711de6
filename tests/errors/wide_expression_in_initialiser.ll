; Initialisers are worked out in 128 bits, so this borrow would stop halfway.
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

; CHECK: error: unsupported: this constant expression in an initialiser{{$}}
; CHECK-NEXT: --> {{.*}}wide_expression_in_initialiser.ll:[[@LINE+1]]:1{{$}}
@ones = addrspace(1) global i256 sub (i256 0, i256 1)
