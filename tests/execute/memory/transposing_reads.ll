; Each row of 16 lanes reads a matrix of 16 columns from LDS, and each lane gets one column. The matrix is a hash of
; the addresses, and the checks show the first lanes and the last.

target triple = "amdgcn-amd-amdhsa"

@tile = addrspace(3) global [264 x i32] poison, align 16

; RUN: wavelift run %s --verify --mcpu gfx950 --kernel bits16 --grid 64 --arg u32[256] --print 0 | FileCheck %s --check-prefix=BITS16
; BITS16: arg0[0] = 348223921 1256304593 0 0 2175770167 1218340134 0 0
; BITS16: arg0[8] = 2389898082 3297913218 0 0 535182446 3872719710 0 0
; BITS16: arg0[16] = 4219822197 832935573 0 0 4203484949 3246185988 0 0
; BITS16: arg0[248] = 2273242222 3181257358 0 0 874205347 4211742611 0 0
define amdgpu_kernel void @bits16(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = call ptr addrspace(3) @fill(i32 %lane)
  %column = call <4 x half> @llvm.amdgcn.ds.read.tr16.b64(ptr addrspace(3) %own)
  %at.column = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %lane
  store <4 x half> %column, ptr addrspace(1) %at.column, align 4
  ret void
}

; RUN: wavelift run %s --verify --mcpu gfx950 --kernel bits8 --grid 64 --arg u32[256] --print 0 | FileCheck %s --check-prefix=BITS8
; BITS8: arg0[0] = 1237399985 1776376273 0 0 3792979833 407535023 0 0
; BITS8: arg0[8] = 1789915959 1520362022 0 0 1937870750 977819237 0 0
; BITS8: arg0[16] = 4201835106 445778562 0 0 1536082163 2462381865 0 0
; BITS8: arg0[248] = 459252712 172921815 0 0 876761182 4211676965 0 0
define amdgpu_kernel void @bits8(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = call ptr addrspace(3) @fill(i32 %lane)
  %column = call <2 x i32> @llvm.amdgcn.ds.read.tr8.b64(ptr addrspace(3) %own)
  %at.column = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %lane
  store <2 x i32> %column, ptr addrspace(1) %at.column, align 4
  ret void
}

; RUN: wavelift run %s --verify --mcpu gfx950 --kernel bits4 --grid 64 --arg u32[256] --print 0 | FileCheck %s --check-prefix=BITS4
; BITS4: arg0[0] = 3646019921 3646019921 0 0 76346235 648943005 0 0
; BITS4: arg0[8] = 2461325065 4162473327 0 0 3471909991 4046743450 0 0
; BITS4: arg0[16] = 2328826711 2060321350 0 0 1183506195 897175042 0 0
; BITS4: arg0[248] = 1260980198 2995813980 0 0 994860382 4161345834 0 0
define amdgpu_kernel void @bits4(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = call ptr addrspace(3) @fill(i32 %lane)
  %column = call <2 x i32> @llvm.amdgcn.ds.read.tr4.b64(ptr addrspace(3) %own)
  %at.column = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %lane
  store <2 x i32> %column, ptr addrspace(1) %at.column, align 4
  ret void
}

; RUN: wavelift run %s --verify --mcpu gfx950 --kernel bits6 --grid 64 --arg u32[256] --print 0 | FileCheck %s --check-prefix=BITS6
; BITS6: arg0[0] = 1106746737 2505127057 3063505269 0 2480783462 1455394971 4061244227 0
; BITS6: arg0[8] = 4048242103 1919562467 4262519834 0 3956523341 2152286632 896001987 0
; BITS6: arg0[16] = 2166420958 1738912574 3483387965 0 3403851274 2529816214 3934702062 0
; BITS6: arg0[248] = 2075522116 3761476978 1349397104 0 435019745 4233285998 2559200180 0
define amdgpu_kernel void @bits6(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = call ptr addrspace(3) @fill(i32 %lane)
  %column = call <3 x i32> @llvm.amdgcn.ds.read.tr6.b96(ptr addrspace(3) %own)
  %at.column = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %lane
  store <3 x i32> %column, ptr addrspace(1) %at.column, align 4
  ret void
}

; RUN: wavelift compile %s --mcpu gfx950 | FileCheck %s
; CHECK: ds_read_b64_tr_b16 {{.*}} offset:32
; RUN: not wavelift compile %s --mcpu gfx942 2>&1 | FileCheck %s --check-prefix=LACKS
; LACKS: the intrinsic llvm.amdgcn.ds.read.tr16.b64 on gfx942, which lacks ds_read_b64_tr_b16
define internal ptr addrspace(3) @fill(i32 %lane) {
  %first = shl i32 %lane, 2
  %one = insertelement <4 x i32> poison, i32 %first, i32 0
  %splat = shufflevector <4 x i32> %one, <4 x i32> poison, <4 x i32> zeroinitializer
  %counts = add <4 x i32> %splat, <i32 1, i32 2, i32 3, i32 4>
  %hashes = mul <4 x i32> %counts, splat (i32 -1640531535)
  %base = getelementptr i32, ptr addrspace(3) @tile, i32 %first
  %own = getelementptr i32, ptr addrspace(3) %base, i32 8
  store <4 x i32> %hashes, ptr addrspace(3) %own, align 16
  ret ptr addrspace(3) %own
}
