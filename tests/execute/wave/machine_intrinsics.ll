; Intrinsics for single instructions of the wave.

target triple = "amdgcn-amd-amdhsa"

@counter = internal addrspace(3) global i32 poison

; The counter moves by the number of active lanes. LDS is still in reach afterwards.
; RUN: wavelift run %s --verify --mcpu gfx700 --kernel counters --grid 5 --arg u32[3] --print 0 | FileCheck %s --check-prefix=COUNTERS
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel counters --grid 5 --arg u32[3] --print 0 | FileCheck %s --check-prefix=COUNTERS
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel counters --grid 5 --arg u32[3] --print 0 | FileCheck %s --check-prefix=COUNTERS
; RUN: wavelift run %s --verify --mcpu gfx1100 --kernel counters --grid 5 --arg u32[3] --print 0 | FileCheck %s --check-prefix=COUNTERS
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel counters --grid 5 --arg u32[3] --print 0 | FileCheck %s --check-prefix=COUNTERS
; COUNTERS: arg0[0] = 100 105 100
define amdgpu_kernel void @counters(ptr addrspace(1) %out) {
  store i32 100, ptr addrspace(3) @counter
  %before = call i32 @llvm.amdgcn.ds.append.p3(ptr addrspace(3) @counter, i1 false)
  %between = call i32 @llvm.amdgcn.ds.consume.p3(ptr addrspace(3) @counter, i1 false)
  %after = load i32, ptr addrspace(3) @counter
  %at.before = getelementptr i32, ptr addrspace(1) %out, i32 0
  store i32 %before, ptr addrspace(1) %at.before, align 4
  %at.between = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %between, ptr addrspace(1) %at.between, align 4
  %at.after = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %after, ptr addrspace(1) %at.after, align 4
  ret void
}

; RUN: wavelift run %s --verify --mcpu gfx700 --kernel packing --grid 1 --arg i32=-70000 --arg f32=0.5 --arg u16[8] --print 2 | FileCheck %s --check-prefix=PACKING
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel packing --grid 1 --arg i32=-70000 --arg f32=0.5 --arg u16[8] --print 2 | FileCheck %s --check-prefix=PACKING
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel packing --grid 1 --arg i32=-70000 --arg f32=0.5 --arg u16[8] --print 2 | FileCheck %s --check-prefix=PACKING
; RUN: wavelift run %s --verify --mcpu gfx1100 --kernel packing --grid 1 --arg i32=-70000 --arg f32=0.5 --arg u16[8] --print 2 | FileCheck %s --check-prefix=PACKING
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel packing --grid 1 --arg i32=-70000 --arg f32=0.5 --arg u16[8] --print 2 | FileCheck %s --check-prefix=PACKING
; PACKING: arg2[0] = 32768 9 65535 9 16384 32769 32768 0
define amdgpu_kernel void @packing(i32 %n, float %x, ptr addrspace(1) %out) {
  %signed = call <2 x i16> @llvm.amdgcn.cvt.pk.i16(i32 %n, i32 9)
  %unsigned = call <2 x i16> @llvm.amdgcn.cvt.pk.u16(i32 %n, i32 9)
  %snorm = call <2 x i16> @llvm.amdgcn.cvt.pknorm.i16(float %x, float -2.0)
  %unorm = call <2 x i16> @llvm.amdgcn.cvt.pknorm.u16(float %x, float -2.0)
  %at.signed = getelementptr <2 x i16>, ptr addrspace(1) %out, i32 0
  store <2 x i16> %signed, ptr addrspace(1) %at.signed, align 4
  %at.unsigned = getelementptr <2 x i16>, ptr addrspace(1) %out, i32 1
  store <2 x i16> %unsigned, ptr addrspace(1) %at.unsigned, align 4
  %at.snorm = getelementptr <2 x i16>, ptr addrspace(1) %out, i32 2
  store <2 x i16> %snorm, ptr addrspace(1) %at.snorm, align 4
  %at.unorm = getelementptr <2 x i16>, ptr addrspace(1) %out, i32 3
  store <2 x i16> %unorm, ptr addrspace(1) %at.unorm, align 4
  ret void
}

; RUN: wavelift run %s --verify --mcpu gfx700 --kernel masks --grid 1 --arg u32=0x120 --arg u32[2] --print 1 | FileCheck %s --check-prefix=MASKS
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel masks --grid 1 --arg u32=0x120 --arg u32[2] --print 1 | FileCheck %s --check-prefix=MASKS
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel masks --grid 1 --arg u32=0x120 --arg u32[2] --print 1 | FileCheck %s --check-prefix=MASKS
; RUN: wavelift run %s --verify --mcpu gfx1100 --kernel masks --grid 1 --arg u32=0x120 --arg u32[2] --print 1 | FileCheck %s --check-prefix=MASKS
; RUN: wavelift run %s --verify --mcpu gfx942 --kernel masks --grid 1 --arg u32=0x120 --arg u32[2] --print 1 | FileCheck %s --check-prefix=MASKS
; MASKS: arg1[0] = 6 4080
define amdgpu_kernel void @masks(i32 %mask, ptr addrspace(1) %out) {
  call void @llvm.amdgcn.s.setprio(i16 1)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.dcache.inv()
  call i64 @llvm.readsteadycounter()
  %quads = call i32 @llvm.amdgcn.s.quadmask.i32(i32 %mask)
  %whole = call i32 @llvm.amdgcn.s.wqm.i32(i32 %mask)
  %at.quads = getelementptr i32, ptr addrspace(1) %out, i32 0
  store i32 %quads, ptr addrspace(1) %at.quads, align 4
  %at.whole = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %whole, ptr addrspace(1) %at.whole, align 4
  ret void
}
