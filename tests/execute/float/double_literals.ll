; The literal of an f64 operand is its high word, so a constant with a low word needs registers.
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 4 --arg f64[]=0.1,1.5,-3.0,10000000000.0 --arg f64[4] \
; RUN:   --arg u32[4] --print 0 --print 1 --print 2 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 4 --arg f64[]=0.1,1.5,-3.0,10000000000.0 --arg f64[4] \
; RUN:   --arg u32[4] --print 0 --print 1 --print 2 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1100 --mattr=+wavefrontsize64 --verify --grid 4 --arg f64[]=0.1,1.5,-3.0,10000000000.0 --arg f64[4] \
; RUN:   --arg u32[4] --print 0 --print 1 --print 2 | FileCheck %s
; CHECK: arg0[0] = 0.2 1.6 -2.9 10000000000.1{{$}}
; CHECK: arg1[0] = 0.15000000000000002 2.25 -4.5 15000000000.0{{$}}
; CHECK: arg2[0] = 1 0 1 0{{$}}
define amdgpu_kernel void @k(ptr addrspace(1) %sums, ptr addrspace(1) %products, ptr addrspace(1) %flags) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr double, ptr addrspace(1) %sums, i32 %id
  %x = load double, ptr addrspace(1) %x.at
  %sum = fadd double %x, 0.1
  %product = fmul double %x, 1.5
  %small = fcmp ole double %x, 0.1
  %flag = zext i1 %small to i32
  store double %sum, ptr addrspace(1) %x.at
  %products.to = getelementptr double, ptr addrspace(1) %products, i32 %id
  store double %product, ptr addrspace(1) %products.to
  %flags.to = getelementptr i32, ptr addrspace(1) %flags, i32 %id
  store i32 %flag, ptr addrspace(1) %flags.to
  ret void
}
