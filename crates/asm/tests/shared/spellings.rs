//! Texts as people write them, each with a processor and a plain text that means the same.

pub const CASES: &[(&str, &str, &str)] = &[
    // RDNA.
    ("gfx1030", "v_cmp_eq_u32 v0, v1", "v_cmp_eq_u32_e32 vcc_lo, v0, v1"),
    ("gfx1030", "s_load_dword s0, s[2:3], null", "s_load_dword s0, s[2:3], 0x0"),
    ("gfx1100", "global_load_dword v0, v[2:3], off", "global_load_b32 v0, v[2:3], off"),
    ("gfx1100", "v_add_f16 v1, v2, v3", "v_add_f16_e32 v1.l, v2.l, v3.l"),
    ("gfx1100", "v_add_f16 v1.h, v200.l, v3.h", "v_add_f16_e64 v1.h, v200.l, v3.h op_sel:[0,1,1]"),
    ("gfx1100", "v_add_f32 v1, v2, v3 clamp row_share:1", "v_add_f32_e64_dpp v1, v2, v3 clamp row_share:1"),
    ("gfx1100", "s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(SALU_CYCLE_1)", "s_delay_alu 0x4a1"),
    ("gfx1100", "s_sendmsg_rtn_b64 s[0:1], sendmsg(MSG_RTN_GET_REALTIME)", "s_sendmsg_rtn_b64 s[0:1], 0x83"),
    ("gfx1201", "s_waitcnt_depctr depctr_va_vdst(0) depctr_sa_sdst(0)", "s_wait_alu 0xf9e"),
    ("gfx1201", "s_add_u32 s0, ttmp9, 1", "s_add_co_u32 s0, ttmp9, 1"),
    ("gfx1201", "s_getreg_b32 s0, hwreg(HW_REG_WAVE_MODE, 0, 4)", "s_getreg_b32 s0, 0x1801"),
    // Encodings.
    ("gfx900", "V_MOV_B32 v0, v1", "v_mov_b32_e32 v0, v1"),
    ("gfx900", "v_add_f32 v0, v1, s2", "v_add_f32_e64 v0, v1, s2"),
    ("gfx900", "v_add_f32 v0 -v1 abs(v2), clamp mul:1", "v_add_f32_e64 v0, -v1, |v2| clamp"),
    ("gfx900", "v_fma_f32_e64 v0, neg(abs(v1)), - v2, -|2.0|", "v_fma_f32 v0, -|v1|, -v2, -|2.0|"),
    ("gfx900", "v_cmp_eq_u32 s[2:3], v0, v1", "v_cmp_eq_u32_e64 s[2:3], v0, v1"),
    ("gfx900", "v_cmp_eq_u32 v0, v1", "v_cmp_eq_u32_e32 vcc, v0, v1"),
    ("gfx900", "v_cndmask_b32 v0, v1, v2", "v_cndmask_b32_e32 v0, v1, v2, vcc"),
    ("gfx803", "v_add_u32 v0, s[0:1], v1, v2", "v_add_u32_e64 v0, s[0:1], v1, v2"),
    ("gfx900", "v_mov_b32 v0, v1 row_shr:1 bound_ctrl:0", "v_mov_b32_dpp v0, v1 row_shr:1 bound_ctrl:1"),
    ("gfx900", "v_or_b32 v0, v1, sext(v2) src1_sel:BYTE_1", ".long 0x280004f9, 0x09061601"),
    ("gfx900", "v_pk_add_f16 v0, v1, v2 op_sel:[1]", "v_pk_add_f16 v0, v1, v2 op_sel:[1,0]"),
    (
        "gfx908",
        "v_accvgpr_write acc1, v0\nv_accvgpr_read v0, a[1]",
        "v_accvgpr_write_b32 a1, v0\nv_accvgpr_read_b32 v0, a1",
    ),
    ("gfx900", "s_load_dwordx2 [s0,s1], s[2 : 3]", "s_load_dwordx2 s[0:1], s[2:3], 0x0"),
    (
        "gfx900",
        "buffer_load_dword v0, off, s[0:3], 0, offset:4*4 noglc",
        "buffer_load_dword v0, off, s[0:3], 0 offset:16",
    ),
    ("gfx900", "s_mov_b32 s0, scc\ns_endpgm 0", "s_mov_b32 s0, src_scc\ns_endpgm"),
    // Constants.
    ("gfx900", "v_mov_b32 v0, 1.5", "v_mov_b32_e32 v0, 0x3fc00000"),
    ("gfx900", "v_mul_f32 v0, -1e-3, v0", "v_mul_f32_e32 v0, 0xba83126f, v0"),
    ("gfx900", "v_add_f16 v0, 0.1, v0", "v_add_f16_e32 v0, 0x2e66, v0"),
    ("gfx900", "v_mul_f32 v0, -|1.5|, v0", "v_mul_f32_e32 v0, 0xbfc00000, v0"),
    ("gfx900", "v_rcp_f64 v[0:1], 3.0", "v_rcp_f64_e32 v[0:1], 0x40080000"),
    ("gfx900", "v_mov_b32 v0, 0.0\nv_mov_b32 v0, -0.0", "v_mov_b32_e32 v0, 0\nv_mov_b32_e32 v0, 0x80000000"),
    ("gfx900", "s_mov_b32 s0, 0x3f800000\ns_mov_b32 s0, ~0", "s_mov_b32 s0, 1.0\ns_mov_b32 s0, -1"),
    ("gfx900", "s_movk_i32 s0, -2\ns_branch 65535", "s_movk_i32 s0, 0xfffe\ns_branch -1"),
    // Immediates by their parts.
    ("gfx900", "s_waitcnt vmcnt(1) & lgkmcnt(1+1), expcnt_sat(99)", "s_waitcnt 0x271"),
    ("gfx900", "s_getreg_b32 s0, hwreg(HW_REG_HW_ID)", "s_getreg_b32 s0, 0xf804"),
    ("gfx942", "s_getreg_b32 s0, hwreg(HW_REG_XCC_ID, 0, 4)", "s_getreg_b32 s0, 0x1814"),
    ("gfx700", "s_setreg_imm32_b32 hwreg(1, 4, 2), 3", "s_setreg_imm32_b32 0x901, 3"),
    (
        "gfx900",
        "s_sendmsg sendmsg(MSG_INTERRUPT)\ns_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 1)",
        "s_sendmsg 1\ns_sendmsg 0x122",
    ),
    ("gfx900", "s_set_gpr_idx_on s0, gpr_idx(SRC0,DST)", "s_set_gpr_idx_on s0, 9"),
    ("gfx900", "ds_swizzle_b32 v0, v1 offset:swizzle(QUAD_PERM,1,0,3,2)", "ds_swizzle_b32 v0, v1 offset:0x80b1"),
    ("gfx900", "ds_swizzle_b32 v0, v1 offset:swizzle(BITMASK_PERM,\"01pip\")", "ds_swizzle_b32 v0, v1 offset:0x907"),
    ("gfx900", "ds_swizzle_b32 v0, v1 offset:swizzle(BROADCAST,8,3)", "ds_swizzle_b32 v0, v1 offset:0x78"),
    ("gfx900", "ds_swizzle_b32 v0, v1 offset:swizzle(SWAP,16)", "ds_swizzle_b32 v0, v1 offset:0x401f"),
    ("gfx900", "ds_swizzle_b32 v0, v1 offset:swizzle(REVERSE,8)", "ds_swizzle_b32 v0, v1 offset:0x1c1f"),
    ("gfx900", "ds_swizzle_b32 v0, v1 offset:swizzle(ROTATE,1,3)", "ds_swizzle_b32 v0, v1 offset:0xc460"),
    ("gfx900", "ds_swizzle_b32 v0, v1 offset:swizzle(FFT,5)", "ds_swizzle_b32 v0, v1 offset:0xe005"),
    // Expressions.
    (
        "gfx900",
        ".long 1+2*3, 1|2+4, 1<<2+1, 6&3+1, 2-3-4, 010, 0b11, 0XfF, 'a', '\\n', 7u",
        ".long 7, 7, 5, 3, -5, 8, 3, 255, 97, 10, 7",
    ),
    (
        "gfx900",
        ".long 1<2, 2<=1, 1==1&&2, 0||0, !5, -7/2, -7%2, -8>>40, 1!-2",
        ".long -1, 0, 1, 0, 0, -3, -1, 0xffffff, 1",
    ),
    (
        "gfx900",
        "x = 4\nv_mov_b32 v[x+1], x\n.set x, x*2\ns_mov_b64 s[x:x+1], x",
        "v_mov_b32 v5, 4\ns_mov_b64 s[8:9], 8",
    ),
    ("gfx900", "x = 3\nv_add_f32 v0, |x|, v1", "v_add_f32_e32 v0, 3, v1"),
    ("gfx900", ".long y\n.set y, z+1\n.set z, 1\n.long y\n.set y, 7\n.long y", ".long 2, 2, 7"),
    (
        "gfx900",
        "a: s_mov_b32 s0, b-a\nb: s_mov_b32 s0, b-a\n.long .-a, .-a",
        "s_mov_b32 s0, lit(8)\ns_mov_b32 s0, lit(8)\n.long 16, 20",
    ),
    (
        "gfx900",
        "v_mov_b32 v7, s9\n.long .amdgcn.next_free_vgpr, .amdgcn.next_free_sgpr",
        "v_mov_b32 v7, s9\n.long 8, 10",
    ),
    ("gfx90a", ".byte .amdgcn.gfx_generation_number, .amdgcn.gfx_generation_stepping", ".byte 9, 10"),
    // Labels.
    (
        "gfx900",
        "1: s_branch 1f\n1: s_branch 1b\n\"a b\": c: s_branch \"a b\"\ns_branch .",
        "s_branch 0\n.rept 3\ns_branch -1\n.endr",
    ),
    // Comments.
    (
        "gfx900",
        "# a\ns_nop 1 ; b\ns_nop /* c */ 2 // d\n/* e\ns_nop 3 */\n.ascii \";//x\"",
        "s_nop 1\ns_nop 2\n.long 0x782f2f3b",
    ),
    // Conditions.
    ("gfx900", ".if 0\n.if x\n.err\n.endif\n.elseif 1\n.byte 1\n.elseif 1\n.byte 2\n.else\n.byte 3\n.endif", ".byte 1"),
    (
        "gfx900",
        "a:\n.ifdef a\n.byte 1\n.endif\n.ifndef b\n.byte 2\n.endif\n.iflt 0\n.else\n.byte 3\n.endif",
        ".byte 1, 2, 3",
    ),
    (
        "gfx900",
        ".ifc a b, a b\n.byte 1\n.endif\n.ifnes \"a\", \"a\"\n.byte 2\n.endif\n.ifb\n.byte 3\n.endif",
        ".byte 1, 3",
    ),
    // Macros and repeats.
    ("gfx900", "i = 0\n.rept 2\n.rept 2\n.byte i\ni = i + 1\n.endr\n.endr\n.rept 0\n.err\n.endr", ".byte 0, 1, 2, 3"),
    ("gfx900", ".irp n, 1, 2 3\nv_mov_b32 v\\n, 0\n.endr", "v_mov_b32 v1, 0\nv_mov_b32 v2, 0\nv_mov_b32 v3, 0"),
    ("gfx900", ".irpc c, 123\n.byte \\c\\()0\n.endr\n.rept 2\n.byte \\+\n.endr", ".byte 10, 20, 30, 0, 1"),
    (
        "gfx900",
        ".macro m a, b=5, c:req\n.byte \\a, \\b, \\c\n.endm\nm 1,,3\nm 1 + 1 2 (3 * 2)\nm c=9, a=8",
        ".byte 1,5,3, 2,2,6, 8,5,9",
    ),
    (
        "gfx900",
        ".macro m op, rest:vararg\n\\op \\rest\n.endm\nm s_add_u32, s0, s1, s2\nm \".byte 1,\" 2",
        "s_add_u32 s0, s1, s2\n.byte 1, 2",
    ),
    ("gfx900", ".macro down n\n.if \\n == 0\n.exitm\n.endif\n.byte \\n\ndown (\\n-1)\n.endm\ndown 3", ".byte 3, 2, 1"),
    (
        "gfx900",
        ".macro m\n.L\\@: s_branch .L\\@\n.endm\nm\nm\n.purgem m\n.macro m\n.endm\nm",
        "s_branch -1\ns_branch -1",
    ),
    ("gfx900", ".macro outer n\n.macro inner\\n\n.byte \\n\n.endm\n.endm\nouter 4\ninner4\n.end\nnonsense", ".byte 4"),
    // Data and sections.
    ("gfx900", "a: s_nop 0\n.no_dead_strip a\n.file \"a.c\"", "s_nop 0"),
    (
        "gfx900",
        ".data\n.short -1\n.asciz \"\\x41\\101\\t\"\n.float 1.5\n.double -2",
        ".data\n.byte 255,255,65,65,9,0,0,0,192,63\n.quad 0xc000000000000000",
    ),
    (
        "gfx900",
        ".data\n.uleb128 300\n.sleb128 -65, 63\n.fill 2, 3, 0x10203\n.skip 1, 7",
        ".data\n.byte 0xac,2,0xbf,0x7f,63,3,2,1,3,2,1,7",
    ),
    (
        "gfx900",
        "s_endpgm\n.p2align 4\n.byte 1\n.balign 4, 9\n.p2align 6,,4\n.org 22",
        "s_endpgm\n.fill 3,4,0xbf800000\n.byte 1,9,9,9,0,0",
    ),
    (
        "gfx900",
        ".data\n.pushsection .rodata\n.byte 1\n.popsection\n.byte 2\n.text\n.previous\n.byte 3",
        ".rodata\n.byte 1\n.data\n.byte 2, 3",
    ),
];
