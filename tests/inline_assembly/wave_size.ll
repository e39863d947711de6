; A mask of the other wave size would overwrite a register that the statement does not own, or leave one unset.
;
; RUN: not wavelift compile %s --mcpu gfx1100 2>&1 | FileCheck %s
; CHECK: error: {{.*}}in inline assembly, `v_cmp_eq_u32 s

define amdgpu_kernel void @k(i32 %a) "target-features"="+wavefrontsize64" {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %mask = call i32 asm sideeffect "v_cmp_eq_u32 $0, $1, $2", "=s,v,s"(i32 %item, i32 %a)
  ret void
}
