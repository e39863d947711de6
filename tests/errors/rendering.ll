; The whole of a message. A failed compile leaves the output file as it was.
; RUN: wavelift compile unreached_function.ll --mcpu gfx900 -o %t.s
; RUN: not wavelift compile - --mcpu gfx900 -o %t.s < %s 2>&1 | FileCheck %s --match-full-lines --strict-whitespace
; RUN: FileCheck %s --check-prefix=KEPT < %t.s
; KEPT: s_endpgm

;      CHECK:error: unsupported: an `alloca` without `addrspace(5)`
; CHECK-NEXT:  --> {{.*}}:[[@LINE+5]]:3
; CHECK-NEXT:   |
; CHECK-NEXT:[[@LINE+3]] |   %array = alloca i32, i32 %n, addrspace(3)
; CHECK-NEXT:   |   ^^^^^^
define amdgpu_kernel void @k(i32 %n) {
  %array = alloca i32, i32 %n, addrspace(3)
  ret void
}
