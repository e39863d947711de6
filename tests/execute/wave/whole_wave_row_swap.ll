; A swap of rows writes two VGPRs. In whole-wave code it does so in the lanes that wait too, whose values must survive.
;
; RUN: wavelift run %s --verify --mcpu gfx950 --grid 64 --arg u32[64]=iota --print 0 | FileCheck %s
; CHECK: arg0[0] = 16 18 20 22 24 26 28 30
; CHECK: arg0[32] = 160 165 170 175 180 185 190 195

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @test(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %a = load volatile i32, ptr addrspace(1) %at
  %b = load volatile i32, ptr addrspace(1) %at
  %c = load volatile i32, ptr addrspace(1) %at
  %d = load volatile i32, ptr addrspace(1) %at
  %e = load volatile i32, ptr addrspace(1) %at
  %is_low = icmp ult i32 %lane, 32
  br i1 %is_low, label %low, label %high

low:
  %loaded = load volatile i32, ptr addrspace(1) %at
  %own = call i32 @llvm.amdgcn.set.inactive.i32(i32 %lane, i32 100)
  %both = call { i32, i32 } @llvm.amdgcn.permlane16.swap(i32 %own, i32 %loaded, i1 false, i1 false)
  %first = extractvalue { i32, i32 } %both, 0
  %second = extractvalue { i32, i32 } %both, 1
  %sum = add i32 %first, %second
  %result = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %sum)
  store volatile i32 %result, ptr addrspace(1) %at
  ret void

high:
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %abcd = add i32 %abc, %d
  %all = add i32 %abcd, %e
  store volatile i32 %all, ptr addrspace(1) %at
  ret void
}
