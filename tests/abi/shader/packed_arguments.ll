; Two 16-bit elements arrive in one register, which is a single argument to the allocator.
;
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel halves --grid 1 --vgpr 0=u32[1]=0x42004000 --print-reg v0:u32 | FileCheck %s --check-prefix=HALVES
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel halves --grid 1 --vgpr 0=u32[1]=0x42004000 --print-reg v0:u32 | FileCheck %s --check-prefix=HALVES
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel shorts --grid 1 --sgpr 0=0x00070002 --sgpr 1=5 --print-reg s0:i32 | FileCheck %s --check-prefix=SHORTS

target triple = "amdgcn-amd-amdpal"

; <2.0, 3.0> + 1.0 is 0x44004200.
; HALVES: v0[0] = 1140867584
define amdgpu_ps <2 x half> @halves(<2 x half> %a) {
  %sum = fadd <2 x half> %a, <half 1.0, half 1.0>
  ret <2 x half> %sum
}

; SHORTS: s0 = 14
define amdgpu_cs i32 @shorts(<3 x i16> inreg %a) {
  %wide = zext <3 x i16> %a to <3 x i32>
  %sum = call i32 @llvm.vector.reduce.add(<3 x i32> %wide)
  ret i32 %sum
}
