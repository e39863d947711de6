; A kernel as a person writes one. Each work-item stores the sum of the first four multiples of its id, through a call.
; RUN: wavelift run %s --grid 4 --block 4 --arg u32[4] --print 0 | FileCheck %s
; RUN: wavelift compile %s -o %t.o && wavelift compile %s -o %t.hsaco
; RUN: wavelift compile < %s | wavelift run - --grid 4 --block 4 --arg u32[4] --print 0 | FileCheck %s
; RUN: wavelift inspect %t.hsaco --disassembly > %t.s
; RUN: wavelift run %t.s --grid 4 --block 4 --arg u32[4] --print 0 | FileCheck %s
; CHECK: arg0[0] = 0 10 20 30{{$}}

; The strict emulator finds what an edit breaks.
; RUN: grep -v s_waitcnt %t.s | not wavelift run - --grid 4 --block 4 --arg u32[4] 2>&1 \
; RUN:   | FileCheck %s --check-prefix=WAIT
; WAIT: read of s4 without waiting for the load

; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s --check-prefix=TARGET
; TARGET: error: the text says "amdgcn-amd-amdhsa--gfx900", but is assembled for amdgcn-amd-amdhsa--gfx803
; TARGET-NEXT: by_hand.s:[[@LINE+1]]:1
.amdgcn_target "amdgcn-amd-amdhsa--gfx900"

.set v_id, 0
.set v_sum, 1
.set s_out, 2

.macro call function, pair=4
    s_getpc_b64 s[\pair:\pair+1]
    s_add_u32 s[\pair], s[\pair], \function@gotpcrel32@lo+4
    s_addc_u32 s[\pair+1], s[\pair+1], \function@gotpcrel32@hi+12
    s_load_dwordx2 s[\pair:\pair+1], s[\pair:\pair+1]
    s_waitcnt lgkmcnt(0)
    s_swappc_b64 s[30:31], s[\pair:\pair+1]
.endm

.globl sums
.p2align 8
.type sums,@function
sums:
    s_load_dwordx2 s[s_out:s_out+1], s[0:1], 0
    call add_multiples
    v_lshlrev_b32 v[v_id], 2, v[v_id]
    global_store_dword v[v_id], v[v_sum], s[s_out:s_out+1]
    s_endpgm

.section .text.helpers
.globl add_multiples
add_multiples:
    v_mov_b32 v[v_sum], 0
.irp factor, 1, 2, 3, 4
    v_mad_u32_u24 v[v_sum], v[v_id], \factor, v[v_sum]
.endr
    s_setpc_b64 s[30:31]

.rodata
.p2align 6
.amdhsa_kernel sums
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
    .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: sums
    .symbol: sums.kd
    .args: [{ .offset: 0, .size: 8, .value_kind: global_buffer }]
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 38
    .vgpr_count: 2
    .max_flat_workgroup_size: 64
.end_amdgpu_metadata
