; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

; CHECK: error: the initialisers exceed 268435456 bytes{{$}}
; CHECK-NEXT: --> {{.*}}large_initialiser.ll:[[@LINE+1]]:1{{$}}
@table = addrspace(4) constant [268435457 x i8] zeroinitializer
