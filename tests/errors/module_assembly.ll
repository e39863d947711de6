; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

; CHECK: error: module-level assembly is not supported{{$}}
; CHECK-NEXT: --> {{.*}}module_assembly.ll:[[@LINE+1]]:1{{$}}
module asm "s_nop 0"
