; What is skipped and may change the meaning gets one warning, with its line. What is harmless gets none.
; RUN: wavelift compile %s --mcpu gfx90a -o %t.s 2>&1 | FileCheck %s --implicit-check-not=warning

; CHECK: warning: the section "mine" is not made
; CHECK-NEXT: ignored_input.ll:[[@LINE+1]]:
@placed = addrspace(1) global i32 0, section "mine", no_sanitize_address
@llvm.used = appending global [1 x ptr] [ptr @k], section "llvm.metadata"
; CHECK: warning: `!absolute_symbol` is not supported
@fixed = addrspace(3) global i32 poison, !absolute_symbol !{i32 64, i32 65}

; CHECK: warning: the attribute `of_result` is unknown or not supported, and is ignored
; CHECK-NEXT: ignored_input.ll:[[@LINE+2]]:8
; CHECK: warning: the attribute `of_parameter` is
define of_result noundef i32 @f(i32 of_parameter(1) noundef %x, i32 of_parameter) strictfp null_pointer_is_valid {
  ret i32 %x
}

define amdgpu_kernel void @k(ptr %p) #0 {
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 8), "nonnull"(ptr %p) ]
  ; CHECK: warning: the attribute `of_argument` is
  ; CHECK: warning: the operand bundle "deopt" is not supported
  ; CHECK-NEXT: ignored_input.ll:[[@LINE+1]]:
  %r = call of_result i32 @f(i32 of_argument 1, i32 of_argument poison) #1 [ "deopt"(i32 1) ]
  ret void
}
define amdgpu_kernel void @again() #0 { ret void }

; CHECK: warning: the attribute `of_function` is
; CHECK-NEXT: ignored_input.ll:[[@LINE+1]]:28
attributes #0 = { nounwind of_function(x: 1) noipa memory(none) denormal_fpenv(positivezero) "amdgpu-lds-size"="64"
  "amdgpu-no-queue-ptr" "amdgpu-agpr-alloc"="0" "frame-pointer"="all" "target-features"="+dpp,+tgsplit" }
; CHECK: warning: the attribute `of_call` is
attributes #1 = { of_function of_call=4 sanitize_address }

; CHECK: warning: the hardware has no denormal mode "positive-zero", so denormals are kept
; CHECK: warning: the attribute "amdgpu-lds-size" is unknown or not supported, and is ignored
; CHECK: warning: the feature '+tgsplit' is not supported, and is ignored
