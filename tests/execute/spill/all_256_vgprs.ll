; The whole register file, up to v255.
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s --check-prefix=ASM

; 255 values and their offset just fit.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel fits --grid 2 --arg u32[510]=iota --print 0 \
; RUN:   | FileCheck %s --check-prefix=FITS
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel fits --grid 2 --arg u32[510]=iota --print 0 \
; RUN:   | FileCheck %s --check-prefix=FITS
; RUN: wavelift run %s --mcpu gfx1030 --verify --kernel fits --grid 2 --arg u32[510]=iota --print 0 \
; RUN:   | FileCheck %s --check-prefix=FITS
; FITS: arg0[0] = 1 2 3 4 5 6 7 8{{$}}
; FITS: arg0[248] = 249 250 251 252 253 254 255 256{{$}}
; FITS: arg0[504] = 505 506 507 508 509 510{{$}}
; ASM-LABEL: .name: fits
; ASM: .vgpr_count: 256
; ASM-NEXT: .vgpr_spill_count: 0
define amdgpu_kernel void @fits(ptr addrspace(1) %data) #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [255 x i32], ptr addrspace(1) %data, i32 %id
  %x = load volatile <255 x i32>, ptr addrspace(1) %at, align 4
  %y = add <255 x i32> %x, splat (i32 1)
  store volatile <255 x i32> %y, ptr addrspace(1) %at, align 4
  ret void
}

; 320 do not.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel spills --grid 4 --arg u32[4] --arg u32[1280]=iota --print 0 \
; RUN:   | FileCheck %s --check-prefix=SPILLS
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel spills --grid 4 --arg u32[4] --arg u32[1280]=iota --print 0 \
; RUN:   | FileCheck %s --check-prefix=SPILLS
; RUN: wavelift run %s --mcpu gfx1030 --verify --kernel spills --grid 4 --arg u32[4] --arg u32[1280]=iota --print 0 \
; RUN:   | FileCheck %s --check-prefix=SPILLS
; RUN: wavelift run %s --mcpu gfx900 --regalloc first-fit --verify --kernel spills --grid 4 --arg u32[4] \
; RUN:   --arg u32[1280]=iota --print 0 | FileCheck %s --check-prefix=SPILLS
; RUN: wavelift run %s --mcpu gfx1030 --regalloc first-fit --verify --kernel spills --grid 4 --arg u32[4] \
; RUN:   --arg u32[1280]=iota --print 0 | FileCheck %s --check-prefix=SPILLS
; RUN: wavelift run %s --mcpu gfx90a --verify --kernel spills --grid 4 --arg u32[4] --arg u32[1280]=iota --print 0 \
; RUN:   | FileCheck %s --check-prefix=SPILLS
; RUN: wavelift compile %s --mcpu gfx90a | FileCheck %s --check-prefix=UNIFIED
; UNIFIED: v_accvgpr_write_b32
; SPILLS: arg0[0] = 2615953120 2145302240 1236870880 4185626336{{$}}
; ASM-LABEL: .name: spills
; ASM: .vgpr_spill_count: {{[1-9]}}
define amdgpu_kernel void @spills(ptr addrspace(1) %out, ptr addrspace(1) %data) #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [320 x i32], ptr addrspace(1) %data, i32 %id
  %x = load volatile <320 x i32>, ptr addrspace(1) %at, align 16
  store volatile <320 x i32> zeroinitializer, ptr addrspace(1) %at, align 16
  %total = call i32 @llvm.vector.reduce.add.v320i32(<320 x i32> %x)
  %one = insertelement <320 x i32> poison, i32 %total, i32 0
  %totals = shufflevector <320 x i32> %one, <320 x i32> poison, <320 x i32> zeroinitializer
  %y = add <320 x i32> %x, %totals
  %squares = mul <320 x i32> %y, %x
  %result = call i32 @llvm.vector.reduce.add.v320i32(<320 x i32> %squares)
  %out.to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %out.to
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
