; Each lane recurses to a depth of its own, and keeps a value across the call.
; RUN: wavelift run %s --mcpu gfx600 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1100 --mattr=+wavefrontsize64 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --mtriple amdgcn-- --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1100 --mattr=+wavefrontsize64 --mtriple amdgcn-- --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s --check-prefix ASM
; RUN: wavelift compile %s --mcpu gfx900 --code-object-version 4 | FileCheck %s --check-prefix OLD
; RUN: not wavelift run %s --mcpu gfx900 --grid 8 --arg 'u32[8]' --print 0 --dynamic-stack 16 2>&1 | FileCheck %s --check-prefix SHORT
; RUN: wavelift report %s --mcpu gfx900 | FileCheck %s --check-prefix REPORT
; RUN: wavelift compile %s --mcpu gfx900 --stop-after place | wavelift compile - --stop-after schedule \
; RUN:   | wavelift compile - --stop-after allocate-sgprs | wavelift compile - --stop-after waits | wavelift run - --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s

; CHECK: arg0[0] = 1 1 2 6 24 120 720 5040
; ASM: .amdhsa_uses_dynamic_stack 1
; OLD: .amdhsa_private_segment_fixed_size 164{{[0-9][0-9]$}}
; SHORT: stack overflow
; REPORT:      Calls (the stack is dynamic)
; REPORT-NEXT: Function VGPRs SGPRs Frame Sets Calls
; REPORT-NEXT: k {{.*}} factorial
; REPORT-NEXT: factorial {{.*}} scratch factorial
define internal i32 @factorial(i32 %n) {
entry:
  %is_last = icmp eq i32 %n, 0
  br i1 %is_last, label %exit, label %deeper
deeper:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %product = mul i32 %rest, %n
  br label %exit
exit:
  %result = phi i32 [1, %entry], [%product, %deeper]
  ret i32 %result
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call i32 @factorial(i32 %lane)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}
