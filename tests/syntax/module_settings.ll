; After LLVM 22, XNACK and SRAMECC are module flags, and "uniform-work-group-size" has no value.
; RUN: wavelift compile %s --mcpu gfx90a | FileCheck %s -DID=gfx90a:sramecc+:xnack-
; RUN: wavelift compile %s --mcpu gfx90a:xnack+ | FileCheck %s -DID=gfx90a:sramecc+:xnack+
; CHECK: .amdgcn_target "amdgcn-amd-amdhsa--[[ID]]"
; CHECK: .uniform_work_group_size: 1

; RUN: not wavelift compile %s --mcpu gfx90a:xnack+:xnack- 2>&1 | FileCheck %s --check-prefix=TWICE
; TWICE: error: the target id sets 'xnack' twice
define amdgpu_kernel void @k() "uniform-work-group-size" { ret void }

!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"amdgpu.xnack", i32 0}
!1 = !{i32 1, !"amdgpu.sramecc", i32 1}
