; `inspect` lists an ordinary function after the kernels, and once though it has two names.
; RUN: wavelift compile %s --mcpu gfx900 --emit obj | wavelift inspect - --disassembly | FileCheck %s
; CHECK: k:
; CHECK: s_endpgm
; CHECK: {{^ *}}f:
; CHECK: s_setpc_b64 s[30:31]
; CHECK-NOT: s_setpc_b64
@g = alias i32 (i32), ptr @f

define i32 @f(i32 %x) {
  ret i32 %x
}

define amdgpu_kernel void @k() {
  ret void
}
