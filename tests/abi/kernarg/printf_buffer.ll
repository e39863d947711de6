; A module with printf formats lists the printf buffer. In version 4 it takes the place of the hostcall buffer.
; RUN: wavelift compile %s --mcpu gfx900 --code-object-version 5 | FileCheck %s -DOFFSET=72 -DNEXT=hostcall_buffer
; RUN: wavelift compile %s --mcpu gfx900 --code-object-version 4 | FileCheck %s -DOFFSET=24 -DNEXT=default_queue

; CHECK:      .offset: [[OFFSET]]{{$}}
; CHECK-NEXT: .size: 8
; CHECK-NEXT: .value_kind: hidden_printf_buffer
; CHECK-NEXT: .offset:
; CHECK-NEXT: .size: 8
; CHECK-NEXT: .value_kind: hidden_[[NEXT]]
define amdgpu_kernel void @k() { ret void }

!llvm.printf.fmts = !{!0}
!0 = !{!"1:1:4:%d"}
