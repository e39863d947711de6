; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

; CHECK: error: function 'k' needs at least {{[0-9]+}} VGPRs, but its budget is 2{{$}}
; CHECK-NEXT: --> {{.*}}small_budget.ll:[[@LINE+1]]:1{{$}}
define amdgpu_kernel void @k(ptr addrspace(1) %p) "amdgpu-num-vgpr"="2" {
  %x = load volatile <8 x i64>, ptr addrspace(1) %p
  store volatile <8 x i64> %x, ptr addrspace(1) %p
  ret void
}
