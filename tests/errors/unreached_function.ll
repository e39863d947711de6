; What would be refused does no harm in a function that no kernel calls, as in a linked library.
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 1 --arg u32[1] --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 1 --arg u32[1] --print 0 | FileCheck %s
; CHECK: arg0[0] = 7{{$}}
define void @unused(ptr %f) {
  call void %f()
  call void asm sideeffect "s_nop 0", ""()
  call void @unused(ptr %f)
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  store i32 7, ptr addrspace(1) %out
  ret void
}
