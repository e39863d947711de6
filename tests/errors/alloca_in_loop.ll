; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k(i1 %again) {
  br label %loop
loop:
  ; CHECK: error: unsupported: an alloca in a loop; move it to the entry block{{$}}
  ; CHECK-NEXT: --> {{.*}}alloca_in_loop.ll:[[@LINE+1]]:3{{$}}
  %a = alloca i32, addrspace(5)
  br i1 %again, label %loop, label %done
done:
  ret void
}
