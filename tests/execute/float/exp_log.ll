; Exponentials and logarithms, with denormal operands and results, under the worst rounding of the hardware's own.

; RUN: wavelift run %s --mcpu gfx803 --perturb --verify --kernel exp --grid 8 \
; RUN:   --arg f32[]=1.0,2.7182817,0.36787945,1.0010005,2.723088e38,1.6458115e-38,3.8e-44,289738300000000.0 \
; RUN:   --arg f32[]=0.0,1.0,-1.0,0.001,88.5,-87.0,-100.0,33.3 --print 0:i32 | FileCheck %s --check-prefix=EXP
; RUN: wavelift run %s --mcpu gfx900 --perturb --verify --kernel exp --grid 8 \
; RUN:   --arg f32[]=1.0,2.7182817,0.36787945,1.0010005,2.723088e38,1.6458115e-38,3.8e-44,289738300000000.0 \
; RUN:   --arg f32[]=0.0,1.0,-1.0,0.001,88.5,-87.0,-100.0,33.3 --print 0:i32 | FileCheck %s --check-prefix=EXP
; RUN: wavelift run %s --mcpu gfx1030 --perturb --verify --kernel exp --grid 8 \
; RUN:   --arg f32[]=1.0,2.7182817,0.36787945,1.0010005,2.723088e38,1.6458115e-38,3.8e-44,289738300000000.0 \
; RUN:   --arg f32[]=0.0,1.0,-1.0,0.001,88.5,-87.0,-100.0,33.3 --print 0:i32 | FileCheck %s --check-prefix=EXP
; EXP: arg0[0] = {{-?[0-2]( -?[0-2]){7}$}}
define amdgpu_kernel void @exp(ptr addrspace(1) %wanted, ptr addrspace(1) %xs) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %result = call float @llvm.exp.f32(float %x)
  call void @compare(ptr addrspace(1) %wanted, float %result)
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --perturb --verify --kernel exp2 --grid 6 \
; RUN:   --arg f32[]=1.0,1.4142135,0.07694653,3.1749502e38,8.312001e-39,6.04e-43 \
; RUN:   --arg f32[]=0.0,0.5,-3.7,127.9,-126.5,-140.25 --print 0:i32 | FileCheck %s --check-prefix=EXP2
; RUN: wavelift run %s --mcpu gfx900 --perturb --verify --kernel exp2 --grid 6 \
; RUN:   --arg f32[]=1.0,1.4142135,0.07694653,3.1749502e38,8.312001e-39,6.04e-43 \
; RUN:   --arg f32[]=0.0,0.5,-3.7,127.9,-126.5,-140.25 --print 0:i32 | FileCheck %s --check-prefix=EXP2
; RUN: wavelift run %s --mcpu gfx1030 --perturb --verify --kernel exp2 --grid 6 \
; RUN:   --arg f32[]=1.0,1.4142135,0.07694653,3.1749502e38,8.312001e-39,6.04e-43 \
; RUN:   --arg f32[]=0.0,0.5,-3.7,127.9,-126.5,-140.25 --print 0:i32 | FileCheck %s --check-prefix=EXP2
; EXP2: arg0[0] = {{-?[0-1]( -?[0-1]){5}$}}
define amdgpu_kernel void @exp2(ptr addrspace(1) %wanted, ptr addrspace(1) %xs) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %result = call float @llvm.exp2.f32(float %x)
  call void @compare(ptr addrspace(1) %wanted, float %result)
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --perturb --verify --kernel exp10 --grid 6 \
; RUN:   --arg f32[]=1.0,100.0,0.5011872,3.1622777e38,7.94331e-38,1e-42 --arg f32[]=0.0,2.0,-0.3,38.5,-37.1,-42.0 \
; RUN:   --print 0:i32 | FileCheck %s --check-prefix=EXP10
; RUN: wavelift run %s --mcpu gfx900 --perturb --verify --kernel exp10 --grid 6 \
; RUN:   --arg f32[]=1.0,100.0,0.5011872,3.1622777e38,7.94331e-38,1e-42 --arg f32[]=0.0,2.0,-0.3,38.5,-37.1,-42.0 \
; RUN:   --print 0:i32 | FileCheck %s --check-prefix=EXP10
; RUN: wavelift run %s --mcpu gfx1030 --perturb --verify --kernel exp10 --grid 6 \
; RUN:   --arg f32[]=1.0,100.0,0.5011872,3.1622777e38,7.94331e-38,1e-42 --arg f32[]=0.0,2.0,-0.3,38.5,-37.1,-42.0 \
; RUN:   --print 0:i32 | FileCheck %s --check-prefix=EXP10
; EXP10: arg0[0] = {{-?[0-2]( -?[0-2]){5}$}}
define amdgpu_kernel void @exp10(ptr addrspace(1) %wanted, ptr addrspace(1) %xs) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %result = call float @llvm.exp10.f32(float %x)
  call void @compare(ptr addrspace(1) %wanted, float %result)
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --perturb --verify --kernel log --grid 6 \
; RUN:   --arg f32[]=0.0,0.6931472,-0.0010004875,0.000999547,69.07755,-92.10341 \
; RUN:   --arg f32[]=1.0,2.0,0.999,1.001,1e30,1e-40 --print 0:i32 | FileCheck %s --check-prefix=LOG
; RUN: wavelift run %s --mcpu gfx900 --perturb --verify --kernel log --grid 6 \
; RUN:   --arg f32[]=0.0,0.6931472,-0.0010004875,0.000999547,69.07755,-92.10341 \
; RUN:   --arg f32[]=1.0,2.0,0.999,1.001,1e30,1e-40 --print 0:i32 | FileCheck %s --check-prefix=LOG
; RUN: wavelift run %s --mcpu gfx1030 --perturb --verify --kernel log --grid 6 \
; RUN:   --arg f32[]=0.0,0.6931472,-0.0010004875,0.000999547,69.07755,-92.10341 \
; RUN:   --arg f32[]=1.0,2.0,0.999,1.001,1e30,1e-40 --print 0:i32 | FileCheck %s --check-prefix=LOG
; LOG: arg0[0] = {{-?[0-3]( -?[0-3]){5}$}}
define amdgpu_kernel void @log(ptr addrspace(1) %wanted, ptr addrspace(1) %xs) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %result = call float @llvm.log.f32(float %x)
  call void @compare(ptr addrspace(1) %wanted, float %result)
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --perturb --verify --kernel log2 --grid 6 \
; RUN:   --arg f32[]=0.0,3.0,-1.7369655,127.81823,-132.87714,-149.0 --arg f32[]=1.0,8.0,0.3,3e38,1e-40,1e-45 \
; RUN:   --print 0:i32 | FileCheck %s --check-prefix=LOG2
; RUN: wavelift run %s --mcpu gfx900 --perturb --verify --kernel log2 --grid 6 \
; RUN:   --arg f32[]=0.0,3.0,-1.7369655,127.81823,-132.87714,-149.0 --arg f32[]=1.0,8.0,0.3,3e38,1e-40,1e-45 \
; RUN:   --print 0:i32 | FileCheck %s --check-prefix=LOG2
; RUN: wavelift run %s --mcpu gfx1030 --perturb --verify --kernel log2 --grid 6 \
; RUN:   --arg f32[]=0.0,3.0,-1.7369655,127.81823,-132.87714,-149.0 --arg f32[]=1.0,8.0,0.3,3e38,1e-40,1e-45 \
; RUN:   --print 0:i32 | FileCheck %s --check-prefix=LOG2
; LOG2: arg0[0] = {{-?[0-1]( -?[0-1]){5}$}}
define amdgpu_kernel void @log2(ptr addrspace(1) %wanted, ptr addrspace(1) %xs) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %result = call float @llvm.log2.f32(float %x)
  call void @compare(ptr addrspace(1) %wanted, float %result)
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --perturb --verify --kernel log10 --grid 5 \
; RUN:   --arg f32[]=0.0,3.0,-0.15490197,38.47712,-40.000004 --arg f32[]=1.0,1000.0,0.7,3e38,1e-40 --print 0:i32 \
; RUN:   | FileCheck %s --check-prefix=LOG10
; RUN: wavelift run %s --mcpu gfx900 --perturb --verify --kernel log10 --grid 5 \
; RUN:   --arg f32[]=0.0,3.0,-0.15490197,38.47712,-40.000004 --arg f32[]=1.0,1000.0,0.7,3e38,1e-40 --print 0:i32 \
; RUN:   | FileCheck %s --check-prefix=LOG10
; RUN: wavelift run %s --mcpu gfx1030 --perturb --verify --kernel log10 --grid 5 \
; RUN:   --arg f32[]=0.0,3.0,-0.15490197,38.47712,-40.000004 --arg f32[]=1.0,1000.0,0.7,3e38,1e-40 --print 0:i32 \
; RUN:   | FileCheck %s --check-prefix=LOG10
; LOG10: arg0[0] = {{-?[0-3]( -?[0-3]){4}$}}
define amdgpu_kernel void @log10(ptr addrspace(1) %wanted, ptr addrspace(1) %xs) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %result = call float @llvm.log10.f32(float %x)
  call void @compare(ptr addrspace(1) %wanted, float %result)
  ret void
}

