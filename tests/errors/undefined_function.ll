; RUN: not wavelift compile %s --mcpu gfx803 --emit hsaco -o %t 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 --emit hsaco -o %t 2>&1 | FileCheck %s

declare float @sinf(float)

define amdgpu_kernel void @k() {
  ; CHECK: error: unsupported: a call to 'sinf', which the module does not define; add the file that defines it to the inputs{{$}}
  ; CHECK-NEXT: --> {{.*}}undefined_function.ll:[[@LINE+1]]:3{{$}}
  %x = call float @sinf(float 1.0)
  ret void
}
