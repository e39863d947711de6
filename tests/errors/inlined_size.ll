; Each function calls the one before it four times.
; RUN: not wavelift compile %s --mcpu gfx900 --inline all 2>&1 | FileCheck %s

; CHECK: error: function 'k' exceeds 4194304 instructions after inlining{{$}}
define amdgpu_kernel void @k() {
  call void @f12()
  ret void
}

define void @f0() { fence seq_cst ret void }
define void @f1() { call void @f0() call void @f0() call void @f0() call void @f0() ret void }
define void @f2() { call void @f1() call void @f1() call void @f1() call void @f1() ret void }
define void @f3() { call void @f2() call void @f2() call void @f2() call void @f2() ret void }
define void @f4() { call void @f3() call void @f3() call void @f3() call void @f3() ret void }
define void @f5() { call void @f4() call void @f4() call void @f4() call void @f4() ret void }
define void @f6() { call void @f5() call void @f5() call void @f5() call void @f5() ret void }
define void @f7() { call void @f6() call void @f6() call void @f6() call void @f6() ret void }
define void @f8() { call void @f7() call void @f7() call void @f7() call void @f7() ret void }
define void @f9() { call void @f8() call void @f8() call void @f8() call void @f8() ret void }
define void @f10() { call void @f9() call void @f9() call void @f9() call void @f9() ret void }
define void @f11() { call void @f10() call void @f10() call void @f10() call void @f10() ret void }
define void @f12() { call void @f11() call void @f11() call void @f11() call void @f11() ret void }
