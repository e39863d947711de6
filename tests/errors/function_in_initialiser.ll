; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

; CHECK: error: unsupported: the address of a function in an initialiser{{$}}
; CHECK-NEXT: --> {{.*}}function_in_initialiser.ll:[[@LINE+1]]:1{{$}}
@table = addrspace(1) global ptr @f

define void @f() {
  ret void
}