; The rows: exp and log.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel special --grid 8 --arg f32[16] \
; RUN:   --arg f32[]=inf,-inf,NaN,0,-0.0,200,-200,-1e30 --print 0 | FileCheck %s --check-prefix=SPECIAL
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel special --grid 8 --arg f32[16] \
; RUN:   --arg f32[]=inf,-inf,NaN,0,-0.0,200,-200,-1e30 --print 0 | FileCheck %s --check-prefix=SPECIAL
; RUN: wavelift run %s --mcpu gfx1030 --verify --kernel special --grid 8 --arg f32[16] \
; RUN:   --arg f32[]=inf,-inf,NaN,0,-0.0,200,-200,-1e30 --print 0 | FileCheck %s --check-prefix=SPECIAL
; SPECIAL: arg0[0] = inf 0.0 NaN 1.0 1.0 inf 0.0 0.0{{$}}
; SPECIAL: arg0[8] = inf NaN NaN -inf -inf {{5\.29831[0-9]*}} NaN NaN{{$}}
define amdgpu_kernel void @special(ptr addrspace(1) %out, ptr addrspace(1) %xs) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %exp = call float @llvm.exp.f32(float %x)
  %log = call float @llvm.log.f32(float %x)
  %row0 = getelementptr [8 x float], ptr addrspace(1) %out, i32 0, i32 %id
  store float %exp, ptr addrspace(1) %row0
  %row1 = getelementptr [8 x float], ptr addrspace(1) %out, i32 1, i32 %id
  store float %log, ptr addrspace(1) %row1
  ret void
}

; half is computed in float, so it comes out correctly rounded here.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel half --grid 4 --arg f16[]=1,-2.5,11,-12 --print 0 \
; RUN:   | FileCheck %s --check-prefix=HALF
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel half --grid 4 --arg f16[]=1,-2.5,11,-12 --print 0 \
; RUN:   | FileCheck %s --check-prefix=HALF
; RUN: wavelift run %s --mcpu gfx1030 --verify --kernel half --grid 4 --arg f16[]=1,-2.5,11,-12 --print 0 \
; RUN:   | FileCheck %s --check-prefix=HALF
; HALF: arg0[0] = 2.71875 0.082092285 59872.0 6.1392784e-6{{$}}
define amdgpu_kernel void @half(ptr addrspace(1) %xs) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr half, ptr addrspace(1) %xs, i32 %id
  %x = load half, ptr addrspace(1) %x.at
  %result = call half @llvm.exp.f16(half %x)
  store half %result, ptr addrspace(1) %x.at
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
