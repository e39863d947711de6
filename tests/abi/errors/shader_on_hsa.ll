; HSA runs no shader, not even a compute shader.
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s --full-output

define amdgpu_cs void @f() { ret void }

; CHECK:      error: in function f void (): unsupported non-compute shaders with HSA
; CHECK-NEXT:  --> shader_on_hsa.ll:4:1
; CHECK-NEXT:   |
; CHECK-NEXT: 4 | define amdgpu_cs void @f() { ret void }
; CHECK-NEXT:   | ^^^^^^
