; A fused multiply-add rounds once. The product is halfway between two bfloats, and the addend tips it down.
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 1 --arg u16[]=16257,16320,36224 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1201 --mattr=+wavefrontsize64 --verify --grid 1 --arg u16[]=16257,16320,36224 --print 0 | FileCheck %s
; CHECK: arg0[0] = 16321 16320 36224
define amdgpu_kernel void @bfloat_fma(ptr addrspace(1) %p) {
  %v = load <3 x bfloat>, ptr addrspace(1) %p, align 2
  %a = extractelement <3 x bfloat> %v, i32 0
  %b = extractelement <3 x bfloat> %v, i32 1
  %c = extractelement <3 x bfloat> %v, i32 2
  %r = call bfloat @llvm.fma.bf16(bfloat %a, bfloat %b, bfloat %c)
  store bfloat %r, ptr addrspace(1) %p
  ret void
}
