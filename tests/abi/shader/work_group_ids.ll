; On gfx12 a compute shader finds its work-group's ids in registers of their own, and not among its arguments.
;
; RUN: wavelift run %s --mcpu gfx1201 --grid 1,3 --block 1,1 --shader --print-reg s0:u32 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx1100 2>&1 | FileCheck %s --check-prefix=OLDER
; CHECK: s0 = 2{{$}}
; OLDER: a shader has no kernel inputs

target triple = "amdgcn-amd-amdpal"

define amdgpu_cs i32 @row() {
  %y = call i32 @llvm.amdgcn.workgroup.id.y()
  ret i32 %y
}
