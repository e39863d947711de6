; The kernel's attributes choose the denormal modes: one for float, and one for double and half together.

; In each type, the first product has a denormal result and the second a denormal operand.
define internal void @scale(ptr addrspace(1) %floats, ptr addrspace(1) %doubles,
    ptr addrspace(1) %halves) "denormal-fp-math"="dynamic" {
  %f = load <2 x float>, ptr addrspace(1) %floats
  %d = load <2 x double>, ptr addrspace(1) %doubles
  %h = load <2 x half>, ptr addrspace(1) %halves
  %f.scaled = fmul <2 x float> %f, <float 0.25, float 1048576.0>
  %d.scaled = fmul <2 x double> %d, <double 0.25, double 1048576.0>
  %h.scaled = fmul <2 x half> %h, <half 0.25, half 1024.0>
  store <2 x float> %f.scaled, ptr addrspace(1) %floats
  store <2 x double> %d.scaled, ptr addrspace(1) %doubles
  store <2 x half> %h.scaled, ptr addrspace(1) %halves
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --verify --kernel kept --grid 1 --arg f32[]=2e-38,-1e-40 \
; RUN:   --arg f64[]=3e-308,-1e-310 --arg f16[]=1e-4,-1e-6 --print 0 --print 1 --print 2 \
; RUN:   | FileCheck %s --check-prefix=KEPT
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel kept --grid 1 --arg f32[]=2e-38,-1e-40 \
; RUN:   --arg f64[]=3e-308,-1e-310 --arg f16[]=1e-4,-1e-6 --print 0 --print 1 --print 2 \
; RUN:   | FileCheck %s --check-prefix=KEPT
; RUN: wavelift run %s --mcpu gfx1150 --verify --kernel kept --grid 1 --arg f32[]=2e-38,-1e-40 \
; RUN:   --arg f64[]=3e-308,-1e-310 --arg f16[]=1e-4,-1e-6 --print 0 --print 1 --print 2 \
; RUN:   | FileCheck %s --check-prefix=KEPT
; KEPT: arg0[0] = 5e-39 -1.0485703e-34{{$}}
; KEPT: arg1[0] = 7.5e-309 -1.0485759999999968e-304{{$}}
; KEPT: arg2[0] = 2.503395e-5 -0.0010375977{{$}}
define amdgpu_kernel void @kept(ptr addrspace(1) %floats, ptr addrspace(1) %doubles, ptr addrspace(1) %halves) {
  call void @scale(ptr addrspace(1) %floats, ptr addrspace(1) %doubles, ptr addrspace(1) %halves)
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --verify --kernel no_float --grid 1 --arg f32[]=2e-38,-1e-40 \
; RUN:   --arg f64[]=3e-308,-1e-310 --arg f16[]=1e-4,-1e-6 --print 0 --print 1 --print 2 \
; RUN:   | FileCheck %s --check-prefix=NO-FLOAT
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel no_float --grid 1 --arg f32[]=2e-38,-1e-40 \
; RUN:   --arg f64[]=3e-308,-1e-310 --arg f16[]=1e-4,-1e-6 --print 0 --print 1 --print 2 \
; RUN:   | FileCheck %s --check-prefix=NO-FLOAT
; RUN: wavelift run %s --mcpu gfx1150 --verify --kernel no_float --grid 1 --arg f32[]=2e-38,-1e-40 \
; RUN:   --arg f64[]=3e-308,-1e-310 --arg f16[]=1e-4,-1e-6 --print 0 --print 1 --print 2 \
; RUN:   | FileCheck %s --check-prefix=NO-FLOAT
; NO-FLOAT: arg0[0] = 0.0 -0.0{{$}}
; NO-FLOAT: arg1[0] = 7.5e-309 -1.0485759999999968e-304{{$}}
; NO-FLOAT: arg2[0] = 2.503395e-5 -0.0010375977{{$}}
define amdgpu_kernel void @no_float(ptr addrspace(1) %floats, ptr addrspace(1) %doubles, ptr addrspace(1) %halves) #0 {
  call void @scale(ptr addrspace(1) %floats, ptr addrspace(1) %doubles, ptr addrspace(1) %halves)
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --verify --kernel none --grid 1 --arg f32[]=2e-38,-1e-40 \
; RUN:   --arg f64[]=3e-308,-1e-310 --arg f16[]=1e-4,-1e-6 --print 0 --print 1 --print 2 \
; RUN:   | FileCheck %s --check-prefix=NONE
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel none --grid 1 --arg f32[]=2e-38,-1e-40 \
; RUN:   --arg f64[]=3e-308,-1e-310 --arg f16[]=1e-4,-1e-6 --print 0 --print 1 --print 2 \
; RUN:   | FileCheck %s --check-prefix=NONE
; RUN: wavelift run %s --mcpu gfx1150 --verify --kernel none --grid 1 --arg f32[]=2e-38,-1e-40 \
; RUN:   --arg f64[]=3e-308,-1e-310 --arg f16[]=1e-4,-1e-6 --print 0 --print 1 --print 2 \
; RUN:   | FileCheck %s --check-prefix=NONE
; NONE: arg0[0] = 0.0 -0.0{{$}}
; NONE: arg1[0] = 0.0 -0.0{{$}}
; NONE: arg2[0] = 0.0 -0.0{{$}}
define amdgpu_kernel void @none(ptr addrspace(1) %floats, ptr addrspace(1) %doubles, ptr addrspace(1) %halves) #1 {
  call void @scale(ptr addrspace(1) %floats, ptr addrspace(1) %doubles, ptr addrspace(1) %halves)
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --verify --kernel only_float --grid 1 --arg f32[]=2e-38,-1e-40 \
; RUN:   --arg f64[]=3e-308,-1e-310 --arg f16[]=1e-4,-1e-6 --print 0 --print 1 --print 2 \
; RUN:   | FileCheck %s --check-prefix=ONLY-FLOAT
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel only_float --grid 1 --arg f32[]=2e-38,-1e-40 \
; RUN:   --arg f64[]=3e-308,-1e-310 --arg f16[]=1e-4,-1e-6 --print 0 --print 1 --print 2 \
; RUN:   | FileCheck %s --check-prefix=ONLY-FLOAT
; RUN: wavelift run %s --mcpu gfx1150 --verify --kernel only_float --grid 1 --arg f32[]=2e-38,-1e-40 \
; RUN:   --arg f64[]=3e-308,-1e-310 --arg f16[]=1e-4,-1e-6 --print 0 --print 1 --print 2 \
; RUN:   | FileCheck %s --check-prefix=ONLY-FLOAT
; ONLY-FLOAT: arg0[0] = 5e-39 -1.0485703e-34{{$}}
; ONLY-FLOAT: arg1[0] = 0.0 -0.0{{$}}
; ONLY-FLOAT: arg2[0] = 0.0 -0.0{{$}}
define amdgpu_kernel void @only_float(ptr addrspace(1) %floats, ptr addrspace(1) %doubles,
    ptr addrspace(1) %halves) #2 {
  call void @scale(ptr addrspace(1) %floats, ptr addrspace(1) %doubles, ptr addrspace(1) %halves)
  ret void
}

; v_mad_f32 flushes in every mode, so fmuladd may not use it here.
; RUN: wavelift run %s --mcpu gfx600 --verify --kernel mul_add --grid 1 --arg f32[]=1e-40 --arg f32[]=2 --print 0 \
; RUN:   | FileCheck %s --check-prefix=MUL-ADD
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel mul_add --grid 1 --arg f32[]=1e-40 --arg f32[]=2 --print 0 \
; RUN:   | FileCheck %s --check-prefix=MUL-ADD
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel mul_add --grid 1 --arg f32[]=1e-40 --arg f32[]=2 --print 0 \
; RUN:   | FileCheck %s --check-prefix=MUL-ADD
; RUN: wavelift run %s --mcpu gfx1150 --verify --kernel mul_add --grid 1 --arg f32[]=1e-40 --arg f32[]=2 --print 0 \
; RUN:   | FileCheck %s --check-prefix=MUL-ADD
; MUL-ADD: arg0[0] = 2.99998e-40{{$}}
define amdgpu_kernel void @mul_add(ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %y.at = getelementptr float, ptr addrspace(1) %ys, i32 %id
  %y = load float, ptr addrspace(1) %y.at
  %result = call float @llvm.fmuladd.f32(float %x, float %y, float %x)
  store float %result, ptr addrspace(1) %x.at
  ret void
}

attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
attributes #1 = { "denormal-fp-math"="preserve-sign,preserve-sign" }
attributes #2 = { "denormal-fp-math"="preserve-sign,preserve-sign" "denormal-fp-math-f32"="ieee,ieee" }
