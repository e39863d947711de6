; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k() {
  ; CHECK: error: unsupported: inline assembly; use the llvm.amdgcn intrinsics{{$}}
  ; CHECK-NEXT: --> {{.*}}inline_assembly.ll:[[@LINE+1]]:3{{$}}
  call void asm sideeffect "s_nop 0", ""()
  ret void
}
