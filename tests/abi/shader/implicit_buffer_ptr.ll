; A Mesa shader that reads the implicit buffer pointer gets it in s[0:1].
; RUN: wavelift run %s --mcpu gfx803 --mtriple amdgcn--mesa3d --sgpr 0=u32=5,0,7 --print-reg s0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx803 --mtriple amdgcn--mesa3d --abi classic --sgpr 0=u32=5,0,7 --print-reg s0 | FileCheck %s

; CHECK: s0{{.*}} = 12{{$}}
define amdgpu_vs i32 @f(i32 inreg %first) {
  %pointer = call ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr()
  %low = ptrtoint ptr addrspace(4) %pointer to i32
  %sum = add i32 %low, %first
  ret i32 %sum
}
