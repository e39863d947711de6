; Over 1024 spilled dwords, so the last slots lie beyond the 4095 bytes that an instruction's offset reaches.
; Two waves show that each keeps to its own scratch.
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 66 --block 66 --arg u32[66] --arg u32[76032]=iota --print 0 \
; RUN:   | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 66 --block 66 --arg u32[66] --arg u32[76032]=iota --print 0 \
; RUN:   | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1201 --mattr=+wavefrontsize64 --verify --grid 66 --block 66 --arg u32[66] --arg u32[76032]=iota --print 0 \
; RUN:   | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 --verify --grid 66 --block 66 --arg u32[66] --arg u32[76032]=iota --print 0 \
; RUN:   | FileCheck %s
; CHECK: arg0[0] = 1959456960 4023824576 1092776128 1756246208 1719267520 981840064 3838931136 1700606144{{$}}
; CHECK: arg0[64] = 1874522304 2059841728{{$}}
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s --check-prefix=ASM
; ASM: .private_segment_fixed_size: {{4[2-9][0-9][0-9]|[5-9][0-9][0-9][0-9]}}
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %data)  {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [1152 x i32], ptr addrspace(1) %data, i32 %id
  %x = load volatile <1152 x i32>, ptr addrspace(1) %at, align 16
  store volatile <1152 x i32> zeroinitializer, ptr addrspace(1) %at, align 16
  %total = call i32 @llvm.vector.reduce.add.v1152i32(<1152 x i32> %x)
  %one = insertelement <1152 x i32> poison, i32 %total, i32 0
  %totals = shufflevector <1152 x i32> %one, <1152 x i32> poison, <1152 x i32> zeroinitializer
  %y = add <1152 x i32> %x, %totals
  %squares = mul <1152 x i32> %y, %x
  %result = call i32 @llvm.vector.reduce.add.v1152i32(<1152 x i32> %squares)
  %out.to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %out.to
  ret void
}
