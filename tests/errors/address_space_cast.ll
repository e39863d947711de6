; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  ; CHECK: error: unsupported: a cast between two address spaces of which neither is flat{{$}}
  ; CHECK-NEXT: --> {{.*}}address_space_cast.ll:[[@LINE+1]]:3{{$}}
  %q = addrspacecast ptr addrspace(1) %p to ptr addrspace(3)
  ret void
}
