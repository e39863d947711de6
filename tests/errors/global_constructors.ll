; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

; CHECK: error: unsupported: global constructors and destructors; call them from a kernel{{$}}
; CHECK-NEXT: --> {{.*}}global_constructors.ll:[[@LINE+1]]:1{{$}}
@llvm.global_ctors = appending addrspace(1) global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @f, ptr null }]

define void @f() {
  ret void
}
