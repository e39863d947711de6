; A kernel that calls a function through the offset table, with resources that are known only at the end.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.amdhsa_code_object_version 5

	.section .text.twice,"axG",@progbits,twice,comdat
	.weak twice
	.type twice,@function
twice:	v_add_u32 v0, v0, v0
	s_setpc_b64 s[30:31]
	.size twice, .-twice
	.set twice.num_vgpr, 9

	.text
	.globl k
	.p2align 8
	.type k,@function
k:	s_getpc_b64 s[6:7]
	s_add_u32 s6, s6, alias@gotpcrel32@lo+4
	s_addc_u32 s7, s7, alias@gotpcrel32@hi+12
	s_getpc_b64 s[8:9]
	s_add_u32 s8, s8, .Lgreeting@rel32@lo+5
	s_addc_u32 s9, s9, .Lgreeting@rel32@hi+13
	s_getpc_b64 s[10:11]
	s_add_u32 s10, s10, counter@rel32@lo+4
	s_addc_u32 s11, s11, counter@rel32@hi+12
1:	s_getpc_b64 s[12:13]
.Lafter:
	s_add_u32 s12, s12, (1b-.Lafter)&4294967295
	s_addc_u32 s13, s13, (1b-.Lafter)>>32
	s_cbranch_scc0 1b
	s_mov_b32 s0, elsewhere@abs32@lo
	s_endpgm
.Lend:	.size k, .Lend-k

	.section .rodata,"a",@progbits
	.p2align 6, 0x0
	.amdhsa_kernel k
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_kernarg_size 8
		.amdhsa_next_free_vgpr max(totalnumvgprs(0, k.num_vgpr), 1, 0)
		.amdhsa_next_free_sgpr max(32+extrasgprs(k.uses_vcc, 0, 1), 1)-4
		.amdhsa_reserve_vcc k.uses_vcc
		.amdhsa_group_segment_fixed_size alignto(5, 16)
	.end_amdhsa_kernel
	.set k.num_vgpr, max(1, twice.num_vgpr, highest)
	.set k.uses_vcc, or(0, 1)
	.set highest, 13

	.section .rodata.str1.1,"aMS",@progbits,1
.Lgreeting: .asciz "hi\n"
	.data
	.p2align 3
	.globl table
	.type table,@object
table:	.quad twice, table+8, elsewhere
	.size table, 24
	.local counter
	.comm counter,4,2
	.comm shared,24,3
	.bss
	.zero 100
	.globl alias
	.set alias, twice

	.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .symbol: k.kd  ; Keys come in any order.
    .name: k
    .args:
      - { .name: !str n, .offset: 0, .size: 0x8, .value_kind: global_buffer, .is_const: true }
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 16
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 36
    .vgpr_count: 13
    .max_flat_workgroup_size: 256
...
	.end_amdgpu_metadata
