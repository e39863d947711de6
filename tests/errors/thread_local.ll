; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

; CHECK: error: thread-local variables are not supported{{$}}
; CHECK-NEXT: --> {{.*}}thread_local.ll:[[@LINE+1]]:8{{$}}
@own = thread_local addrspace(1) global i32 0
