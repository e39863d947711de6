; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @other() {
  ret void
}

define amdgpu_kernel void @k() {
  ; CHECK: error: unsupported: a call to 'other', which is a kernel or a shader{{$}}
  ; CHECK-NEXT: --> {{.*}}call_to_kernel.ll:[[@LINE+1]]:3{{$}}
  call void @other()
  ret void
}
