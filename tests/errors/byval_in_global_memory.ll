; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define void @f(ptr addrspace(1) byval(i32) %p) {
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  ; CHECK: error: unsupported: a byval argument outside address space 5{{$}}
  ; CHECK-NEXT: --> {{.*}}byval_in_global_memory.ll:[[@LINE+1]]:3{{$}}
  call void @f(ptr addrspace(1) byval(i32) %p)
  ret void
}
