; Results that a second rounding or a flushed intermediate would spoil.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel root --grid 1 --arg 'u32[1]=0x0f87876f' --print 0 | FileCheck %s --check-prefix=ROOT
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel brain --grid 1 --arg 'u16[1]' --arg u64=0x4040000000000001 --print 0 | FileCheck %s --check-prefix=BRAIN
; RUN: wavelift run %s --mcpu gfx1100 --verify --kernel brain --grid 1 --arg 'u16[1]' --arg u64=0x4040000000000001 --print 0 | FileCheck %s --check-prefix=BRAIN
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel remainder --grid 1 --arg 'u32[1]=0x00800000' --arg u32=0x00600000 --print 0 | FileCheck %s --check-prefix=REMAINDER
; RUN: wavelift run %s --mcpu gfx1100 --verify --kernel remainder --grid 1 --arg 'u32[1]=0x00800000' --arg u32=0x00600000 --print 0 | FileCheck %s --check-prefix=REMAINDER

; 0x2783b5f3
; ROOT: = 662943219{{$}}
define amdgpu_kernel void @root(ptr addrspace(1) %p) "denormal-fp-math-f32"="preserve-sign" {
  %x = load float, ptr addrspace(1) %p
  %root = call float @llvm.sqrt.f32(float %x)
  store float %root, ptr addrspace(1) %p
  ret void
}

; Just above a tie: 0x5e81
; BRAIN: = 24193{{$}}
define amdgpu_kernel void @brain(ptr addrspace(1) %p, i64 %n) {
  %rounded = uitofp i64 %n to bfloat
  store bfloat %rounded, ptr addrspace(1) %p
  ret void
}

; A divisor that is flushed is zero, so the loop ends and the result is NaN: 0x7fc00000
; REMAINDER: = 2143289344{{$}}
define amdgpu_kernel void @remainder(ptr addrspace(1) %p, float %divisor) "denormal-fp-math-f32"="preserve-sign,ieee" {
  %x = load float, ptr addrspace(1) %p
  %rest = frem float %x, %divisor
  store float %rest, ptr addrspace(1) %p
  ret void
}
