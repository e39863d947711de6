; The dynamic LDS variables that a callee uses start at one address, which must suit the most aligned of them.
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 1 --dynamic-lds 16 --arg u32[2] --print 0 | FileCheck %s

; CHECK: arg0[0] = 16 16{{$}}
@fixed = internal addrspace(3) global i8 undef
@bytes = external addrspace(3) global [0 x i8], align 1
@quads = external addrspace(3) global [0 x <4 x i32>], align 16

define internal void @addresses(ptr addrspace(1) %out) noinline {
  store volatile i8 1, ptr addrspace(3) @fixed
  store ptr addrspace(3) @bytes, ptr addrspace(1) %out
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store ptr addrspace(3) @quads, ptr addrspace(1) %second
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  call void @addresses(ptr addrspace(1) %out)
  ret void
}
