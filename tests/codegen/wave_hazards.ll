; Wait states around operations across lanes, where each instruction needs the one before.
;
; RUN: wavelift compile %s --mcpu gfx900 --mtriple amdgcn-amd-amdpal | FileCheck %s --check-prefixes=CHECK,GFX900
; RUN: wavelift compile %s --mcpu gfx942 --mtriple amdgcn-amd-amdpal | FileCheck %s --check-prefixes=CHECK,GFX942

; CHECK-LABEL: dpp:
; CHECK: v_mul_f32
; CHECK-NEXT: s_nop 1
; CHECK-NEXT: v_mov_b32_dpp {{.*}} row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1
define amdgpu_vs float @dpp(float %x) {
  %square = fmul float %x, %x
  %moved = call float @llvm.amdgcn.update.dpp.f32(float 0.0, float %square, i32 273, i32 15, i32 15, i1 false)
  ret float %moved
}

; CHECK-LABEL: lane:
; CHECK: v_mul_lo_u32
; GFX942-NEXT: s_nop 0
; CHECK-NEXT: v_readfirstlane_b32 [[LANE:s[0-9]+]]
; CHECK-NEXT: s_nop 3
; CHECK-NEXT: v_readlane_b32 {{.*}}, [[LANE]]
define amdgpu_cs i32 @lane(i32 %x) {
  %square = mul i32 %x, %x
  %read = call i32 @llvm.amdgcn.readlane.i32(i32 %x, i32 %square)
  ret i32 %read
}

; The comparison's mask is the ballot.
; CHECK-LABEL: ballot:
; CHECK: v_cmp_gt_u32
; CHECK-NOT: exec
; GFX900-NOT: s_nop
; GFX942: s_nop 1
; CHECK: v_mbcnt_lo_u32_b32
define amdgpu_ps float @ballot(i32 %x, i32 %y) {
  %greater = icmp ugt i32 %x, %y
  %mask = call i32 @llvm.amdgcn.ballot.i32(i1 %greater)
  %rank = call i32 @llvm.amdgcn.mbcnt.lo(i32 %mask, i32 0)
  %result = bitcast i32 %rank to float
  ret float %result
}
