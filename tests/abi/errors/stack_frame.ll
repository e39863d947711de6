; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

; CHECK: error: stack frame size (1310{{[0-9]+}}) exceeds limit (131056) in function 'k'
define amdgpu_kernel void @k(i32 %index) {
  %array = alloca [131060 x i8], align 4, addrspace(5)
  %element = getelementptr i8, ptr addrspace(5) %array, i32 %index
  store volatile i8 0, ptr addrspace(5) %element
  ret void
}
