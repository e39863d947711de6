; `noinline` is honoured, unless the flag overrules it or the budget has no room for a call.
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s --implicit-check-not small
; RUN: wavelift compile %s --mcpu gfx900 --inline all | FileCheck %s --check-prefix ALL --implicit-check-not s_swappc
; RUN: wavelift compile %s --mcpu gfx900 --max-sgprs 24 2>&1 | FileCheck %s --check-prefix TIGHT --implicit-check-not s_swappc

; CHECK:     kept@rel32@lo
; CHECK:     s_swappc_b64 s[30:31]
; CHECK:     .amdhsa_uses_dynamic_stack 0
; CHECK:     {{^}}kept:
; CHECK-NEXT: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; ALL:       s_endpgm
; TIGHT:     warning: every call is inlined, as the module cannot be compiled otherwise
define internal i32 @small(i32 %x) {
  %result = add i32 %x, 1
  ret i32 %result
}

define internal i32 @kept(i32 %x) noinline {
  %result = call i32 @small(i32 %x)
  ret i32 %result
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = call i32 @small(i32 %lane)
  %result = call i32 @kept(i32 %first)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}
