; The intrinsics from which math libraries build division and angle reduction, and `sincos`.
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 1 --arg f64[4] --arg f32[2] --arg f64=1e300 --arg f64=4e-7 \
; RUN:   --arg f32=1 --print 0 --print 1 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 1 --arg f64[4] --arg f32[2] --arg f64=1e300 --arg f64=4e-7 \
; RUN:   --arg f32=1 --print 0 --print 1 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1100 --mattr=+wavefrontsize64 --verify --grid 1 --arg f64[4] --arg f32[2] --arg f64=1e300 --arg f64=4e-7 \
; RUN:   --arg f32=1 --print 0 --print 1 | FileCheck %s

define amdgpu_kernel void @k(ptr addrspace(1) %doubles, ptr addrspace(1) %floats, double %a, double %b, float %angle) {
  ; The quotient is near the top of the range, so the divisor is scaled up by 2^128 and the numerator is kept.
  ; CHECK: arg0[0] = 1e300 1.3611294676837538e32
  %of_a = call { double, i1 } @llvm.amdgcn.div.scale.f64(double %a, double %b, i1 true)
  %of_b = call { double, i1 } @llvm.amdgcn.div.scale.f64(double %a, double %b, i1 false)
  %numerator = extractvalue { double, i1 } %of_a, 0
  %divisor = extractvalue { double, i1 } %of_b, 0
  store double %numerator, ptr addrspace(1) %doubles
  %second = getelementptr double, ptr addrspace(1) %doubles, i32 1
  store double %divisor, ptr addrspace(1) %second

  ; The first 53 bits of 2/pi, and the next 53.
  ; CHECK-SAME: 0.6366197723675813 7.166494911215067e-17{{$}}
  %head = call double @llvm.amdgcn.trig.preop.f64(double %b, i32 0)
  %tail = call double @llvm.amdgcn.trig.preop.f64(double %b, i32 1)
  %third = getelementptr double, ptr addrspace(1) %doubles, i32 2
  store double %head, ptr addrspace(1) %third
  %fourth = getelementptr double, ptr addrspace(1) %doubles, i32 3
  store double %tail, ptr addrspace(1) %fourth

  ; CHECK: arg1[0] = 0.84147{{[0-9]*}} 0.54030{{[0-9]*$}}
  %both = call { float, float } @llvm.sincos.f32(float %angle)
  store { float, float } %both, ptr addrspace(1) %floats
  ret void
}
