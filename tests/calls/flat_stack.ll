; With no OS nothing sets up flat pointers to the stack, so a callee that makes one is inlined, which resolves it.
; RUN: wavelift run %s --mcpu gfx900 --mtriple amdgcn-- --verify --arg 'u32[1]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1100 --mtriple amdgcn-- --verify --arg 'u32[1]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --arg 'u32[1]' --print 0 | FileCheck %s

; CHECK: arg0[0] = 42
define internal void @set(ptr %to) noinline {
  store i32 42, ptr %to
  ret void
}

define internal i32 @get() noinline {
  %slot = alloca i32, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %slot to ptr
  call void @set(ptr %flat)
  %result = load i32, ptr addrspace(5) %slot
  ret i32 %result
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %result = call i32 @get()
  store i32 %result, ptr addrspace(1) %out
  ret void
}
