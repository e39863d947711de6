; The module names the target unless an option does.
; RUN: wavelift compile %s | FileCheck %s -DID=amdgcn-amd-amdhsa-opencl-gfx906:xnack-
; RUN: wavelift compile %s --mattr +xnack,+sramecc | FileCheck %s -DID=amdgcn-amd-amdhsa-opencl-gfx906:sramecc+:xnack+
; RUN: wavelift compile %s --mcpu fiji --mtriple amdgcn-amd-amdhsa | FileCheck %s -DID=amdgcn-amd-amdhsa--gfx803
; RUN: wavelift compile %s --mcpu fiji --mattr +xnack,+fast -o %t.s 2>&1 | FileCheck %s --check-prefix=WARN

target triple = "amdgcn-amd-amdhsa-opencl"

; CHECK: .amdgcn_target "[[ID]]"
; WARN: warning: 'xnack' was requested for gfx803, which does not support it
; WARN: warning: '+fast' is not a recognized feature for this target (ignoring feature)
define amdgpu_kernel void @k() "target-cpu"="gfx906" "target-features"="+dpp,-xnack,+wavefrontsize64" { ret void }
