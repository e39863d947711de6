; amd_kernel_code_t stands before a kernel in version 2 and on Mesa, and the symbol covers both.
; RUN: wavelift compile %s --mcpu gfx810 --code-object-version 2 | FileCheck %s --full-output
; RUN: wavelift compile %s --mcpu gfx810 --mtriple amdgcn--mesa3d --emit obj | wavelift inspect - | FileCheck %s --check-prefix=MESA

; MESA: k HSA_KERNEL GLOBAL DEFAULT .text value 0x0 size 260
; MESA: kernarg-bytes 48
; MESA: kernarg-align-log2 5
; MESA: config 0xb848 0xaf0000
define amdgpu_kernel void @k(<8 x i32> %unused) { ret void }

; CHECK:        .hsa_code_object_version 2,1
; CHECK-NEXT:   .hsa_code_object_isa 8,1,0,"AMD","AMDGPU"
; CHECK-NEXT:   .text
; CHECK-NEXT:   .globl  k
; CHECK-NEXT:   .p2align  8
; CHECK-NEXT:   .type  k,@function
; CHECK-NEXT:   .amdgpu_hsa_kernel k
; CHECK-NEXT: k:
; CHECK-NEXT:   .amd_kernel_code_t
; CHECK-NEXT:     amd_machine_version_major = 8
; CHECK-NEXT:     amd_machine_version_minor = 1
; CHECK-NEXT:     amd_machine_version_stepping = 0
; CHECK-NEXT:     kernel_code_entry_byte_offset = 256
; CHECK-NEXT:     granulated_workitem_vgpr_count = 0
; CHECK-NEXT:     granulated_wavefront_sgpr_count = 0
; CHECK-NEXT:     float_mode = 240
; CHECK-NEXT:     enable_dx10_clamp = 1
; CHECK-NEXT:     enable_ieee_mode = 1
; CHECK-NEXT:     user_sgpr_count = 0
; CHECK-NEXT:     enable_trap_handler = 0
; CHECK-NEXT:     enable_vgpr_workitem_id = 0
; CHECK-NEXT:     granulated_lds_size = 0
; CHECK-NEXT:     enable_sgpr_private_segment_buffer = 0
; CHECK-NEXT:     enable_sgpr_dispatch_ptr = 0
; CHECK-NEXT:     enable_sgpr_queue_ptr = 0
; CHECK-NEXT:     enable_sgpr_kernarg_segment_ptr = 0
; CHECK-NEXT:     enable_sgpr_dispatch_id = 0
; CHECK-NEXT:     enable_sgpr_flat_scratch_init = 0
; CHECK-NEXT:     enable_sgpr_private_segment_size = 0
; CHECK-NEXT:     enable_sgpr_private_segment_wave_byte_offset = 0
; CHECK-NEXT:     enable_sgpr_workgroup_id_x = 0
; CHECK-NEXT:     enable_sgpr_workgroup_id_y = 0
; CHECK-NEXT:     enable_sgpr_workgroup_id_z = 0
; CHECK-NEXT:     enable_sgpr_workgroup_info = 0
; CHECK-NEXT:     private_element_size = 1
; CHECK-NEXT:     is_ptr64 = 1
; CHECK-NEXT:     is_dynamic_callstack = 0
; CHECK-NEXT:     is_xnack_enabled = 1
; CHECK-NEXT:     workitem_private_segment_byte_size = 0
; CHECK-NEXT:     workgroup_group_segment_byte_size = 0
; CHECK-NEXT:     kernarg_segment_byte_size = 88
; CHECK-NEXT:     wavefront_sgpr_count = 4
; CHECK-NEXT:     workitem_vgpr_count = 0
; CHECK-NEXT:     reserved_vgpr_first = 0
; CHECK-NEXT:     reserved_vgpr_count = 0
; CHECK-NEXT:     kernarg_segment_alignment = 5
; CHECK-NEXT:   .end_amd_kernel_code_t
; CHECK-NEXT:   s_endpgm
; CHECK-NEXT: .Lfunc_end0:
; CHECK-NEXT:   .size  k, .Lfunc_end0-k
; CHECK-NEXT: ; TotalNumSgprs: 4
; CHECK-NEXT: ; NumVgprs: 0
; CHECK-NEXT: ; ScratchSize: 0
; CHECK-NEXT: ; LDSByteSize: 0
; CHECK-NEXT: ; SGPRBlocks: 0
; CHECK-NEXT: ; VGPRBlocks: 0
; CHECK-NEXT: ; NumSGPRsForWavesPerEU: 4
; CHECK-NEXT: ; NumVGPRsForWavesPerEU: 1
; CHECK-NEXT: ; Occupancy: 10
; CHECK-NEXT: ; AllocatableSGPRs: 102
; CHECK-NEXT: ; AllocatableVGPRs: 64
; CHECK-EMPTY:
; CHECK-NEXT:   .section  ".note.GNU-stack","",@progbits
; CHECK-NEXT:   .amd_amdgpu_isa "amdgcn-amd-amdhsa--gfx810"
; CHECK-NEXT:   .amd_amdgpu_hsa_metadata
; CHECK-NEXT: ---
; CHECK-NEXT: Version:         [ 1, 0 ]
; CHECK-NEXT: Kernels:
; CHECK-NEXT:   - Name:            k
; CHECK-NEXT:     SymbolName:      'k@kd'
; CHECK-NEXT:     Args:
; CHECK-NEXT:       - Name:            unused
; CHECK-NEXT:         Size:            32
; CHECK-NEXT:         Align:           32
; CHECK-NEXT:         ValueKind:       ByValue
; CHECK-NEXT:       - Size:            8
; CHECK-NEXT:         Align:           8
; CHECK-NEXT:         ValueKind:       HiddenGlobalOffsetX
; CHECK-NEXT:       - Size:            8
; CHECK-NEXT:         Align:           8
; CHECK-NEXT:         ValueKind:       HiddenGlobalOffsetY
; CHECK-NEXT:       - Size:            8
; CHECK-NEXT:         Align:           8
; CHECK-NEXT:         ValueKind:       HiddenGlobalOffsetZ
; CHECK-NEXT:       - Size:            8
; CHECK-NEXT:         Align:           8
; CHECK-NEXT:         ValueKind:       HiddenHostcallBuffer
; CHECK-NEXT:         AddrSpaceQual:   Global
; CHECK-NEXT:       - Size:            8
; CHECK-NEXT:         Align:           8
; CHECK-NEXT:         ValueKind:       HiddenDefaultQueue
; CHECK-NEXT:         AddrSpaceQual:   Global
; CHECK-NEXT:       - Size:            8
; CHECK-NEXT:         Align:           8
; CHECK-NEXT:         ValueKind:       HiddenCompletionAction
; CHECK-NEXT:         AddrSpaceQual:   Global
; CHECK-NEXT:       - Size:            8
; CHECK-NEXT:         Align:           8
; CHECK-NEXT:         ValueKind:       HiddenMultiGridSyncArg
; CHECK-NEXT:         AddrSpaceQual:   Global
; CHECK-NEXT:     CodeProps:
; CHECK-NEXT:       KernargSegmentSize: 88
; CHECK-NEXT:       GroupSegmentFixedSize: 0
; CHECK-NEXT:       PrivateSegmentFixedSize: 0
; CHECK-NEXT:       KernargSegmentAlign: 32
; CHECK-NEXT:       WavefrontSize:   64
; CHECK-NEXT:       NumSGPRs:        4
; CHECK-NEXT:       MaxFlatWorkGroupSize: 1024
; CHECK-NEXT:       IsXNACKEnabled:  true
; CHECK-NEXT: ...
; CHECK-NEXT:   .end_amd_amdgpu_hsa_metadata
