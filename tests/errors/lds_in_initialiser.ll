; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

@shared = addrspace(3) global i32 poison
; CHECK: error: unsupported: the address of an undefined or LDS variable in an initialiser{{$}}
; CHECK-NEXT: --> {{.*}}lds_in_initialiser.ll:[[@LINE+1]]:1{{$}}
@table = addrspace(1) global ptr addrspace(3) @shared
