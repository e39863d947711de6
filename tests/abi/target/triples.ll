; Each spelling of a triple, with the OS ABI that it selects and the target id that it is completed to.
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s -DID=amdgcn-amd-amdhsa-
; RUN: wavelift compile %s -mcpu=gfx900 -mtriple=amdgcn--amdhsa | FileCheck %s -DID=amdgcn-unknown-amdhsa-
; RUN: wavelift compile %s -mcpu=gfx900 -mtriple=amdgcn-amdhsa | FileCheck %s -DID=amdgcn-unknown-amdhsa-
; RUN: wavelift compile %s -mcpu=gfx900 -mtriple=amdgcn-amd-amdhsa-opencl | FileCheck %s -DID=amdgcn-amd-amdhsa-opencl
; RUN: wavelift compile %s -mcpu=gfx900 -mtriple=amdgcn-mesa-mesa3d | FileCheck %s -DID=amdgcn-mesa-mesa3d-
; RUN: wavelift compile %s -mcpu=gfx900 -mtriple=amdgcn--amdpal | FileCheck %s -DID=amdgcn-unknown-amdpal-
; RUN: wavelift compile %s -mcpu=gfx900 -mtriple=amdgcn-- | FileCheck %s -DID=amdgcn-unknown-unknown-
; RUN: wavelift compile %s -mcpu=gfx900 -mtriple=amdgcn | FileCheck %s -DID=amdgcn---
; RUN: wavelift compile %s -mcpu=gfx906 -mtriple=amdgcn--amdpal -filetype=obj | wavelift inspect - | FileCheck %s --check-prefix=ELF -DABI=65
; RUN: wavelift compile %s -mcpu=gfx906 -mtriple=amdgcn--mesa3d -filetype=obj | wavelift inspect - | FileCheck %s --check-prefix=ELF -DABI=66
; RUN: wavelift compile %s -mcpu=gfx906 -mtriple=amdgcn-unknown-linux-gnu -filetype=obj | wavelift inspect - \
; RUN:   | FileCheck %s --check-prefix=ELF -DABI=0

; CHECK: {{.amdgcn_target|.amd_amdgpu_isa}} "[[ID]]-gfx900"
; ELF:      os-abi [[ABI]]{{$}}
; ELF-NEXT: abi-version 0
; ELF-NEXT: flags 0x32f
; ELF:      AMD type 11
define amdgpu_kernel void @k() { ret void }
