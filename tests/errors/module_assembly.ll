; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

module asm "s_nop 0"
; CHECK: error: with `module asm`, `.nonsense`: unknown directive `.nonsense`{{$}}
; CHECK-NEXT: --> {{.*}}module_assembly.ll:[[@LINE+1]]:1{{$}}
module asm "s_nop 1\0A.nonsense"
