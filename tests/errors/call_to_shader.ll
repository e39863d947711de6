; RUN: not wavelift compile %s --mtriple amdgcn-- --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mtriple amdgcn-- --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_cs void @other() {
  ret void
}

define amdgpu_kernel void @k() {
  ; CHECK: error: unsupported: a call to 'other', which is a shader{{$}}
  ; CHECK-NEXT: --> {{.*}}call_to_shader.ll:[[@LINE+1]]:3{{$}}
  call void @other()
  ret void
}
