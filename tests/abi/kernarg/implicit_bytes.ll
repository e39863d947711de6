; The size of the segment with its implicit block, which is aligned to 8 on HSA and to 4 elsewhere.
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s -DBARE=264 -DASKED=56 -DDROPPED=4
; RUN: wavelift compile %s --mcpu gfx900 --code-object-version 5 | FileCheck %s -DBARE=264 -DASKED=56 -DDROPPED=4
; RUN: wavelift compile %s --mcpu gfx900 --code-object-version 4 | FileCheck %s -DBARE=64 -DASKED=56 -DDROPPED=4
; RUN: wavelift compile %s --mcpu gfx900 --mtriple amdgcn-amd-amdhsa-opencl | FileCheck %s -DBARE=264 -DASKED=56 -DDROPPED=4
; RUN: wavelift compile %s --mcpu gfx900 --mtriple amdgcn-mesa-mesa3d | FileCheck %s -DBARE=20 -DASKED=20 -DDROPPED=4
; RUN: wavelift compile %s --mcpu gfx900 --abi classic | FileCheck %s -DBARE=1 -DASKED=56 -DDROPPED=1
; RUN: wavelift compile %s --mcpu gfx900 --abi classic --mtriple amdgcn-amd-amdhsa-opencl \
; RUN:   | FileCheck %s -DBARE=40 -DASKED=56 -DDROPPED=40
; RUN: wavelift compile %s --mcpu gfx900 --abi classic --mtriple amdgcn-mesa-mesa3d \
; RUN:   | FileCheck %s -DBARE=20 -DASKED=20 -DDROPPED=20
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s --check-prefix=ALIGN

; CHECK-LABEL: bare:
; CHECK: {{kernarg_size|kernarg_segment_byte_size =}} [[BARE]]{{$}}
; ALIGN: .kernarg_segment_align: 8
define amdgpu_kernel void @bare(i8) { ret void }

; CHECK-LABEL: asked:
; CHECK: {{kernarg_size|kernarg_segment_byte_size =}} [[ASKED]]{{$}}
; ALIGN: .kernarg_segment_align: 8
define amdgpu_kernel void @asked(i8) "amdgpu-implicitarg-num-bytes"="48" { ret void }

; CHECK-LABEL: dropped:
; CHECK: {{kernarg_size|kernarg_segment_byte_size =}} [[DROPPED]]{{$}}
; ALIGN: .kernarg_segment_align: 4
define amdgpu_kernel void @dropped(i8) "amdgpu-no-implicitarg-ptr" { ret void }

; CHECK-LABEL: wide:
; ALIGN: .kernarg_segment_align: 64
define amdgpu_kernel void @wide(<16 x i32>) { ret void }
