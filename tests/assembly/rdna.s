; RDNA's assembly becomes a code object and comes back, in the wave size of its kernel.
; RUN: wavelift compile %s --emit hsaco -o %t
; RUN: wavelift inspect %t --disassembly | FileCheck %s
; CHECK: .amdhsa_wavefront_size32 1
; CHECK: v_dual_mov_b32 v1, ttmp9 :: v_dual_lshlrev_b32 v2, 2, v0
; CHECK: v_cmp_gt_u32_e32 vcc_lo, 16, v0
; CHECK: global_store_b32 v2, v1, s[0:1] th:TH_STORE_NT scope:SCOPE_DEV

; RUN: not wavelift compile %s --mattr +wavefrontsize64 2>&1 | FileCheck %s --check-prefix=WAVE64
; WAVE64: the instruction cannot run in a wave of this size

; RUN: wavelift run %s --grid 64 --block 32 --arg 'u32[17]=7' --print 0 | FileCheck %s --check-prefix=RESULT
; RESULT: arg0[8] = 1 1 1 1 1 1 1 1
; RESULT: arg0[16] = 7

    .amdgcn_target "amdgcn-amd-amdhsa--gfx1201"
    .text
    .p2align 8
    .globl group_ids
    .type group_ids,@function
group_ids:
    s_load_b64 s[0:1], s[0:1], 0x0
    v_dual_mov_b32 v1, ttmp9 :: v_dual_lshlrev_b32 v2, 2, v0
    v_cmp_gt_u32 vcc_lo, 16, v0
    s_and_saveexec_b32 s2, vcc_lo
    s_wait_kmcnt 0
    global_store_b32 v2, v1, s[0:1] th:TH_STORE_NT scope:SCOPE_DEV
    s_endpgm

    .rodata
    .p2align 6
    .amdhsa_kernel group_ids
      .amdhsa_kernarg_size 8
      .amdhsa_user_sgpr_kernarg_segment_ptr 1
      .amdhsa_next_free_vgpr 3
      .amdhsa_next_free_sgpr 3
    .end_amdhsa_kernel
