; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k(i32 %n) {
  ; CHECK: error: unsupported: an alloca whose size is not constant{{$}}
  ; CHECK-NEXT: --> {{.*}}alloca_of_run_time_size.ll:[[@LINE+1]]:3{{$}}
  %a = alloca i32, i32 %n, addrspace(5)
  ret void
}
