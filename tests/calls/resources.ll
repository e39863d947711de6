; A kernel pays only for what it can reach: neither for the large variable of the other, nor for its callee's frame.
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s

; CHECK-LABEL: .amdhsa_kernel small
; CHECK-NEXT:  .amdhsa_group_segment_fixed_size 4{{$}}
; CHECK-NEXT:  .amdhsa_private_segment_fixed_size 0{{$}}
; CHECK-LABEL: .amdhsa_kernel large
; CHECK-NEXT:  .amdhsa_group_segment_fixed_size 40004{{$}}
@tile = internal addrspace(3) global [10000 x i32] undef
@flag = internal addrspace(3) global i32 undef

define internal void @set_flag() noinline {
  store i32 1, ptr addrspace(3) @flag
  ret void
}

define internal void @fill() noinline {
  %array = alloca [100 x i32], addrspace(5)
  store volatile i32 0, ptr addrspace(5) %array
  store i32 1, ptr addrspace(3) @tile
  ret void
}

define amdgpu_kernel void @small(i1 %calls) {
  %target = select i1 %calls, ptr @set_flag, ptr null
  call void %target()
  ret void
}

define amdgpu_kernel void @large() {
  call void @fill()
  call void @set_flag()
  ret void
}
