; RUN: wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

; CHECK: warning: the module has no kernel or shader
define internal i32 @helper(i32 %x) {
  ret i32 %x
}
