; pow is exp2(y * log2 |x|), with C's signs and special cases. powi multiplies.

; RUN: wavelift run %s --mcpu gfx803 --perturb --verify --kernel ordinary --grid 5 \
; RUN:   --arg f32[]=1.4142135,3.0,0.12915349,-3.375,0.1 --arg f32[]=2.0,9.0,0.3,-1.5,10.0 \
; RUN:   --arg f32[]=0.5,0.5,1.7,3.0,-1.0 --print 0:i32 | FileCheck %s --check-prefix=ORDINARY
; RUN: wavelift run %s --mcpu gfx900 --perturb --verify --kernel ordinary --grid 5 \
; RUN:   --arg f32[]=1.4142135,3.0,0.12915349,-3.375,0.1 --arg f32[]=2.0,9.0,0.3,-1.5,10.0 \
; RUN:   --arg f32[]=0.5,0.5,1.7,3.0,-1.0 --print 0:i32 | FileCheck %s --check-prefix=ORDINARY
; RUN: wavelift run %s --mcpu gfx1100 --perturb --verify --kernel ordinary --grid 5 \
; RUN:   --arg f32[]=1.4142135,3.0,0.12915349,-3.375,0.1 --arg f32[]=2.0,9.0,0.3,-1.5,10.0 \
; RUN:   --arg f32[]=0.5,0.5,1.7,3.0,-1.0 --print 0:i32 | FileCheck %s --check-prefix=ORDINARY
; ORDINARY: arg0[0] = {{-?[0-7]( -?[0-7]){4}$}}
define amdgpu_kernel void @ordinary(ptr addrspace(1) %wanted, ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %y.at = getelementptr float, ptr addrspace(1) %ys, i32 %id
  %y = load float, ptr addrspace(1) %y.at
  %result = call float @llvm.pow.f32(float %x, float %y)
  call void @compare(ptr addrspace(1) %wanted, float %result)
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --verify --kernel special --grid 16 \
; RUN:   --arg f32[]=NaN,1.0,-1.0,-2.0,-2.0,-2.0,0.0,-0.0,-0.0,-inf,-inf,0.5,2.0,inf,NaN,-0.0 \
; RUN:   --arg f32[]=0.0,NaN,inf,3.0,2.0,0.5,-1.0,-3.0,3.0,3.0,0.5,inf,-inf,-1.0,1.0,0.5 --print 0 \
; RUN:   | FileCheck %s --check-prefix=SPECIAL
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel special --grid 16 \
; RUN:   --arg f32[]=NaN,1.0,-1.0,-2.0,-2.0,-2.0,0.0,-0.0,-0.0,-inf,-inf,0.5,2.0,inf,NaN,-0.0 \
; RUN:   --arg f32[]=0.0,NaN,inf,3.0,2.0,0.5,-1.0,-3.0,3.0,3.0,0.5,inf,-inf,-1.0,1.0,0.5 --print 0 \
; RUN:   | FileCheck %s --check-prefix=SPECIAL
; RUN: wavelift run %s --mcpu gfx1100 --verify --kernel special --grid 16 \
; RUN:   --arg f32[]=NaN,1.0,-1.0,-2.0,-2.0,-2.0,0.0,-0.0,-0.0,-inf,-inf,0.5,2.0,inf,NaN,-0.0 \
; RUN:   --arg f32[]=0.0,NaN,inf,3.0,2.0,0.5,-1.0,-3.0,3.0,3.0,0.5,inf,-inf,-1.0,1.0,0.5 --print 0 \
; RUN:   | FileCheck %s --check-prefix=SPECIAL
; SPECIAL: arg0[0] = 1.0 1.0 1.0 -8.0 4.0 NaN inf -inf{{$}}
; SPECIAL: arg0[8] = -0.0 -inf inf 0.0 0.0 0.0 NaN 0.0{{$}}

; Only pow(1, y) and pow(x, 0) hide a NaN, and the float just above -1 is no odd integer.
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel special --grid 2 --arg f32[]=-1.0,-0.0 \
; RUN:   --arg f32[]=NaN,-0.99999994 --print 0 | FileCheck %s --check-prefix=EDGES
; RUN: wavelift run %s --mcpu gfx1100 --verify --kernel special --grid 2 --arg f32[]=-1.0,-0.0 \
; RUN:   --arg f32[]=NaN,-0.99999994 --print 0 | FileCheck %s --check-prefix=EDGES
; EDGES: arg0[0] = NaN inf{{$}}
define amdgpu_kernel void @special(ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %y.at = getelementptr float, ptr addrspace(1) %ys, i32 %id
  %y = load float, ptr addrspace(1) %y.at
  %result = call float @llvm.pow.f32(float %x, float %y)
  store float %result, ptr addrspace(1) %x.at
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --verify --kernel whole --grid 8 --arg f32[]=2.0,-3.0,0.5,1.5,NaN,0.0,-1.0,2.0 \
; RUN:   --arg i32[]=10,5,-4,1,0,-1,-2147483648,-3 --print 0 | FileCheck %s --check-prefix=WHOLE
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel whole --grid 8 --arg f32[]=2.0,-3.0,0.5,1.5,NaN,0.0,-1.0,2.0 \
; RUN:   --arg i32[]=10,5,-4,1,0,-1,-2147483648,-3 --print 0 | FileCheck %s --check-prefix=WHOLE
; RUN: wavelift run %s --mcpu gfx1100 --verify --kernel whole --grid 8 --arg f32[]=2.0,-3.0,0.5,1.5,NaN,0.0,-1.0,2.0 \
; RUN:   --arg i32[]=10,5,-4,1,0,-1,-2147483648,-3 --print 0 | FileCheck %s --check-prefix=WHOLE
; WHOLE: arg0[0] = 1024.0 -243.0 16.0 1.5 1.0 inf 1.0 0.125{{$}}
define amdgpu_kernel void @whole(ptr addrspace(1) %xs, ptr addrspace(1) %ns) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %n.at = getelementptr i32, ptr addrspace(1) %ns, i32 %id
  %n = load i32, ptr addrspace(1) %n.at
  %result = call float @llvm.powi.f32.i32(float %x, i32 %n)
  store float %result, ptr addrspace(1) %x.at
  ret void
}

; RUN: wavelift run %s --mcpu gfx803 --verify --kernel whole_double --grid 3 --arg f64[]=3,-2,10 \
; RUN:   --arg i32[]=33,1023,-2 --print 0 | FileCheck %s --check-prefix=WHOLE-DOUBLE
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel whole_double --grid 3 --arg f64[]=3,-2,10 \
; RUN:   --arg i32[]=33,1023,-2 --print 0 | FileCheck %s --check-prefix=WHOLE-DOUBLE
; RUN: wavelift run %s --mcpu gfx1100 --verify --kernel whole_double --grid 3 --arg f64[]=3,-2,10 \
; RUN:   --arg i32[]=33,1023,-2 --print 0 | FileCheck %s --check-prefix=WHOLE-DOUBLE
; WHOLE-DOUBLE: arg0[0] = 5559060566555523.0 -8.98846567431158e307 0.01{{$}}
define amdgpu_kernel void @whole_double(ptr addrspace(1) %xs, ptr addrspace(1) %ns) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr double, ptr addrspace(1) %xs, i32 %id
  %x = load double, ptr addrspace(1) %x.at
  %n.at = getelementptr i32, ptr addrspace(1) %ns, i32 %id
  %n = load i32, ptr addrspace(1) %n.at
  %result = call double @llvm.powi.f64.i32(double %x, i32 %n)
  store double %result, ptr addrspace(1) %x.at
  ret void
}

; Every bit of a wide exponent counts.
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel long_exponent --grid 4 --arg f32[]=-1.0,-1.0,2.0,2.0 \
; RUN:   --arg i64[]=4294967296,-4294967297,-4294967296,-3 --print 0 | FileCheck %s --check-prefix=LONG
; LONG: arg0[0] = 1.0 -1.0 0.0 0.125{{$}}
define amdgpu_kernel void @long_exponent(ptr addrspace(1) %xs, ptr addrspace(1) %ns) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %xs, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %n.at = getelementptr i64, ptr addrspace(1) %ns, i32 %id
  %n = load i64, ptr addrspace(1) %n.at
  %result = call float @llvm.powi.f32.i64(float %x, i64 %n)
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
