; A table of functions is an error only for a kernel that uses it.
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s --check-prefix=UNUSED
; RUN: not wavelift compile %S/Inputs/function_table.ll --mcpu gfx900 2>&1 | FileCheck %s

; UNUSED: s_endpgm
; UNUSED-NOT: table:
; CHECK: error: unsupported: variable 'outer', which leads to the address of a function{{$}}
@table = private addrspace(1) constant { i64, ptr } { i64 8, ptr @f }

define internal void @f() {
  ret void
}

define amdgpu_kernel void @k() {
  ret void
}
