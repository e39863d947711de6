; Division and square root are correctly rounded unless !fpmath or afn allows less.

; RUN: wavelift run %s --mcpu gfx803 --perturb --verify --kernel divide --grid 8 \
; RUN:   --arg f32[]=0.33333334,6.666666e-39,3.3333e-41,1.7647059,1e-40,7e37,1.0000001,-1.1111111e38 \
; RUN:   --arg f32[]=1.0,2.0,1e-40,3e38,1e-30,7.0,16777215.0,-1e38 \
; RUN:   --arg f32[]=3.0,3e38,3.0,1.7e38,10000000000.0,1e-37,16777213.0,0.9 --print 0:i32 \
; RUN:   | FileCheck %s --check-prefix=DIVIDE
; RUN: wavelift run %s --mcpu gfx900 --perturb --verify --kernel divide --grid 8 \
; RUN:   --arg f32[]=0.33333334,6.666666e-39,3.3333e-41,1.7647059,1e-40,7e37,1.0000001,-1.1111111e38 \
; RUN:   --arg f32[]=1.0,2.0,1e-40,3e38,1e-30,7.0,16777215.0,-1e38 \
; RUN:   --arg f32[]=3.0,3e38,3.0,1.7e38,10000000000.0,1e-37,16777213.0,0.9 --print 0:i32 \
; RUN:   | FileCheck %s --check-prefix=DIVIDE
; RUN: wavelift run %s --mcpu gfx1201 --perturb --verify --kernel divide --grid 8 \
; RUN:   --arg f32[]=0.33333334,6.666666e-39,3.3333e-41,1.7647059,1e-40,7e37,1.0000001,-1.1111111e38 \
; RUN:   --arg f32[]=1.0,2.0,1e-40,3e38,1e-30,7.0,16777215.0,-1e38 \
; RUN:   --arg f32[]=3.0,3e38,3.0,1.7e38,10000000000.0,1e-37,16777213.0,0.9 --print 0:i32 \
; RUN:   | FileCheck %s --check-prefix=DIVIDE
; DIVIDE: arg0[0] = 0 0 0 0 0 0 0 0{{$}}
define amdgpu_kernel void @divide(ptr addrspace(1) %wanted, ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %y.at = getelementptr float, ptr addrspace(1) %ys, i32 %id
  %y = load float, ptr addrspace(1) %y.at
  %result = fdiv float %x, %y
  call void @compare(ptr addrspace(1) %wanted, float %result)
  ret void
}

; The steps between must not need denormals.
; RUN: wavelift run %s --mcpu gfx803 --perturb --verify --kernel divide_flushed --grid 6 \
; RUN:   --arg f32[]=0.33333334,1.7647059,1.5384616,7e37,1.0000001,1.4285714e-38 \
; RUN:   --arg f32[]=1.0,3e38,2e-38,7.0,16777215.0,1e-30 --arg f32[]=3.0,1.7e38,1.3e-38,1e-37,16777213.0,70000000.0 \
; RUN:   --print 0:i32 | FileCheck %s --check-prefix=DIVIDE-FLUSHED
; RUN: wavelift run %s --mcpu gfx900 --perturb --verify --kernel divide_flushed --grid 6 \
; RUN:   --arg f32[]=0.33333334,1.7647059,1.5384616,7e37,1.0000001,1.4285714e-38 \
; RUN:   --arg f32[]=1.0,3e38,2e-38,7.0,16777215.0,1e-30 --arg f32[]=3.0,1.7e38,1.3e-38,1e-37,16777213.0,70000000.0 \
; RUN:   --print 0:i32 | FileCheck %s --check-prefix=DIVIDE-FLUSHED
; RUN: wavelift run %s --mcpu gfx1201 --perturb --verify --kernel divide_flushed --grid 6 \
; RUN:   --arg f32[]=0.33333334,1.7647059,1.5384616,7e37,1.0000001,1.4285714e-38 \
; RUN:   --arg f32[]=1.0,3e38,2e-38,7.0,16777215.0,1e-30 --arg f32[]=3.0,1.7e38,1.3e-38,1e-37,16777213.0,70000000.0 \
; RUN:   --print 0:i32 | FileCheck %s --check-prefix=DIVIDE-FLUSHED
; DIVIDE-FLUSHED: arg0[0] = 0 0 0 0 0 0{{$}}
define amdgpu_kernel void @divide_flushed(ptr addrspace(1) %wanted, ptr addrspace(1) %xs,
    ptr addrspace(1) %ys) "denormal-fp-math-f32"="preserve-sign" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %y.at = getelementptr float, ptr addrspace(1) %ys, i32 %id
  %y = load float, ptr addrspace(1) %y.at
  %result = fdiv float %x, %y
  call void @compare(ptr addrspace(1) %wanted, float %result)
  ret void
}

