; A linker may replace a weak function, so until then it is called, with every input and the whole budget.
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx900 --emit hsaco | wavelift inspect - --disassembly | FileCheck %s --check-prefix FINAL

; CHECK: s_swappc_b64
; CHECK: .amdhsa_user_sgpr_dispatch_id 1
; CHECK: .amdhsa_next_free_vgpr 64
; FINAL-NOT: s_swappc_b64
; FINAL:     s_endpgm
define weak i32 @choice() {
  ret i32 1
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %result = call i32 @choice()
  store i32 %result, ptr addrspace(1) %out
  ret void
}
