; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  ; CHECK: error: unsupported: an atomic operation that is aligned below its size{{$}}
  ; CHECK-NEXT: --> {{.*}}misaligned_atomic.ll:[[@LINE+1]]:3{{$}}
  %x = load atomic i64, ptr addrspace(1) %p monotonic, align 4
  ret void
}
