; What the metadata says of an OpenCL kernel. Names stay text, whatever they look like.
; RUN: wavelift compile %s --mcpu gfx803 --emit obj | wavelift inspect - --metadata | FileCheck %s --full-output
; RUN: wavelift compile %s --mcpu gfx803 | FileCheck %s --check-prefix=ASM

; ASM: {{^}}"größe; #1":
; ASM: .amdhsa_kernel "größe; #1"
define amdgpu_kernel void @"größe; #1"(ptr addrspace(1) noalias readonly %true, ptr addrspace(3) align 16 %"12", float %x) #0
    !kernel_arg_type !0 !kernel_arg_type_qual !1 !reqd_work_group_size !2 !work_group_size_hint !2 {
  ret void
}

attributes #0 = { "amdgpu-no-implicitarg-ptr" "amdgpu-flat-work-group-size"="64,64" "uniform-work-group-size"="true" }
!opencl.ocl.version = !{!3}
!0 = !{!"float*", !"struct a*", !"float"}
!1 = !{!"restrict const", !"volatile", !""}
!2 = !{i32 8, i32 4, i32 2}
!3 = !{i32 2, i32 0}

; CHECK:      metadata
; CHECK-NEXT: ---
; CHECK-NEXT: amdhsa.kernels:
; CHECK-NEXT:   - .args:
; CHECK-NEXT:       - .actual_access:  read_only
; CHECK-NEXT:         .address_space:  global
; CHECK-NEXT:         .is_const:       true
; CHECK-NEXT:         .is_restrict:    true
; CHECK-NEXT:         .name:           !str 'true'
; CHECK-NEXT:         .offset:         0
; CHECK-NEXT:         .size:           8
; CHECK-NEXT:         .type_name:      'float*'
; CHECK-NEXT:         .value_kind:     global_buffer
; CHECK-NEXT:       - .address_space:  local
; CHECK-NEXT:         .is_volatile:    true
; CHECK-NEXT:         .name:           !str '12'
; CHECK-NEXT:         .offset:         8
; CHECK-NEXT:         .pointee_align:  16
; CHECK-NEXT:         .size:           4
; CHECK-NEXT:         .type_name:      'struct a*'
; CHECK-NEXT:         .value_kind:     dynamic_shared_pointer
; CHECK-NEXT:       - .name:           x
; CHECK-NEXT:         .offset:         12
; CHECK-NEXT:         .size:           4
; CHECK-NEXT:         .type_name:      float
; CHECK-NEXT:         .value_kind:     by_value
; CHECK-NEXT:     .group_segment_fixed_size: 0
; CHECK-NEXT:     .kernarg_segment_align: 8
; CHECK-NEXT:     .kernarg_segment_size: 16
; CHECK-NEXT:     .language:       OpenCL C
; CHECK-NEXT:     .language_version:
; CHECK-NEXT:       - 2
; CHECK-NEXT:       - 0
; CHECK-NEXT:     .max_flat_workgroup_size: 64
; CHECK-NEXT:     .name:           "gr\u00f6\u00dfe\u003b \u00231"
; CHECK-NEXT:     .private_segment_fixed_size: 0
; CHECK-NEXT:     .reqd_workgroup_size:
; CHECK-NEXT:       - 8
; CHECK-NEXT:       - 4
; CHECK-NEXT:       - 2
; CHECK-NEXT:     .sgpr_count:     0
; CHECK-NEXT:     .sgpr_spill_count: 0
; CHECK-NEXT:     .symbol:         "gr\u00f6\u00dfe\u003b \u00231.kd"
; CHECK-NEXT:     .uniform_work_group_size: 1
; CHECK-NEXT:     .uses_dynamic_stack: false
; CHECK-NEXT:     .vgpr_count:     0
; CHECK-NEXT:     .vgpr_spill_count: 0
; CHECK-NEXT:     .wavefront_size: 64
; CHECK-NEXT:     .workgroup_size_hint:
; CHECK-NEXT:       - 8
; CHECK-NEXT:       - 4
; CHECK-NEXT:       - 2
; CHECK-NEXT: amdhsa.target:   amdgcn-amd-amdhsa--gfx803
; CHECK-NEXT: amdhsa.version:
; CHECK-NEXT:   - 1
; CHECK-NEXT:   - 2
; CHECK-NEXT: ...
