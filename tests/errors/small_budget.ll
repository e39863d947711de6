; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

; CHECK: error: function 'k' needs at least {{[0-9]+}} VGPRs, but its budget is 2{{$}}
; CHECK-NEXT: --> {{.*}}small_budget.ll:[[@LINE+1]]:1{{$}}
define amdgpu_kernel void @k(ptr addrspace(1) %p) "amdgpu-num-vgpr"="2" {
  %x = cmpxchg ptr addrspace(1) %p, i64 1, i64 2 monotonic monotonic
  ret void
}
