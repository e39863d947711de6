; RUN: not wavelift compile %s --mcpu gfx900 --emit hsaco -o %t 2>&1 | FileCheck %s

; CHECK: error: unsupported: the address of 'f', which
; CHECK-NEXT: --> {{.*}}function_in_initialiser.ll:[[@LINE+1]]:1{{$}}
@table = addrspace(4) constant ptr @f

declare void @f()
