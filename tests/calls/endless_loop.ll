; A loop that never ends can come after the return in the order of blocks. The wave must look for lanes that want it
; before it returns, and must then have all its lanes back.
;
; RUN: wavelift run %s --verify --mcpu gfx900 --grid 4 --arg u32[4] --arg u32=4 --print 0 2>&1 | FileCheck %s
; RUN: wavelift run %s --verify --mcpu gfx1100 --grid 4 --arg u32[4] --arg u32=4 --print 0 2>&1 | FileCheck %s
; CHECK-NOT: warning
; CHECK: arg0[0] = 0 3 6 9
;
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s --check-prefix=ORDER
; ORDER-LABEL: checked_triple:
; ORDER: s_branch .LBB
; ORDER: s_mov_b64 exec
; ORDER: s_setpc_b64

target triple = "amdgcn-amd-amdhsa"

define internal i32 @checked_triple(ptr addrspace(1) %at, i32 %x, i32 %limit) noinline {
entry:
  %is_valid = icmp ult i32 %x, %limit
  br i1 %is_valid, label %valid, label %hang

valid:
  store volatile i32 %x, ptr addrspace(1) %at
  %triple = mul i32 %x, 3
  ret i32 %triple

hang:
  store volatile i32 -1, ptr addrspace(1) %at
  br label %hang
}

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %limit) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %result = call i32 @checked_triple(ptr addrspace(1) %at, i32 %id, i32 %limit)
  store i32 %result, ptr addrspace(1) %at
  ret void
}
