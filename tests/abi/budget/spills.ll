; The allocator never goes past the budget, the scratch descriptor included: it spills, and the result is the same.
; RUN: wavelift compile %s --mcpu gfx803 --verify | FileCheck %s --match-full-lines
; RUN: wavelift compile %s --mcpu gfx900 --verify --mattr +amdgpu-debugger-reserve-regs | FileCheck %s --match-full-lines
; RUN: wavelift run %s --mcpu gfx803 --grid 1 --arg u32[32]=iota --arg u32[32]=100 --print 0 | FileCheck %s --check-prefix=RESULT
; RUN: wavelift run %s --mcpu gfx600 --mtriple amdgcn-- --grid 1 --arg u32[32]=iota --arg u32[32]=100 --print 0 \
; RUN:   | FileCheck %s --check-prefix=RESULT

; CHECK: .sgpr_count: {{1[0-9]|2[0-4]}}
; CHECK: .vgpr_count: {{1[0-9]|20}}
; CHECK: .vgpr_spill_count: {{[1-9][0-9]*}}
; RESULT: arg0[0] = 100 101 102 103 104 105 106 107
; RESULT: arg0[24] = 124 125 126 127 128 129 130 131
define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b) "amdgpu-num-sgpr"="24" "amdgpu-num-vgpr"="20" {
  %x = load volatile <32 x i32>, ptr addrspace(1) %a
  %y = load volatile <32 x i32>, ptr addrspace(1) %b
  %sum = add <32 x i32> %x, %y
  store volatile <32 x i32> %sum, ptr addrspace(1) %a
  ret void
}
