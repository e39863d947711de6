; The hidden arguments of code object version 4.
; RUN: wavelift compile %s --mcpu gfx900 --code-object-version 4 | FileCheck %s --match-full-lines

; CHECK:      - .args:
; CHECK-NEXT: - .offset: 0
; CHECK-NEXT:   .size: 8
; CHECK-NEXT:   .value_kind: hidden_global_offset_x
; CHECK-NEXT: - .offset: 8
; CHECK-NEXT:   .size: 8
; CHECK-NEXT:   .value_kind: hidden_global_offset_y
; CHECK-NEXT: - .offset: 16
; CHECK-NEXT:   .size: 8
; CHECK-NEXT:   .value_kind: hidden_global_offset_z
; CHECK-NEXT: - .offset: 24
; CHECK-NEXT:   .size: 8
; CHECK-NEXT:   .value_kind: hidden_hostcall_buffer
; CHECK-NEXT: - .offset: 32
; CHECK-NEXT:   .size: 8
; CHECK-NEXT:   .value_kind: hidden_default_queue
; CHECK-NEXT: - .offset: 40
; CHECK-NEXT:   .size: 8
; CHECK-NEXT:   .value_kind: hidden_completion_action
; CHECK-NEXT: - .offset: 48
; CHECK-NEXT:   .size: 8
; CHECK-NEXT:   .value_kind: hidden_multigrid_sync_arg
; CHECK-NEXT: .group_segment_fixed_size: 0
define amdgpu_kernel void @everything() { ret void }

; One that is dropped keeps its place, and only those that fit are listed.
; CHECK:      .value_kind: hidden_global_offset_z
; CHECK-NEXT: - .offset: 24
; CHECK-NEXT:   .size: 8
; CHECK-NEXT:   .value_kind: hidden_none
; CHECK-NEXT: - .offset: 32
; CHECK-NEXT:   .size: 8
; CHECK-NEXT:   .value_kind: hidden_default_queue
; CHECK-NEXT: .group_segment_fixed_size: 0
define amdgpu_kernel void @short() "amdgpu-no-hostcall-ptr" "amdgpu-implicitarg-num-bytes"="44" { ret void }
