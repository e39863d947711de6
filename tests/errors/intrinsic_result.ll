; The parser reads this call as a plain `fadd`, which has no signature to hold its result to.
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k(ptr addrspace(1) %out, float %x) {
  ; CHECK: error: the result has type double, but must be float
  ; CHECK-NEXT: intrinsic_result.ll:[[@LINE+1]]:3
  %sum = call double @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.dynamic", metadata !"fpexcept.strict")
  store double %sum, ptr addrspace(1) %out
  ret void
}
