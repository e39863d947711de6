; Rounding in other directions than to nearest.

target triple = "amdgcn-amd-amdhsa"

; The inputs are a tie just above 1, its negative, a value past the largest half, and one below the smallest.
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel narrowing --grid 1 --arg u32x4=0x3f801000,0xbf801000,0x47800000,0x30000000 --arg u16[16] --print 1 | FileCheck %s --check-prefix=NARROWING
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel narrowing --grid 1 --arg u32x4=0x3f801000,0xbf801000,0x47800000,0x30000000 --arg u16[16] --print 1 | FileCheck %s --check-prefix=NARROWING
; RUN: wavelift run %s --verify --mcpu gfx1030 --kernel narrowing --grid 1 --arg u32x4=0x3f801000,0xbf801000,0x47800000,0x30000000 --arg u16[16] --print 1 | FileCheck %s --check-prefix=NARROWING
; NARROWING: arg1[0] = 15360 48128 31743 0 15361 48128 31744 1
; NARROWING: arg1[8] = 15360 48129 31743 0 15361 48129 31744 0
define amdgpu_kernel void @narrowing(<4 x float> %x, ptr addrspace(1) %out) {
  %inward = call <4 x half> @llvm.fptrunc.round(<4 x float> %x, metadata !"round.towardzero")
  %up = call <4 x half> @llvm.fptrunc.round(<4 x float> %x, metadata !"round.upward")
  %down = call <4 x half> @llvm.fptrunc.round(<4 x float> %x, metadata !"round.downward")
  %away = call <4 x half> @llvm.fptrunc.round(<4 x float> %x, metadata !"round.tonearestaway")
  %at.inward = getelementptr <4 x half>, ptr addrspace(1) %out, i32 0
  store <4 x half> %inward, ptr addrspace(1) %at.inward, align 4
  %at.up = getelementptr <4 x half>, ptr addrspace(1) %out, i32 1
  store <4 x half> %up, ptr addrspace(1) %at.up, align 4
  %at.down = getelementptr <4 x half>, ptr addrspace(1) %out, i32 2
  store <4 x half> %down, ptr addrspace(1) %at.down, align 4
  %at.away = getelementptr <4 x half>, ptr addrspace(1) %out, i32 3
  store <4 x half> %away, ptr addrspace(1) %at.away, align 4
  ret void
}

; The same sum three times, which must be neither shared nor moved. It is 1 plus a quarter of an ulp.
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel mode --grid 1 --arg f32=1 --arg u32=0x33000000 --arg u32=11 --arg u32[6] --print 3 | FileCheck %s --check-prefix=MODE
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel mode --grid 1 --arg f32=1 --arg u32=0x33000000 --arg u32=11 --arg u32[6] --print 3 | FileCheck %s --check-prefix=MODE
; RUN: wavelift run %s --verify --mcpu gfx1030 --kernel mode --grid 1 --arg f32=1 --arg u32=0x33000000 --arg u32=11 --arg u32[6] --print 3 | FileCheck %s --check-prefix=MODE
; MODE: arg3[0] = 1 1065353216 2 1065353217 11 1065353216
define amdgpu_kernel void @mode(float %a, float %b, i32 %mixed, ptr addrspace(1) %out) {
  %start = call i32 @llvm.get.rounding()
  %nearest = fadd float %a, %b
  call void @llvm.set.rounding(i32 2)
  %upward = fadd float %a, %b
  %then = call i32 @llvm.get.rounding()
  call void @llvm.set.rounding(i32 %mixed)
  %last = call i32 @llvm.get.rounding()
  call void @llvm.amdgcn.s.setreg(i32 2049, i32 3)
  %inward = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.strict")
  %x = bitcast float %nearest to i32
  %y = bitcast float %upward to i32
  %z = bitcast float %inward to i32
  %at.start = getelementptr i32, ptr addrspace(1) %out, i32 0
  store i32 %start, ptr addrspace(1) %at.start, align 4
  %at.x = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %x, ptr addrspace(1) %at.x, align 4
  %at.then = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %then, ptr addrspace(1) %at.then, align 4
  %at.y = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %y, ptr addrspace(1) %at.y, align 4
  %at.last = getelementptr i32, ptr addrspace(1) %out, i32 4
  store i32 %last, ptr addrspace(1) %at.last, align 4
  %at.z = getelementptr i32, ptr addrspace(1) %out, i32 5
  store i32 %z, ptr addrspace(1) %at.z, align 4
  ret void
}

