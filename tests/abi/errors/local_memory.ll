; gfx6 has 32 KiB of LDS, and later processors 64 KiB.
; RUN: not wavelift compile %s --mcpu gfx600 2>&1 | FileCheck %s -DLIMIT=32768
; RUN: not wavelift compile %s --mcpu gfx700 2>&1 | FileCheck %s -DLIMIT=65536

@lds = internal addrspace(3) global [65540 x i8] poison, align 4

; CHECK: error: local memory (65540) exceeds limit ([[LIMIT]]) in function 'k'
define amdgpu_kernel void @k() {
  store volatile i8 0, ptr addrspace(3) @lds
  ret void
}
