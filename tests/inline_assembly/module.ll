; The module's own text can define constants and macros for the statements, and functions and variables for the IR.
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 4 --arg 'u32[4]' --print 0 | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx900 | wavelift run - --grid 4 --arg 'u32[4]' --print 0 | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx900 --stop-after select | wavelift run - --grid 4 --arg 'u32[4]' --print 0 | FileCheck %s

; CHECK: arg0[0] = 42 50 58 66
module asm ".set amount, 3"
module asm ".macro scale to, from\0A v_lshlrev_b32 \5Cto, amount, \5Cfrom\0A.endm"
module asm ".text\0A.p2align 2\0A.globl increment\0A.type increment,@function\0Aincrement:"
module asm "  s_waitcnt 0\0A  v_add_u32 v0, 2, v0\0A  s_setpc_b64 s[30:31]"
module asm ".rodata\0A.p2align 2\0A.globl base\0Abase: .long 40"

@base = external addrspace(4) constant i32
declare i32 @increment(i32)

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %scaled = call i32 asm "scale $0, $1", "=v,v"(i32 %id)
  %start = load i32, ptr addrspace(4) @base
  %sum = add i32 %scaled, %start
  %result = call i32 @increment(i32 %sum)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %at
  ret void
}
