; Functions and aliases that are not internal get symbols. What is undefined is left to a linker, where there can be one.
; RUN: wavelift compile %s --mcpu gfx900 2>%t.warnings | FileCheck %s
; RUN: FileCheck %s --check-prefix WARNING < %t.warnings
; RUN: wavelift compile %s --mcpu gfx900 --emit hsaco -o %t 2>&1 | FileCheck %s --check-prefix LOADABLE

; CHECK-DAG: .globl exported
; CHECK-DAG: .globl second_name
; CHECK-DAG: counter@gotpcrel32@lo+4
; CHECK-DAG: elsewhere@gotpcrel32@lo+4
; LOADABLE: warning: 'exported' is left out, as no kernel needs it and it cannot be compiled: unsupported: variable 'counter'
@counter = external addrspace(1) global i32
@second_name = alias i32 (), ptr @exported
@tile = internal addrspace(3) global i32 undef

declare i32 @elsewhere(i32)

define i32 @exported() {
  %count = load i32, ptr addrspace(1) @counter
  %result = call i32 @elsewhere(i32 %count)
  ret i32 %result
}

; WARNING: warning: 'uses_lds' is left out, {{.*}} LDS variable 'tile' in a function that no kernel here calls
define void @uses_lds() {
  store i32 0, ptr addrspace(3) @tile
  ret void
}
