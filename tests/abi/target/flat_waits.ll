; A generic pointer may lead to LDS or to global memory, so a load through it counts on both counters.
; RUN: wavelift compile %s --mcpu gfx803 --mtriple amdgcn-- | FileCheck %s

; CHECK:      flat_load_dword
; CHECK-NEXT: s_waitcnt vmcnt(0) lgkmcnt(0)
define amdgpu_vs float @generic(ptr %p) {
  %value = load float, ptr %p
  ret float %value
}
