; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

; CHECK: error: unsupported: a byref argument outside the constant address space{{$}}
; CHECK-NEXT: --> {{.*}}byref_in_lds.ll:[[@LINE+1]]:1{{$}}
define amdgpu_kernel void @k(ptr addrspace(3) byref(i32) %p) {
  store i32 1, ptr addrspace(3) %p
  ret void
}
