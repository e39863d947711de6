; An error names the file and the line of its own code, wherever that file comes in the link.

; RUN: not wavelift compile %s Inputs/library.ll --mcpu gfx900 --emit hsaco -o %t 2>&1 | FileCheck %s
; RUN: not wavelift compile Inputs/second.ll %s Inputs/library.ll --mcpu gfx900 --emit hsaco -o %t 2>&1 | FileCheck %s

; CHECK: error: unsupported: an initialiser with the address of 'nowhere', which is declared at {{.*}}missing.ll:[[@LINE+2]] but
; CHECK-NEXT: --> {{.*}}missing.ll:[[@LINE+2]]:1
@nowhere = external addrspace(1) global i32
@holder = addrspace(1) global ptr addrspace(1) @nowhere

; CHECK: error: unsupported: a call to 'missing_function', which is declared at Inputs/library.ll:3 but defined in no input
; CHECK-NEXT: --> Inputs/library.ll:6:3
; CHECK: 6 | call void @missing_function()
; CHECK: error: unsupported: variable 'missing_variable', which is declared at Inputs/library.ll:1 but defined in no input
; CHECK-NEXT: --> Inputs/library.ll:7:3
; CHECK: error: unsupported: in inline assembly
; CHECK-NEXT: --> Inputs/library.ll:8:3

declare void @missing_function()
declare void @incomplete()

define amdgpu_kernel void @k() {
  call void @incomplete()
  ret void
}
