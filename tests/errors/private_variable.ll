; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

@own = addrspace(5) global i32 0

define amdgpu_kernel void @k() {
  ; CHECK: error: unsupported: variable 'own' in address space 5{{$}}
  ; CHECK-NEXT: --> {{.*}}private_variable.ll:[[@LINE+1]]:3{{$}}
  store i32 1, ptr addrspace(5) @own
  ret void
}
