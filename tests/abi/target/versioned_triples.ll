; After LLVM 22 the triple can name the processor or its family. The target id keeps the spelling that LLVM 22 reads.
; RUN: wavelift compile %s | FileCheck %s -DID=amd-amdhsa--gfx942
; RUN: wavelift compile %s --mcpu gfx942:xnack- | FileCheck %s -DID=amd-amdhsa--gfx942:xnack-
; RUN: wavelift compile %s --mtriple amdgcn--amdhsa | FileCheck %s -DID=unknown-amdhsa--gfx942
; RUN: wavelift compile %s --mtriple amdgpu9.0a-amd-amdhsa | FileCheck %s -DID=amd-amdhsa--gfx90a
; RUN: wavelift compile %s --mtriple amdgpu8.03-amd-amdhsa --mcpu fiji | FileCheck %s -DID=amd-amdhsa--gfx803
; RUN: wavelift compile %s --mtriple amdgpu-amd-amdhsa --mcpu gfx700 | FileCheck %s -DID=amd-amdhsa--gfx700
; RUN: wavelift compile %s --mtriple amdgpu9-amd-amdhsa --mcpu gfx906 | FileCheck %s -DID=amd-amdhsa--gfx906
; RUN: wavelift compile %s --mtriple amdgpu9.4-amd-amdhsa | FileCheck %s -DID=amd-amdhsa--gfx9-4-generic
; CHECK: .amdgcn_target "amdgcn-[[ID]]"

; RUN: wavelift run %s --arg u32[1] --print 0 | FileCheck %s --check-prefix=RESULT
; RESULT: arg0[0] = 7

; RUN: not wavelift compile %s --mtriple amdgpu9-amd-amdhsa --mcpu gfx90a 2>&1 | FileCheck %s --check-prefix=OUTSIDE
; OUTSIDE: error: the processor is gfx90a, but 'amdgpu9' in the triple means gfx900, gfx902, gfx904, gfx906, gfx909, gfx90c, gfx9-generic;

; RUN: not wavelift compile %s --mtriple amdgpu6-amd-amdhsa 2>&1 | FileCheck %s --check-prefix=FAMILY
; FAMILY: error: 'amdgpu6' in the triple is a family: choose one of gfx600, gfx601, gfx602 with --mcpu

; RUN: not wavelift compile %s --mtriple amdgpu10.10-amd-amdhsa --mcpu gfx900 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: error: 'amdgpu10.10' in the triple names no supported processor

; RUN: not wavelift compile %s --mcpu gfx90a 2>&1 | FileCheck %s --check-prefix=OTHER
; OTHER: error: the processor is gfx90a, but 'amdgpu9.42' in the triple means gfx942; --mtriple replaces it
; OTHER-NEXT: versioned_triples.ll:[[@LINE+1]]:17
target triple = "amdgpu9.42-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  store i32 7, ptr addrspace(1) %p
  ret void
}
