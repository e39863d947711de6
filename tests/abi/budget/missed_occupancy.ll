; A request for more waves than the kernel can have only warns.
; RUN: wavelift compile %s --mcpu gfx803 -o %t.s 2>&1 | FileCheck %s

@lds = internal addrspace(3) global [32768 x i8] poison, align 4

; CHECK: warning: failed to meet occupancy target given by 'amdgpu-waves-per-eu' in 'f': desired occupancy was 8, final occupancy is 2
; CHECK-NEXT: --> missed_occupancy.ll:[[@LINE+1]]:
define amdgpu_kernel void @f() "amdgpu-flat-work-group-size"="1,256" "amdgpu-waves-per-eu"="8" {
  store volatile i32 0, ptr addrspace(3) @lds
  ret void
}
