; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  ; CHECK: error: unsupported: an atomic operation on 128 bits{{$}}
  ; CHECK-NEXT: --> {{.*}}wide_atomic.ll:[[@LINE+1]]:3{{$}}
  %x = atomicrmw add ptr addrspace(1) %p, i128 1 monotonic
  ret void
}
