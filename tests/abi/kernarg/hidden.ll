; The hidden arguments from code object version 5. The aperture bases are listed only before gfx9.
; RUN: wavelift compile %s --mcpu gfx900 --code-object-version 5 | FileCheck %s --match-full-lines --check-prefixes=CHECK,GFX9
; RUN: wavelift compile %s --mcpu gfx803 --code-object-version 6 | FileCheck %s --match-full-lines --check-prefixes=CHECK,GFX8

; CHECK:      - .args:
; CHECK-NEXT: - .offset: 0
; CHECK-NEXT:   .size: 4
; CHECK-NEXT:   .value_kind: hidden_block_count_x
; CHECK-NEXT: - .offset: 4
; CHECK-NEXT:   .size: 4
; CHECK-NEXT:   .value_kind: hidden_block_count_y
; CHECK-NEXT: - .offset: 8
; CHECK-NEXT:   .size: 4
; CHECK-NEXT:   .value_kind: hidden_block_count_z
; CHECK-NEXT: - .offset: 12
; CHECK-NEXT:   .size: 2
; CHECK-NEXT:   .value_kind: hidden_group_size_x
; CHECK-NEXT: - .offset: 14
; CHECK-NEXT:   .size: 2
; CHECK-NEXT:   .value_kind: hidden_group_size_y
; CHECK-NEXT: - .offset: 16
; CHECK-NEXT:   .size: 2
; CHECK-NEXT:   .value_kind: hidden_group_size_z
; CHECK-NEXT: - .offset: 18
; CHECK-NEXT:   .size: 2
; CHECK-NEXT:   .value_kind: hidden_remainder_x
; CHECK-NEXT: - .offset: 20
; CHECK-NEXT:   .size: 2
; CHECK-NEXT:   .value_kind: hidden_remainder_y
; CHECK-NEXT: - .offset: 22
; CHECK-NEXT:   .size: 2
; CHECK-NEXT:   .value_kind: hidden_remainder_z
; CHECK-NEXT: - .offset: 40
; CHECK-NEXT:   .size: 8
; CHECK-NEXT:   .value_kind: hidden_global_offset_x
; CHECK-NEXT: - .offset: 48
; CHECK-NEXT:   .size: 8
; CHECK-NEXT:   .value_kind: hidden_global_offset_y
; CHECK-NEXT: - .offset: 56
; CHECK-NEXT:   .size: 8
; CHECK-NEXT:   .value_kind: hidden_global_offset_z
; CHECK-NEXT: - .offset: 64
; CHECK-NEXT:   .size: 2
; CHECK-NEXT:   .value_kind: hidden_grid_dims
; CHECK-NEXT: - .offset: 80
; CHECK-NEXT:   .size: 8
; CHECK-NEXT:   .value_kind: hidden_hostcall_buffer
; CHECK-NEXT: - .offset: 88
; CHECK-NEXT:   .size: 8
; CHECK-NEXT:   .value_kind: hidden_multigrid_sync_arg
; CHECK-NEXT: - .offset: 96
; CHECK-NEXT:   .size: 8
; CHECK-NEXT:   .value_kind: hidden_heap_v1
; CHECK-NEXT: - .offset: 104
; CHECK-NEXT:   .size: 8
; CHECK-NEXT:   .value_kind: hidden_default_queue
; CHECK-NEXT: - .offset: 112
; CHECK-NEXT:   .size: 8
; CHECK-NEXT:   .value_kind: hidden_completion_action
; GFX8-NEXT: - .offset: 192
; GFX8-NEXT:   .size: 4
; GFX8-NEXT:   .value_kind: hidden_private_base
; GFX8-NEXT: - .offset: 196
; GFX8-NEXT:   .size: 4
; GFX8-NEXT:   .value_kind: hidden_shared_base
; CHECK-NEXT: - .offset: 200
; CHECK-NEXT:   .size: 8
; CHECK-NEXT:   .value_kind: hidden_queue_ptr
; CHECK-NEXT: .group_segment_fixed_size: 0
define amdgpu_kernel void @everything() { ret void }

; CHECK:      .value_kind: hidden_grid_dims
; GFX9-NEXT:  .group_segment_fixed_size: 0
; GFX8-NEXT:  - .offset: 192
; CHECK:      .name: dropped
define amdgpu_kernel void @dropped() #0 { ret void }

; CHECK:      .value_kind: hidden_grid_dims
; CHECK-NEXT: - .offset: 128
; CHECK-NEXT:   .size: 4
; CHECK-NEXT:   .value_kind: hidden_dynamic_lds_size
; CHECK:      .name: lds_argument
define amdgpu_kernel void @lds_argument(ptr addrspace(3)) #0 { ret void }

@unsized = external addrspace(3) global [0 x i32]

; CHECK:      .value_kind: hidden_grid_dims
; CHECK-NEXT: - .offset: 120
; CHECK-NEXT:   .size: 4
; CHECK-NEXT:   .value_kind: hidden_dynamic_lds_size
define amdgpu_kernel void @lds_variable() #0 {
  store i32 1, ptr addrspace(3) @unsized
  ret void
}

attributes #0 = { "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-heap-ptr" "amdgpu-no-default-queue"
                  "amdgpu-no-completion-action" "amdgpu-no-queue-ptr" }
