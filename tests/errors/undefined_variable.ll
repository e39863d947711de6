; RUN: not wavelift compile %s --mcpu gfx803 --emit hsaco -o %t 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 --emit hsaco -o %t 2>&1 | FileCheck %s

@elsewhere = external addrspace(1) global i32

define amdgpu_kernel void @k() {
  ; CHECK: error: unsupported: variable 'elsewhere', which the module does not define{{$}}
  ; CHECK-NEXT: --> {{.*}}undefined_variable.ll:[[@LINE+1]]:3{{$}}
  store i32 1, ptr addrspace(1) @elsewhere
  ret void
}
