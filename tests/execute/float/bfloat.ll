; No processor here has bfloat instructions. Each result is still rounded once, to nearest even.

; The rows: x rounded, x + y, x * y, x / y, x * y + y fused, sqrt |x|, and the lesser by a comparison.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel arithmetic --grid 8 --arg f32[56] \
; RUN:   --arg f32[]=1.0,1.00390625,1.01171875,-3.14159,3.4e38,1e-39,257.0,100.5 \
; RUN:   --arg f32[]=3.0,2.0,0.0078125,7.0,2.0,0.5,1.0,-0.3 --print 0 | FileCheck %s --check-prefix=ARITHMETIC
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel arithmetic --grid 8 --arg f32[56] \
; RUN:   --arg f32[]=1.0,1.00390625,1.01171875,-3.14159,3.4e38,1e-39,257.0,100.5 \
; RUN:   --arg f32[]=3.0,2.0,0.0078125,7.0,2.0,0.5,1.0,-0.3 --print 0 | FileCheck %s --check-prefix=ARITHMETIC
; RUN: wavelift run %s --mcpu gfx1030 --verify --kernel arithmetic --grid 8 --arg f32[56] \
; RUN:   --arg f32[]=1.0,1.00390625,1.01171875,-3.14159,3.4e38,1e-39,257.0,100.5 \
; RUN:   --arg f32[]=3.0,2.0,0.0078125,7.0,2.0,0.5,1.0,-0.3 --print 0 | FileCheck %s --check-prefix=ARITHMETIC
; ARITHMETIC: arg0[0] = 1.0 1.0 1.015625 -3.140625 inf 1.01019e-39 256.0 100.5{{$}}
; ARITHMETIC: arg0[8] = 4.0 3.0 1.0234375 3.859375 inf 0.5 256.0 100.0{{$}}
; ARITHMETIC: arg0[16] = 3.0 2.0 0.00793457 -22.0 inf 5.51013e-40 256.0 -30.25{{$}}
; ARITHMETIC: arg0[24] = 0.33398438 0.5 130.0 -0.44921875 inf 2.020381e-39 256.0 -334.0{{$}}
; ARITHMETIC: arg0[32] = 6.0 4.0 0.01574707 -15.0 inf 0.5 256.0 -30.5{{$}}
; ARITHMETIC: arg0[40] = 1.0 1.0 1.0078125 1.7734375 inf 3.1763736e-20 16.0 10.0{{$}}
; ARITHMETIC: arg0[48] = 1.0 1.0 0.0078125 -3.140625 2.0 1.01019e-39 1.0 -0.30078125{{$}}
define amdgpu_kernel void @arithmetic(ptr addrspace(1) %out, ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.wide.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x.wide = load float, ptr addrspace(1) %x.wide.at
  %y.wide.at = getelementptr float, ptr addrspace(1) %ys, i32 %id
  %y.wide = load float, ptr addrspace(1) %y.wide.at
  %x = fptrunc float %x.wide to bfloat
  %y = fptrunc float %y.wide to bfloat
  %sum = fadd bfloat %x, %y
  %product = fmul bfloat %x, %y
  %quotient = fdiv bfloat %x, %y
  %fused = call bfloat @llvm.fma.bf16(bfloat %x, bfloat %y, bfloat %y)
  %magnitude = call bfloat @llvm.fabs.bf16(bfloat %x)
  %root = call bfloat @llvm.sqrt.bf16(bfloat %magnitude)
  %is.less = fcmp olt bfloat %x, %y
  %lesser = select i1 %is.less, bfloat %x, bfloat %y
  call void @show(ptr addrspace(1) %out, i32 0, bfloat %x)
  call void @show(ptr addrspace(1) %out, i32 1, bfloat %sum)
  call void @show(ptr addrspace(1) %out, i32 2, bfloat %product)
  call void @show(ptr addrspace(1) %out, i32 3, bfloat %quotient)
  call void @show(ptr addrspace(1) %out, i32 4, bfloat %fused)
  call void @show(ptr addrspace(1) %out, i32 5, bfloat %root)
  call void @show(ptr addrspace(1) %out, i32 6, bfloat %lesser)
  ret void
}

define internal void @show(ptr addrspace(1) %out, i32 %row, bfloat %value) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wide = fpext bfloat %value to float
  %at = getelementptr [8 x float], ptr addrspace(1) %out, i32 %row, i32 %id
  store float %wide, ptr addrspace(1) %at
  ret void
}

; Going by way of float would round twice. The NaN has its payload in the bits that are cut off.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel conversions --grid 4 \
; RUN:   --arg f64[]=1.0039062500009095,1.0039062499990905,NaN,-1e-50 --arg i32[]=16842753,-16842752,257,2147483647 \
; RUN:   --arg f32[]=0x7f800001,0xffffffff,0x7f7fffff,0x7f7f0000 --print 0 --print 1 --print 2 \
; RUN:   | FileCheck %s --check-prefix=CONVERSIONS
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel conversions --grid 4 \
; RUN:   --arg f64[]=1.0039062500009095,1.0039062499990905,NaN,-1e-50 --arg i32[]=16842753,-16842752,257,2147483647 \
; RUN:   --arg f32[]=0x7f800001,0xffffffff,0x7f7fffff,0x7f7f0000 --print 0 --print 1 --print 2 \
; RUN:   | FileCheck %s --check-prefix=CONVERSIONS
; RUN: wavelift run %s --mcpu gfx1030 --verify --kernel conversions --grid 4 \
; RUN:   --arg f64[]=1.0039062500009095,1.0039062499990905,NaN,-1e-50 --arg i32[]=16842753,-16842752,257,2147483647 \
; RUN:   --arg f32[]=0x7f800001,0xffffffff,0x7f7fffff,0x7f7f0000 --print 0 --print 1 --print 2 \
; RUN:   | FileCheck %s --check-prefix=CONVERSIONS
; CONVERSIONS: arg0[0] = 1.0078125 1.0 NaN -0.0{{$}}
; CONVERSIONS: arg1[0] = 16908288 -16777216 256 2147483647{{$}}
; CONVERSIONS: arg2[0] = NaN NaN inf 3.3895314e38{{$}}
define amdgpu_kernel void @conversions(ptr addrspace(1) %doubles, ptr addrspace(1) %integers,
    ptr addrspace(1) %floats) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %double.at = getelementptr double, ptr addrspace(1) %doubles, i32 %id
  %double = load double, ptr addrspace(1) %double.at
  %a = fptrunc double %double to bfloat
  %a.back = fpext bfloat %a to double
  store double %a.back, ptr addrspace(1) %double.at
  %integer.at = getelementptr i32, ptr addrspace(1) %integers, i32 %id
  %integer = load i32, ptr addrspace(1) %integer.at
  %b = sitofp i32 %integer to bfloat
  %b.back = call i32 @llvm.fptosi.sat.i32.bf16(bfloat %b)
  store i32 %b.back, ptr addrspace(1) %integer.at
  %float.at = getelementptr float, ptr addrspace(1) %floats, i32 %id
  %float = load float, ptr addrspace(1) %float.at
  %c = fptrunc float %float to bfloat
  %c.back = fpext bfloat %c to float
  store float %c.back, ptr addrspace(1) %float.at
  ret void
}
