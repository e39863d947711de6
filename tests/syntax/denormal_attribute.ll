; LLVM 23 spells the denormal modes as one attribute.

; RUN: wavelift run %s --mcpu gfx900 --kernel floats_flush --grid 1 --arg f32[]=5.877472e-39,-5.877472e-39 \
; RUN:   --arg f64[]=1e-310 --print 0 --print 1 | FileCheck %s --check-prefix=RESULT
; RESULT: arg0[0] = 0.0 -0.0
; RESULT: arg1[0] = 2e-310
define amdgpu_kernel void @floats_flush(ptr addrspace(1) %floats, ptr addrspace(1) %doubles) #0 {
  %f = load <2 x float>, ptr addrspace(1) %floats
  %f.half = fmul <2 x float> %f, splat (float 0.5)
  store <2 x float> %f.half, ptr addrspace(1) %floats
  %d = load double, ptr addrspace(1) %doubles
  %d.twice = fmul double %d, 2.0
  store double %d.twice, ptr addrspace(1) %doubles
  ret void
}
attributes #0 = { nounwind denormal_fpenv(float: preservesign) }

; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s

; CHECK-LABEL: .amdhsa_kernel general
; CHECK: .amdhsa_float_denorm_mode_32 0
; CHECK: .amdhsa_float_denorm_mode_16_64 0
define amdgpu_kernel void @general() denormal_fpenv(preservesign) { ret void }

; CHECK-LABEL: .amdhsa_kernel all_but_float
; CHECK: .amdhsa_float_denorm_mode_32 3
; CHECK: .amdhsa_float_denorm_mode_16_64 0
define amdgpu_kernel void @all_but_float() denormal_fpenv(preservesign, float: ieee) { ret void }

; CHECK-LABEL: .amdhsa_kernel results
; CHECK: .amdhsa_float_denorm_mode_32 1
; CHECK: .amdhsa_float_denorm_mode_16_64 1
define amdgpu_kernel void @results() denormal_fpenv(preservesign|ieee) { ret void }

; CHECK-LABEL: .amdhsa_kernel inputs
; CHECK: .amdhsa_float_denorm_mode_32 2
; CHECK: .amdhsa_float_denorm_mode_16_64 3
define amdgpu_kernel void @inputs() denormal_fpenv(dynamic, float : ieee | preservesign) { ret void }
