; RUN: wavelift run %s --mcpu gfx1100 --kernel rounds --grid 1 --arg f32[2] --arg f32=1 --arg f32=1e-10 --print 0 \
; RUN:   | FileCheck %s --check-prefix=ROUNDS
; RUN: wavelift compile %s --mcpu gfx1100 | FileCheck %s
; RUN: wavelift report %s --mcpu gfx1100 | FileCheck %s --check-prefix=REPORT --implicit-check-not=XNACK

; REPORT: rounds (
; REPORT: Reserved: 2 for VCC.

; The two additions are not the same one, since the mode changes between them.
; ROUNDS: arg0[0] = 1.0 1.0000001
define amdgpu_kernel void @rounds(ptr addrspace(1) %out, float %a, float %b) {
  %nearest = fadd float %a, %b
  store float %nearest, ptr addrspace(1) %out
  call void asm sideeffect "s_round_mode 1 ; upward", ""()
  %upward = fadd float %a, %b
  %second = getelementptr float, ptr addrspace(1) %out, i32 1
  store float %upward, ptr addrspace(1) %second
  ret void
}

; On gfx11.0 this result may not overlap a source, though the constraint allows it.
; CHECK-LABEL: squares:
; CHECK: v_mad_u64_u32 v[{{[1-9]}}:{{[0-9]}}], vcc_lo, v0, v0, 0
define amdgpu_kernel void @squares(ptr addrspace(1) %out) {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %square = call i64 asm "v_mad_u64_u32 $0, vcc_lo, $1, $1, 0", "=v,v"(i32 %item)
  store i64 %square, ptr addrspace(1) %out
  ret void
}
