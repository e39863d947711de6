; frem is exact, as C's fmod is, however far apart the exponents are, and has the sign of its first operand.

; RUN: wavelift run %s --mcpu gfx600 --verify --kernel single --grid 12 \
; RUN:   --arg f32[]=5.5,-5.5,-6.0,1e30,3e38,1.0,inf,2.0,1e-40,-0.0,0.3,NaN \
; RUN:   --arg f32[]=2.0,2.0,-3.0,7.0,1e-42,0.0,2.0,inf,3e-44,1.0,0.1,1.0 --print 0 \
; RUN:   | FileCheck %s --check-prefix=SINGLE
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel single --grid 12 \
; RUN:   --arg f32[]=5.5,-5.5,-6.0,1e30,3e38,1.0,inf,2.0,1e-40,-0.0,0.3,NaN \
; RUN:   --arg f32[]=2.0,2.0,-3.0,7.0,1e-42,0.0,2.0,inf,3e-44,1.0,0.1,1.0 --print 0 \
; RUN:   | FileCheck %s --check-prefix=SINGLE
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel single --grid 12 \
; RUN:   --arg f32[]=5.5,-5.5,-6.0,1e30,3e38,1.0,inf,2.0,1e-40,-0.0,0.3,NaN \
; RUN:   --arg f32[]=2.0,2.0,-3.0,7.0,1e-42,0.0,2.0,inf,3e-44,1.0,0.1,1.0 --print 0 \
; RUN:   | FileCheck %s --check-prefix=SINGLE
; RUN: wavelift run %s --mcpu gfx1201 --verify --kernel single --grid 12 \
; RUN:   --arg f32[]=5.5,-5.5,-6.0,1e30,3e38,1.0,inf,2.0,1e-40,-0.0,0.3,NaN \
; RUN:   --arg f32[]=2.0,2.0,-3.0,7.0,1e-42,0.0,2.0,inf,3e-44,1.0,0.1,1.0 --print 0 \
; RUN:   | FileCheck %s --check-prefix=SINGLE
; SINGLE: arg0[0] = 1.5 -1.5 -0.0 1.0 1.82e-43 NaN NaN 2.0{{$}}
; SINGLE: arg0[8] = 6e-45 -0.0 7.450581e-9 NaN{{$}}
define amdgpu_kernel void @single(ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %y.at = getelementptr float, ptr addrspace(1) %ys, i32 %id
  %y = load float, ptr addrspace(1) %y.at
  %result = frem float %x, %y
  store float %result, ptr addrspace(1) %x.at
  ret void
}

; RUN: wavelift run %s --mcpu gfx600 --verify --kernel double --grid 6 --arg f64[]=5.5,-7.25,1e300,1e-310,-4.0,inf \
; RUN:   --arg f64[]=-2.0,0.1,3.0,3e-320,2.0,1.0 --print 0 | FileCheck %s --check-prefix=DOUBLE
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel double --grid 6 --arg f64[]=5.5,-7.25,1e300,1e-310,-4.0,inf \
; RUN:   --arg f64[]=-2.0,0.1,3.0,3e-320,2.0,1.0 --print 0 | FileCheck %s --check-prefix=DOUBLE
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel double --grid 6 --arg f64[]=5.5,-7.25,1e300,1e-310,-4.0,inf \
; RUN:   --arg f64[]=-2.0,0.1,3.0,3e-320,2.0,1.0 --print 0 | FileCheck %s --check-prefix=DOUBLE
; RUN: wavelift run %s --mcpu gfx1201 --verify --kernel double --grid 6 --arg f64[]=5.5,-7.25,1e300,1e-310,-4.0,inf \
; RUN:   --arg f64[]=-2.0,0.1,3.0,3e-320,2.0,1.0 --print 0 | FileCheck %s --check-prefix=DOUBLE
; DOUBLE: arg0[0] = 1.5 -0.0499999999999996 0.0 4.125e-321 -0.0 NaN{{$}}
define amdgpu_kernel void @double(ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr double, ptr addrspace(1) %xs, i32 %id
  %x = load double, ptr addrspace(1) %x.at
  %y.at = getelementptr double, ptr addrspace(1) %ys, i32 %id
  %y = load double, ptr addrspace(1) %y.at
  %result = frem double %x, %y
  store double %result, ptr addrspace(1) %x.at
  ret void
}

; RUN: wavelift run %s --mcpu gfx600 --verify --kernel half --grid 4 --arg f16[]=5.5,-65504.0,0.1,3.0 \
; RUN:   --arg f16[]=2.0,0.3,6e-8,0.0 --print 0 | FileCheck %s --check-prefix=HALF
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel half --grid 4 --arg f16[]=5.5,-65504.0,0.1,3.0 \
; RUN:   --arg f16[]=2.0,0.3,6e-8,0.0 --print 0 | FileCheck %s --check-prefix=HALF
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel half --grid 4 --arg f16[]=5.5,-65504.0,0.1,3.0 \
; RUN:   --arg f16[]=2.0,0.3,6e-8,0.0 --print 0 | FileCheck %s --check-prefix=HALF
; RUN: wavelift run %s --mcpu gfx1201 --verify --kernel half --grid 4 --arg f16[]=5.5,-65504.0,0.1,3.0 \
; RUN:   --arg f16[]=2.0,0.3,6e-8,0.0 --print 0 | FileCheck %s --check-prefix=HALF
; HALF: arg0[0] = 1.5 -0.040283203 0.0 NaN{{$}}
define amdgpu_kernel void @half(ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr half, ptr addrspace(1) %xs, i32 %id
  %x = load half, ptr addrspace(1) %x.at
  %y.at = getelementptr half, ptr addrspace(1) %ys, i32 %id
  %y = load half, ptr addrspace(1) %y.at
  %result = frem half %x, %y
  store half %result, ptr addrspace(1) %x.at
  ret void
}