; The reciprocal of a large divisor is denormal, so it cannot be used as it is.
; RUN: wavelift run %s --mcpu gfx803 --perturb --verify --kernel divide_loosely --grid 8 \
; RUN:   --arg f32[]=0.33333334,6.666666e-39,3.3333e-41,1.7647059,1e-40,7e37,1.0000001,-1.1111111e38 \
; RUN:   --arg f32[]=1.0,2.0,1e-40,3e38,1e-30,7.0,16777215.0,-1e38 \
; RUN:   --arg f32[]=3.0,3e38,3.0,1.7e38,10000000000.0,1e-37,16777213.0,0.9 --print 0:i32 \
; RUN:   | FileCheck %s --check-prefix=DIVIDE-LOOSELY
; RUN: wavelift run %s --mcpu gfx900 --perturb --verify --kernel divide_loosely --grid 8 \
; RUN:   --arg f32[]=0.33333334,6.666666e-39,3.3333e-41,1.7647059,1e-40,7e37,1.0000001,-1.1111111e38 \
; RUN:   --arg f32[]=1.0,2.0,1e-40,3e38,1e-30,7.0,16777215.0,-1e38 \
; RUN:   --arg f32[]=3.0,3e38,3.0,1.7e38,10000000000.0,1e-37,16777213.0,0.9 --print 0:i32 \
; RUN:   | FileCheck %s --check-prefix=DIVIDE-LOOSELY
; RUN: wavelift run %s --mcpu gfx1201 --perturb --verify --kernel divide_loosely --grid 8 \
; RUN:   --arg f32[]=0.33333334,6.666666e-39,3.3333e-41,1.7647059,1e-40,7e37,1.0000001,-1.1111111e38 \
; RUN:   --arg f32[]=1.0,2.0,1e-40,3e38,1e-30,7.0,16777215.0,-1e38 \
; RUN:   --arg f32[]=3.0,3e38,3.0,1.7e38,10000000000.0,1e-37,16777213.0,0.9 --print 0:i32 \
; RUN:   | FileCheck %s --check-prefix=DIVIDE-LOOSELY
; DIVIDE-LOOSELY: arg0[0] = {{-?[0-2]( -?[0-2]){7}$}}
define amdgpu_kernel void @divide_loosely(ptr addrspace(1) %wanted, ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %y.at = getelementptr float, ptr addrspace(1) %ys, i32 %id
  %y = load float, ptr addrspace(1) %y.at
  %result = fdiv float %x, %y, !fpmath !0
  call void @compare(ptr addrspace(1) %wanted, float %result)
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --perturb --verify --kernel divide_roughly --grid 4 \
; RUN:   --arg f32[]=0.33333334,2.857143,-1111111200.0,7.0000005e20 --arg f32[]=1.0,2.0,-10000000000.0,7.0 \
; RUN:   --arg f32[]=3.0,0.7,9.0,1e-20 --print 0:i32 | FileCheck %s --check-prefix=DIVIDE-ROUGHLY
; RUN: wavelift run %s --mcpu gfx900 --perturb --verify --kernel divide_roughly --grid 4 \
; RUN:   --arg f32[]=0.33333334,2.857143,-1111111200.0,7.0000005e20 --arg f32[]=1.0,2.0,-10000000000.0,7.0 \
; RUN:   --arg f32[]=3.0,0.7,9.0,1e-20 --print 0:i32 | FileCheck %s --check-prefix=DIVIDE-ROUGHLY
; RUN: wavelift run %s --mcpu gfx1201 --perturb --verify --kernel divide_roughly --grid 4 \
; RUN:   --arg f32[]=0.33333334,2.857143,-1111111200.0,7.0000005e20 --arg f32[]=1.0,2.0,-10000000000.0,7.0 \
; RUN:   --arg f32[]=3.0,0.7,9.0,1e-20 --print 0:i32 | FileCheck %s --check-prefix=DIVIDE-ROUGHLY
; DIVIDE-ROUGHLY: arg0[0] = {{-?[0-2]( -?[0-2]){3}$}}
define amdgpu_kernel void @divide_roughly(ptr addrspace(1) %wanted, ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %y.at = getelementptr float, ptr addrspace(1) %ys, i32 %id
  %y = load float, ptr addrspace(1) %y.at
  %result = fdiv afn float %x, %y
  call void @compare(ptr addrspace(1) %wanted, float %result)
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --perturb --verify --kernel root --grid 8 \
; RUN:   --arg f32[]=1.4142135,1.7320508,9.999973e-21,1.7320508e19,4095.9998,1e-15,0.0,1.0 \
; RUN:   --arg f32[]=2.0,3.0,1e-40,3e38,16777215.0,1e-30,0.0,1.0000001 --print 0:i32 \
; RUN:   | FileCheck %s --check-prefix=ROOT
; RUN: wavelift run %s --mcpu gfx900 --perturb --verify --kernel root --grid 8 \
; RUN:   --arg f32[]=1.4142135,1.7320508,9.999973e-21,1.7320508e19,4095.9998,1e-15,0.0,1.0 \
; RUN:   --arg f32[]=2.0,3.0,1e-40,3e38,16777215.0,1e-30,0.0,1.0000001 --print 0:i32 \
; RUN:   | FileCheck %s --check-prefix=ROOT
; RUN: wavelift run %s --mcpu gfx1201 --perturb --verify --kernel root --grid 8 \
; RUN:   --arg f32[]=1.4142135,1.7320508,9.999973e-21,1.7320508e19,4095.9998,1e-15,0.0,1.0 \
; RUN:   --arg f32[]=2.0,3.0,1e-40,3e38,16777215.0,1e-30,0.0,1.0000001 --print 0:i32 \
; RUN:   | FileCheck %s --check-prefix=ROOT
; ROOT: arg0[0] = 0 0 0 0 0 0 0 0{{$}}
define amdgpu_kernel void @root(ptr addrspace(1) %wanted, ptr addrspace(1) %xs) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %result = call float @llvm.sqrt.f32(float %x)
  call void @compare(ptr addrspace(1) %wanted, float %result)
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --perturb --verify --kernel root_loosely --grid 8 \
; RUN:   --arg f32[]=1.4142135,1.7320508,9.999973e-21,1.7320508e19,4095.9998,1e-15,0.0,1.0 \
; RUN:   --arg f32[]=2.0,3.0,1e-40,3e38,16777215.0,1e-30,0.0,1.0000001 --print 0:i32 \
; RUN:   | FileCheck %s --check-prefix=ROOT-LOOSELY
; RUN: wavelift run %s --mcpu gfx900 --perturb --verify --kernel root_loosely --grid 8 \
; RUN:   --arg f32[]=1.4142135,1.7320508,9.999973e-21,1.7320508e19,4095.9998,1e-15,0.0,1.0 \
; RUN:   --arg f32[]=2.0,3.0,1e-40,3e38,16777215.0,1e-30,0.0,1.0000001 --print 0:i32 \
; RUN:   | FileCheck %s --check-prefix=ROOT-LOOSELY
; RUN: wavelift run %s --mcpu gfx1201 --perturb --verify --kernel root_loosely --grid 8 \
; RUN:   --arg f32[]=1.4142135,1.7320508,9.999973e-21,1.7320508e19,4095.9998,1e-15,0.0,1.0 \
; RUN:   --arg f32[]=2.0,3.0,1e-40,3e38,16777215.0,1e-30,0.0,1.0000001 --print 0:i32 \
; RUN:   | FileCheck %s --check-prefix=ROOT-LOOSELY
; ROOT-LOOSELY: arg0[0] = {{-?[0-1]( -?[0-1]){7}$}}
define amdgpu_kernel void @root_loosely(ptr addrspace(1) %wanted, ptr addrspace(1) %xs) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %result = call float @llvm.sqrt.f32(float %x), !fpmath !0
  call void @compare(ptr addrspace(1) %wanted, float %result)
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --perturb --verify --kernel root_roughly --grid 4 \
; RUN:   --arg f32[]=1.4142135,1.7320508,1.7320508e19,1e-15 --arg f32[]=2.0,3.0,3e38,1e-30 --print 0:i32 \
; RUN:   | FileCheck %s --check-prefix=ROOT-ROUGHLY
; RUN: wavelift run %s --mcpu gfx900 --perturb --verify --kernel root_roughly --grid 4 \
; RUN:   --arg f32[]=1.4142135,1.7320508,1.7320508e19,1e-15 --arg f32[]=2.0,3.0,3e38,1e-30 --print 0:i32 \
; RUN:   | FileCheck %s --check-prefix=ROOT-ROUGHLY
; RUN: wavelift run %s --mcpu gfx1201 --perturb --verify --kernel root_roughly --grid 4 \
; RUN:   --arg f32[]=1.4142135,1.7320508,1.7320508e19,1e-15 --arg f32[]=2.0,3.0,3e38,1e-30 --print 0:i32 \
; RUN:   | FileCheck %s --check-prefix=ROOT-ROUGHLY
; ROOT-ROUGHLY: arg0[0] = {{-?[0-1]( -?[0-1]){3}$}}
define amdgpu_kernel void @root_roughly(ptr addrspace(1) %wanted, ptr addrspace(1) %xs) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %result = call afn float @llvm.sqrt.f32(float %x)
  call void @compare(ptr addrspace(1) %wanted, float %result)
  ret void
}

; RUN: wavelift run %s --mcpu gfx600 --perturb --verify --kernel doubles --grid 5 \
; RUN:   --arg f64[]=1.0,1e-310,1e308,2.0,5e-324 --arg f64[]=3.0,7.0,0.001,1.7e308,2.0 --print 0 \
; RUN:   | FileCheck %s --check-prefix=DOUBLES
; RUN: wavelift run %s --mcpu gfx803 --perturb --verify --kernel doubles --grid 5 \
; RUN:   --arg f64[]=1.0,1e-310,1e308,2.0,5e-324 --arg f64[]=3.0,7.0,0.001,1.7e308,2.0 --print 0 \
; RUN:   | FileCheck %s --check-prefix=DOUBLES
; RUN: wavelift run %s --mcpu gfx900 --perturb --verify --kernel doubles --grid 5 \
; RUN:   --arg f64[]=1.0,1e-310,1e308,2.0,5e-324 --arg f64[]=3.0,7.0,0.001,1.7e308,2.0 --print 0 \
; RUN:   | FileCheck %s --check-prefix=DOUBLES
; RUN: wavelift run %s --mcpu gfx1201 --perturb --verify --kernel doubles --grid 5 \
; RUN:   --arg f64[]=1.0,1e-310,1e308,2.0,5e-324 --arg f64[]=3.0,7.0,0.001,1.7e308,2.0 --print 0 \
; RUN:   | FileCheck %s --check-prefix=DOUBLES
; DOUBLES: arg0[0] = 0.5773502691896257 3.7796447300922666e-156 inf 1.0846522890932809e-154 0.0{{$}}
define amdgpu_kernel void @doubles(ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr double, ptr addrspace(1) %xs, i32 %id
  %x = load double, ptr addrspace(1) %x.at
  %y.at = getelementptr double, ptr addrspace(1) %ys, i32 %id
  %y = load double, ptr addrspace(1) %y.at
  %quotient = fdiv double %x, %y
  %result = call double @llvm.sqrt.f64(double %quotient)
  store double %result, ptr addrspace(1) %x.at
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --verify --kernel special --grid 8 --arg f32[]=1,-1,0,inf,1,-0.0,inf,NaN \
; RUN:   --arg f32[]=0,0,0,inf,inf,5,-2,1 --print 0 | FileCheck %s --check-prefix=SPECIAL
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel special --grid 8 --arg f32[]=1,-1,0,inf,1,-0.0,inf,NaN \
; RUN:   --arg f32[]=0,0,0,inf,inf,5,-2,1 --print 0 | FileCheck %s --check-prefix=SPECIAL
; RUN: wavelift run %s --mcpu gfx1201 --verify --kernel special --grid 8 --arg f32[]=1,-1,0,inf,1,-0.0,inf,NaN \
; RUN:   --arg f32[]=0,0,0,inf,inf,5,-2,1 --print 0 | FileCheck %s --check-prefix=SPECIAL
; SPECIAL: arg0[0] = inf -inf NaN NaN 0.0 -0.0 -inf NaN{{$}}
define amdgpu_kernel void @special(ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %y.at = getelementptr float, ptr addrspace(1) %ys, i32 %id
  %y = load float, ptr addrspace(1) %y.at
  %result = fdiv float %x, %y, !fpmath !0
  store float %result, ptr addrspace(1) %x.at
  ret void
}

; Replaces the correctly rounded value by the distance from it, in ulps.
define internal void @compare(ptr addrspace(1) %wanted, float %result) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %right.at = getelementptr i32, ptr addrspace(1) %wanted, i32 %id
  %right = load i32, ptr addrspace(1) %right.at
  %bits = bitcast float %result to i32
  %distance = sub i32 %bits, %right
  store i32 %distance, ptr addrspace(1) %right.at
  ret void
}

!0 = !{float 2.5}
