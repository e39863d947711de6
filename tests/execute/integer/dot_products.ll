; Each dot product, chained to its own kind and to others. The last two saturate.
;
; RUN: wavelift run %s --verify --mcpu gfx906 --grid 8 --arg u32[40] --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx90a --grid 8 --arg u32[40] --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx942 --grid 8 --arg u32[40] --print 0 | FileCheck %s --full-output

target triple = "amdgcn-amd-amdhsa"

define internal void @put(ptr addrspace(1) %out, i32 %row, i32 %value) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %row, i32 %lane
  store i32 %value, ptr addrspace(1) %at
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %bits = mul i32 %lane, 305419896
  %pair = bitcast i32 %bits to <2 x i16>
  %signed2 = call i32 @llvm.amdgcn.sdot2(<2 x i16> %pair, <2 x i16> <i16 3, i16 -2>, i32 %lane, i1 false)
  %unsigned2 = call i32 @llvm.amdgcn.udot2(<2 x i16> %pair, <2 x i16> <i16 1, i16 2>, i32 %signed2, i1 false)
  %signed4 = call i32 @llvm.amdgcn.sdot4(i32 %bits, i32 %bits, i32 0, i1 false)
  %twice = call i32 @llvm.amdgcn.sdot4(i32 %bits, i32 -1, i32 %signed4, i1 false)
  %unsigned4 = call i32 @llvm.amdgcn.udot4(i32 %twice, i32 16843009, i32 7, i1 false)
  %real = uitofp i32 %lane to half
  %halves = insertelement <2 x half> <half 0.0, half 2.0>, half %real, i32 0
  %start = sitofp i32 %lane to float
  %negated = fneg float %start
  %size = call float @llvm.fabs.f32(float %negated)
  %float2 = call float @llvm.amdgcn.fdot2(<2 x half> %halves, <2 x half> %halves, float %size, i1 false)
  %whole = fptoui float %float2 to i32
  %signed8 = call i32 @llvm.amdgcn.sdot8(i32 %bits, i32 %bits, i32 2147483500, i1 true)
  %unsigned8 = call i32 @llvm.amdgcn.udot8(i32 %bits, i32 %bits, i32 -400, i1 true)
  call void @put(ptr addrspace(1) %out, i32 0, i32 %unsigned2)
  call void @put(ptr addrspace(1) %out, i32 1, i32 %unsigned4)
  call void @put(ptr addrspace(1) %out, i32 2, i32 %whole)
  call void @put(ptr addrspace(1) %out, i32 3, i32 %signed8)
  call void @put(ptr addrspace(1) %out, i32 4, i32 %unsigned8)
  ret void
}

; CHECK:      arg0[0] = 0 88545 4294947778 3491 92036 4294951269 6982 95527
; CHECK-NEXT: arg0[8] = 7 330 266 282 198 168 127 357
; CHECK-NEXT: arg0[16] = 4 6 10 16 24 34 46 60
; CHECK-NEXT: arg0[24] = 2147483500 2147483647 2147483647 2147483647 2147483647 2147483647 2147483635 2147483647
; CHECK-NEXT: arg0[32] = 4294966896 4294967100 4294967295 4294967295 4294967295 4294967277 4294967295 4294967295
