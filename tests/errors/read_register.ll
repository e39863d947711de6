; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k() {
  ; CHECK: error: unsupported: `llvm.read_register` of anything but `exec`, `exec_lo` or `exec_hi`{{$}}
  ; CHECK-NEXT: --> {{.*}}read_register.ll:[[@LINE+1]]:3{{$}}
  %m0 = call i32 @llvm.read_register.i32(metadata !0)
  ret void
}

!0 = !{!"m0"}
