; RUN: not wavelift compile %s --mcpu gfx900 --mtriple amdgcn--amdpal 2>&1 | FileCheck %s

define amdgpu_cs void @shader(ptr inreg %f) {
  ; CHECK: error: unsupported: an indirect call in a shader{{$}}
  ; CHECK-NEXT: --> {{.*}}indirect_call.ll:[[@LINE+1]]:3{{$}}
  call void %f()
  ret void
}
