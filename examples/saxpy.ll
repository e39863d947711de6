; y[i] = a * x[i] + y[i] for each i below n.
;
; RUN: wavelift run %s --mcpu gfx900 --arg f32=2.5 --arg f32[8]=iota --arg f32[8]=1 --arg u32=8 --print 2 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx803 --arg f32=2.5 --arg f32[8]=iota --arg f32[8]=1 --arg u32=8 --print 2 | FileCheck %s
; CHECK: arg2[0] = 1.0 3.5 6.0 8.5 11.0 13.5 16.0 18.5

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @saxpy(float %a, ptr addrspace(1) %x, ptr addrspace(1) %y, i32 %n) {
entry:
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %size.at = getelementptr i8, ptr addrspace(4) %packet, i32 4 ; workgroup_size_x
  %size.short = load i16, ptr addrspace(4) %size.at, align 4
  %size = zext i16 %size.short to i32
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %group, %size
  %i = add i32 %first, %item
  %inside = icmp ult i32 %i, %n
  br i1 %inside, label %update, label %done

update:
  %x.at = getelementptr float, ptr addrspace(1) %x, i32 %i
  %y.at = getelementptr float, ptr addrspace(1) %y, i32 %i
  %x.i = load float, ptr addrspace(1) %x.at
  %y.i = load float, ptr addrspace(1) %y.at
  %result = call float @llvm.fma.f32(float %a, float %x.i, float %y.i)
  store float %result, ptr addrspace(1) %y.at
  br label %done

done:
  ret void
}

; A launch for `wavelift-bench --emulator`.
; launch 1024 by 64
; arg f32 2.5
; arg in f32[1024] random -1 1
; arg inout f32[1024] iota
; arg u32 1000
