; Each inlined call gives the `alloca` a size that is known, and the second gives a larger one. Its stores must not reach
; the object that follows.
;
; RUN: wavelift run %s --verify --mcpu gfx900 --grid 1 --arg u32[1] --print 0 | FileCheck %s
; RUN: wavelift run %s --verify --mcpu gfx1100 -O0 --grid 1 --arg u32[1] --print 0 | FileCheck %s
; CHECK: arg0[0] = 42{{$}}

define internal void @clear(i32 %count) alwaysinline {
  %words = alloca i32, i32 %count, addrspace(5)
  %last = sub i32 %count, 1
  %at = getelementptr i32, ptr addrspace(5) %words, i32 %last
  store volatile i32 0, ptr addrspace(5) %at
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  call void @clear(i32 1)
  %kept = alloca i32, addrspace(5)
  store volatile i32 42, ptr addrspace(5) %kept
  call void @clear(i32 2)
  %result = load volatile i32, ptr addrspace(5) %kept
  store i32 %result, ptr addrspace(1) %out
  ret void
}
