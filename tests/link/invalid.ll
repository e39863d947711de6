; RUN: not wavelift compile %s Inputs/library.ll --mcpu gfx900 2>&1 | FileCheck %s
; CHECK: error: the definition on line 21 does not dominate its use here
; CHECK-NEXT: --> Inputs/library.ll:20:3

; RUN: not wavelift compile %s %s --mcpu gfx900 2>&1 | FileCheck %s --check-prefix=TWICE
; TWICE: error: `@k` is defined twice: here, and at {{.*}}invalid.ll:[[@LINE+12]]

; RUN: wavelift compile Inputs/second.ll --mcpu gfx900 --stop-after select -o %t.mir
; RUN: not wavelift compile %s %t.mir 2>&1 | FileCheck %s --check-prefix=LOWERED
; LOWERED: error: low IR and machine IR cannot be linked
; LOWERED-NEXT: --> {{.*}}.mir

; RUN: not wavelift compile - - < %s 2>&1 | FileCheck %s --check-prefix=STDIN
; STDIN: error: only one of the inputs can be standard input

declare i32 @backwards()

define amdgpu_kernel void @k() {
  %x = call i32 @backwards()
  ret void
}
