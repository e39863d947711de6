; The place is the first use.
; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

@count = addrspace(3) global i32 0

define amdgpu_kernel void @k() {
  ; CHECK: error: unsupported: an initialiser for LDS variable 'count'{{$}}
  ; CHECK-NEXT: --> {{.*}}lds_initialiser.ll:[[@LINE+1]]:3{{$}}
  store i32 1, ptr addrspace(3) @count
  ret void
}
