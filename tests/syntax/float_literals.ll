; LLVM 23's spellings of floats: the type's own bits, names, hexadecimal fractions, and decimals that need rounding.
; RUN: wavelift run %s --mcpu gfx900 --arg u32[8] --print 0 | FileCheck %s

; CHECK: arg0[0] = 1069066811 4286578688 2139095040 2143289344 2143289349 4286578690 1094713344 1036831949
define amdgpu_kernel void @float_literals(ptr addrspace(1) %p) {
  store <8 x float> <float f0x3FB8AA3B, float -inf, float +inf, float +qnan, float +nan(0x5), float -snan(0x2), float 0x1.8p3, float 1.000000e-01>, ptr addrspace(1) %p, align 4
  ret void
}
