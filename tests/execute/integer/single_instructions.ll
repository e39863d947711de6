; The intrinsics that stand for one integer instruction each.
;
; RUN: wavelift run %s --verify --mcpu gfx803 --grid 8 --arg u32[88] --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx900 --grid 8 --arg u32[88] --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx1201 --grid 8 --arg u32[88] --print 0 | FileCheck %s --full-output

target triple = "amdgcn-amd-amdhsa"

@a = internal addrspace(4) constant [8 x i32] [
  i32 0, i32 1, i32 -1, i32 16909060, i32 2139160320, i32 -8388608, i32 11259375, i32 -2023406815]
@b = internal addrspace(4) constant [8 x i32] [
  i32 0, i32 -1, i32 255, i32 67305985, i32 16711808, i32 8388607, i32 -77, i32 302003200]
@c = internal addrspace(4) constant [8 x i32] [
  i32 0, i32 50462976, i32 117835012, i32 202180617, i32 16777473, i32 168493060, i32 5, i32 -1]

define internal void @put(ptr addrspace(1) %out, i32 %row, i32 %value) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %row, i32 %lane
  store i32 %value, ptr addrspace(1) %at
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr i32, ptr addrspace(4) @a, i32 %lane
  %a = load i32, ptr addrspace(4) %a.at
  %b.at = getelementptr i32, ptr addrspace(4) @b, i32 %lane
  %b = load i32, ptr addrspace(4) %b.at
  %c.at = getelementptr i32, ptr addrspace(4) @c, i32 %lane
  %c = load i32, ptr addrspace(4) %c.at

  %sad8 = call i32 @llvm.amdgcn.sad.u8(i32 %a, i32 %b, i32 %c)
  call void @put(ptr addrspace(1) %out, i32 0, i32 %sad8)
; CHECK: arg0[0] = 0 50463995 117835777 202180625 16778110 168493826 454 265

  %sadhi = call i32 @llvm.amdgcn.sad.hi.u8(i32 %a, i32 %b, i32 %c)
  call void @put(ptr addrspace(1) %out, i32 1, i32 %sadhi)
; CHECK-NEXT: arg0[8] = 0 117244160 167970052 202704905 58523905 218693636 29425669 17432575

  %sad16 = call i32 @llvm.amdgcn.sad.u16(i32 %a, i32 %b, i32 %c)
  call void @put(ptr addrspace(1) %out, i32 2, i32 %sad16)
; CHECK-NEXT: arg0[16] = 0 50594045 117965827 202181645 16875010 168623876 78109 33925

  %masked = call i32 @llvm.amdgcn.msad.u8(i32 %a, i32 %b, i32 %c)
  call void @put(ptr addrspace(1) %out, i32 3, i32 %masked)
; CHECK-NEXT: arg0[24] = 0 50463995 117835012 202180625 16777728 168493571 454 131

  %lerp = call i32 @llvm.amdgcn.lerp(i32 %a, i32 %b, i32 %c)
  call void @put(ptr addrspace(1) %out, i32 4, i32 %lerp)
; CHECK-NEXT: arg0[32] = 0 2155839616 2155839743 33751555 1086292032 2139127679 2144724689 1295203345

  %perm = call i32 @llvm.amdgcn.perm(i32 %a, i32 %b, i32 %c)
  call void @put(ptr addrspace(1) %out, i32 5, i32 %perm)
; CHECK-NEXT: arg0[40] = 0 4294967295 4294967295 16711680 8388608 16776960 3014898637 4294967295

  %slow = call i32 @llvm.amdgcn.mul.i24.i32(i32 %a, i32 %b)
  call void @put(ptr addrspace(1) %out, i32 6, i32 %slow)
; CHECK-NEXT: arg0[48] = 0 4294967295 4294967041 219417348 3246358528 8388608 424873757 2443359232

  %ulow = call i32 @llvm.amdgcn.mul.u24.i32(i32 %a, i32 %b)
  call void @put(ptr addrspace(1) %out, i32 7, i32 %ulow)
; CHECK-NEXT: arg0[56] = 0 16777215 4278189825 219417348 1098874880 4286578688 3142782749 2443359232

  %shigh = call i32 @llvm.amdgcn.mulhi.i24(i32 %a, i32 %b)
  call void @put(ptr addrspace(1) %out, i32 8, i32 %shigh)
; CHECK-NEXT: arg0[64] = 0 4294967295 4294967295 6 126 4294950912 0 20

  %uhigh = call i32 @llvm.amdgcn.mulhi.u24(i32 %a, i32 %b)
  call void @put(ptr addrspace(1) %out, i32 9, i32 %uhigh)
; CHECK-NEXT: arg0[72] = 0 0 0 6 32894 16383 43981 20

  %first = call i32 @llvm.amdgcn.sffbh.i32(i32 %a)
  call void @put(ptr addrspace(1) %out, i32 10, i32 %first)
; CHECK-NEXT: arg0[80] = 4294967295 31 4294967295 7 1 9 8 1
  ret void
}
