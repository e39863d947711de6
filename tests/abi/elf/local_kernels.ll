; Kernels that nothing can name are left out, as in llc. Those that stay are exported.
; RUN: wavelift compile %s --mcpu gfx900 -o %t.hsaco 2>&1 | FileCheck %s --check-prefix=WARNING
; RUN: wavelift inspect %t.hsaco --symbols --metadata | FileCheck %s --implicit-check-not=dead

; WARNING: warning: 'dead' is left out: it is internal, and nothing refers to it
; WARNING: warning: 'dead_private' is left out: it is private,
; WARNING: warning: 'dead_copy' is left out: it is available_externally,
; WARNING: warning: 'open' cannot be launched
; CHECK: open.kd OBJECT GLOBAL
; CHECK: used.kd OBJECT GLOBAL
; CHECK: .symbol: used.kd
; CHECK: .symbol: open.kd
@llvm.used = appending global [1 x ptr] [ptr @used], section "llvm.metadata"

define internal amdgpu_kernel void @dead() { ret void }
define private amdgpu_kernel void @dead_private() { ret void }
define available_externally amdgpu_kernel void @dead_copy() { ret void }
define internal amdgpu_kernel void @used() { ret void }
define amdgpu_kernel void @open() !reqd_work_group_size !0 { ret void }

!0 = !{i32 64, i32 64, i32 1}

; With no other kernel, an internal one is what the module is for.
; RUN: echo 'define internal amdgpu_kernel void @only() { ret void }' \
; RUN:   | wavelift compile - --mcpu gfx900 | FileCheck %s --check-prefix=ONLY
; ONLY: .globl only
; ONLY: .symbol: only.kd
