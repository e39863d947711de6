; A call that ends a function becomes a jump, and the callee returns for it.
; RUN: wavelift run %s --mcpu gfx600 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1100 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s --check-prefix ASM

; CHECK: arg0[0] = 10 13 16 19 22 25 28 31
; ASM-LABEL: {{^}}forward:
; ASM-NOT:   s_swappc
; ASM:       s_setpc_b64 s[16:17]
define internal i32 @scale(i32 %x, i32 %factor) noinline {
  %product = mul i32 %x, %factor
  %result = add i32 %product, 10
  ret i32 %result
}

define internal i32 @forward(i32 %x) noinline {
  %result = tail call i32 @scale(i32 %x, i32 3)
  ret i32 %result
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call i32 @forward(i32 %lane)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}