; RUN: wavelift run %s --verify --mcpu gfx803 --kernel whole_and_fraction --grid 1 --arg f32x4=2.75,-3,-inf,-0.5 --arg f32[8] --print 1 | FileCheck %s --check-prefix=WHOLE-AND-FRACTION
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel whole_and_fraction --grid 1 --arg f32x4=2.75,-3,-inf,-0.5 --arg f32[8] --print 1 | FileCheck %s --check-prefix=WHOLE-AND-FRACTION
; RUN: wavelift run %s --verify --mcpu gfx1030 --kernel whole_and_fraction --grid 1 --arg f32x4=2.75,-3,-inf,-0.5 --arg f32[8] --print 1 | FileCheck %s --check-prefix=WHOLE-AND-FRACTION
; WHOLE-AND-FRACTION: arg1[0] = 0.75 -0.0 -0.0 -0.5 2.0 -3.0 -inf -0.0
define amdgpu_kernel void @whole_and_fraction(<4 x float> %x, ptr addrspace(1) %out) {
  %parts = call { <4 x float>, <4 x float> } @llvm.modf.v4f32(<4 x float> %x)
  %fraction = extractvalue { <4 x float>, <4 x float> } %parts, 0
  %whole = extractvalue { <4 x float>, <4 x float> } %parts, 1
  %at.fraction = getelementptr <4 x float>, ptr addrspace(1) %out, i32 0
  store <4 x float> %fraction, ptr addrspace(1) %at.fraction, align 4
  %at.whole = getelementptr <4 x float>, ptr addrspace(1) %out, i32 1
  store <4 x float> %whole, ptr addrspace(1) %at.whole, align 4
  ret void
}

; Restoring the environment undoes a change of the rounding mode.
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel environment --grid 1 --arg u32[2] --print 0 | FileCheck %s --check-prefix=ENVIRONMENT
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel environment --grid 1 --arg u32[2] --print 0 | FileCheck %s --check-prefix=ENVIRONMENT
; RUN: wavelift run %s --verify --mcpu gfx1030 --kernel environment --grid 1 --arg u32[2] --print 0 | FileCheck %s --check-prefix=ENVIRONMENT
; ENVIRONMENT: arg0[0] = 3 1
define amdgpu_kernel void @environment(ptr addrspace(1) %out) {
  %saved = call i64 @llvm.get.fpenv.i64()
  call void @llvm.set.rounding(i32 0)
  %mode = call i32 @llvm.get.fpmode.i32()
  %changed = and i32 %mode, 3
  call void @llvm.set.fpenv.i64(i64 %saved)
  %restored = call i32 @llvm.get.rounding()
  %at.changed = getelementptr i32, ptr addrspace(1) %out, i32 0
  store i32 %changed, ptr addrspace(1) %at.changed, align 4
  %at.restored = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %restored, ptr addrspace(1) %at.restored, align 4
  ret void
}

; An intrinsic that names its rounding ignores the mode, which a callee sets here, and leaves it as it was.
; 1 + 2^-12 is nearest to the half 1.0, and the sum of 1 and 2^-25 must still round up afterwards.
; RUN: wavelift run %s --verify --mcpu gfx600 --kernel named_rounding --grid 1 --arg u32=0x3f800800 --arg f64=2.25 --arg f32=1 --arg u32=0x33000000 --arg u32[4] --print 4 | FileCheck %s --check-prefix=NAMED-ROUNDING
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel named_rounding --grid 1 --arg u32=0x3f800800 --arg f64=2.25 --arg f32=1 --arg u32=0x33000000 --arg u32[4] --print 4 | FileCheck %s --check-prefix=NAMED-ROUNDING
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel named_rounding --grid 1 --arg u32=0x3f800800 --arg f64=2.25 --arg f32=1 --arg u32=0x33000000 --arg u32[4] --print 4 | FileCheck %s --check-prefix=NAMED-ROUNDING
; RUN: wavelift run %s --verify --mcpu gfx1030 --kernel named_rounding --grid 1 --arg u32=0x3f800800 --arg f64=2.25 --arg f32=1 --arg u32=0x33000000 --arg u32[4] --print 4 | FileCheck %s --check-prefix=NAMED-ROUNDING
; NAMED-ROUNDING: arg4[0] = 15360 15360 2 1065353217
define amdgpu_kernel void @named_rounding(float %x, double %y, float %a, float %b, ptr addrspace(1) %out) {
  call void @round_upward()
  %even = call half @llvm.fptrunc.round(float %x, metadata !"round.tonearest")
  %away = call half @llvm.fptrunc.round(float %x, metadata !"round.tonearestaway")
  %whole = call double @llvm.experimental.constrained.roundeven.f64(double %y, metadata !"fpexcept.strict")
  %sum = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.strict")
  %integer = fptoui double %whole to i32
  %at.away = getelementptr i32, ptr addrspace(1) %out, i32 1
  %at.whole = getelementptr i32, ptr addrspace(1) %out, i32 2
  %at.sum = getelementptr i32, ptr addrspace(1) %out, i32 3
  store half %even, ptr addrspace(1) %out
  store half %away, ptr addrspace(1) %at.away
  store i32 %integer, ptr addrspace(1) %at.whole
  store float %sum, ptr addrspace(1) %at.sum
  ret void
}

define void @round_upward() {
  call void @llvm.set.rounding(i32 2)
  ret void
}
