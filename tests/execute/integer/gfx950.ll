; The small intrinsics of gfx950.

target triple = "amdgcn-amd-amdhsa"

; The table 0xca picks b where a is set, and else c. 0x96 is the exclusive or of all three.
; RUN: wavelift run %s --verify --mcpu gfx950 --kernel integers --grid 1 --arg u32=0xff00ff00 --arg u32=0x12345678 --arg u32[5] --print 2 | FileCheck %s
; CHECK: arg2[0] = 315447023 42615 4261543621 32640 19200
; RUN: not wavelift compile %s --mcpu gfx942 2>&1 | FileCheck %s --check-prefix=LACKS
; LACKS: the intrinsic llvm.amdgcn.bitop3 on gfx942, which lacks v_bitop3_b32
define amdgpu_kernel void @integers(i32 %a, i32 %b, ptr addrspace(1) %out) {
  %chosen = call i32 @llvm.amdgcn.bitop3.i32(i32 %a, i32 %b, i32 2043522031, i32 202)
  %short.a = trunc i32 %a to i16
  %short.b = trunc i32 %b to i16
  %parity = call i16 @llvm.amdgcn.bitop3.i16(i16 %short.a, i16 %short.b, i16 3855, i32 150)
  %random = call i32 @llvm.amdgcn.prng.b32(i32 %a)
  %signed = call i16 @llvm.amdgcn.ashr.pk.i8.i32(i32 %a, i32 %b, i32 4)
  %unsigned = call i16 @llvm.amdgcn.ashr.pk.u8.i32(i32 %a, i32 300, i32 2)
  %at.chosen = getelementptr i32, ptr addrspace(1) %out, i32 0
  store i32 %chosen, ptr addrspace(1) %at.chosen, align 4
  %at.parity = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i16 %parity, ptr addrspace(1) %at.parity, align 4
  %at.random = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %random, ptr addrspace(1) %at.random, align 4
  %at.signed = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i16 %signed, ptr addrspace(1) %at.signed, align 4
  %at.unsigned = getelementptr i32, ptr addrspace(1) %out, i32 4
  store i16 %unsigned, ptr addrspace(1) %at.unsigned, align 4
  ret void
}

; 1.5 * 4 + 2 * -0.5 is 5.
; RUN: wavelift run %s --verify --mcpu gfx950 --kernel dots --grid 1 --arg u32=0x40003fc0 --arg u32=0xbf004080 --arg f32[2] --print 2 | FileCheck %s --check-prefix=DOTS
; DOTS: arg2[0] = 15.0 20.0
define amdgpu_kernel void @dots(<2 x bfloat> %a, <2 x bfloat> %b, ptr addrspace(1) %out) {
  %once = call float @llvm.amdgcn.fdot2.f32.bf16(<2 x bfloat> %a, <2 x bfloat> %b, float 10.0, i1 false)
  %twice = call float @llvm.amdgcn.fdot2c.f32.bf16(<2 x bfloat> %a, <2 x bfloat> %b, float %once, i1 false)
  %at.once = getelementptr i32, ptr addrspace(1) %out, i32 0
  store float %once, ptr addrspace(1) %at.once, align 4
  %at.twice = getelementptr i32, ptr addrspace(1) %out, i32 1
  store float %twice, ptr addrspace(1) %at.twice, align 4
  ret void
}

; Both values lie halfway between two bfloats, and go to the even one. Each pair takes one instruction.
; RUN: wavelift run %s --verify --mcpu gfx950 --kernel pairs --grid 1 --arg f32=1.00390625,1.01171875 --arg u32[2] --print 1 | FileCheck %s --check-prefix=PAIRS
; PAIRS: arg1[0] = 1065500544 1007434756
; RUN: wavelift compile %s --mcpu gfx950 | FileCheck %s --check-prefix=CODE
; CODE-LABEL: pairs:
; CODE-NOT: v_cvt
; CODE: v_cvt_pk_bf16_f32
; CODE-NOT: v_cvt
; CODE: v_cvt_pk_f16_f32
; CODE-NOT: v_cvt
define amdgpu_kernel void @pairs(<2 x float> %x, ptr addrspace(1) %out) {
  %bfloats = fptrunc <2 x float> %x to <2 x bfloat>
  store <2 x bfloat> %bfloats, ptr addrspace(1) %out
  %halves = fptrunc <2 x float> %x to <2 x half>
  %at.halves = getelementptr <2 x half>, ptr addrspace(1) %out, i32 1
  store <2 x half> %halves, ptr addrspace(1) %at.halves, align 4
  ret void
}
