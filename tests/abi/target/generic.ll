; A generic processor names a family. It needs code object version 6, whose ELF flags give the generic version.
; RUN: wavelift compile %s --mcpu gfx9-generic --emit hsaco -o %t
; RUN: wavelift inspect %t | FileCheck %s -DFLAGS=0x1000151
; RUN: wavelift compile %s --mcpu gfx9-4-generic --emit hsaco -o %t
; RUN: wavelift inspect %t | FileCheck %s -DFLAGS=0x100055f
; CHECK: flags [[FLAGS]]

; RUN: wavelift run %s --mcpu gfx9-generic --arg u32[1] --print 0 | FileCheck %s --check-prefix=RESULT
; RUN: wavelift run %s --mcpu gfx9-4-generic --arg u32[1] --print 0 | FileCheck %s --check-prefix=RESULT
; RESULT: arg0[0] = 7

; RUN: not wavelift compile %s --mcpu gfx9-generic --code-object-version 5 2>&1 | FileCheck %s --check-prefix=OLD
; OLD: error: gfx9-generic is only available on code object version 6 or better

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  store i32 7, ptr addrspace(1) %p
  ret void
}
