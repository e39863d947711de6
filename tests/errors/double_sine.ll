; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k(double %x) {
  ; CHECK: error: unsupported: the intrinsic llvm.sin on double; call a math library's function, and link that library{{$}}
  ; CHECK-NEXT: --> {{.*}}double_sine.ll:[[@LINE+1]]:3{{$}}
  %y = call double @llvm.sin.f64(double %x)
  ret void
}
