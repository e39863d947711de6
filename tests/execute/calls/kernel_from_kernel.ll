; OpenCL C lets a kernel call another. What the callee's metadata says of memory holds only when it is launched.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel outer --grid 1 --arg 'u32[2]=5' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel outer --grid 1 --arg 'u32[2]=5' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1201 --verify --kernel outer --grid 1 --arg 'u32[2]=5' --print 0 | FileCheck %s

; CHECK: = 7 8{{$}}
define amdgpu_kernel void @inner(ptr addrspace(1) %p) {
  %old = load i32, ptr addrspace(1) %p, !amdgpu.noclobber !{}
  %new = add i32 %old, 1
  %next = getelementptr i32, ptr addrspace(1) %p, i32 1
  store i32 %new, ptr addrspace(1) %next
  ret void
}

define amdgpu_kernel void @outer(ptr addrspace(1) %p) {
  store i32 7, ptr addrspace(1) %p
  call amdgpu_kernel void @inner(ptr addrspace(1) %p)
  ret void
}
