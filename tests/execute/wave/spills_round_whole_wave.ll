; The registers are full where whole-wave code starts. It cannot spill, so room must be made before it.
; Each lane adds 85 more than its left neighbour's last element, or 0, to its 16 elements.
;
; RUN: wavelift run %s --verify --mcpu gfx900 --max-vgprs 12 --grid 2 --arg u32[32]=iota --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx1201 --max-vgprs 12 --grid 2 --arg u32[32]=iota --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx900 --max-vgprs 10 --spill ion --grid 2 --arg u32[32]=iota --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx908 --max-vgprs 12 --grid 2 --arg u32[32]=iota --print 0 | FileCheck %s --full-output
; RUN: wavelift run %s --verify --mcpu gfx942 --max-vgprs 12 --grid 2 --arg u32[32]=iota --print 0 | FileCheck %s --full-output
; CHECK:      arg0[0] = 0 1 2 3 4 5 6 7
; CHECK-NEXT: arg0[8] = 8 9 10 11 12 13 14 15
; CHECK-NEXT: arg0[16] = 116 117 118 119 120 121 122 123
; CHECK-NEXT: arg0[24] = 124 125 126 127 128 129 130 131

define amdgpu_kernel void @k(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <16 x i32>, ptr addrspace(1) %data, i32 %lane
  %old = load volatile <16 x i32>, ptr addrspace(1) %at
  %last = extractelement <16 x i32> %old, i32 15
  %number = add i32 %last, 85
  %everywhere = call i32 @llvm.amdgcn.set.inactive.i32(i32 %number, i32 0)
  %shifted = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %everywhere, i32 273, i32 15, i32 15, i1 false)
  %left = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %shifted)
  %one = insertelement <16 x i32> poison, i32 %left, i32 0
  %all = shufflevector <16 x i32> %one, <16 x i32> poison, <16 x i32> zeroinitializer
  %new = add <16 x i32> %old, %all
  store volatile <16 x i32> %new, ptr addrspace(1) %at
  ret void
}
