//! What RDNA's own ALU instructions compute, against values worked out from their definitions.

use wavelift_isa::Omod;
use wavelift_isa::Opcode::*;

use super::*;
use crate::tests::operations::{NEG_1, OLD, f, halves, on_registers};

const NAN: u64 = 0x7fc0_0001;
const SIGNALLING: u64 = 0x7f80_0002;

fn h(value: f32) -> u64 {
    halves(value, 0.0)
}

/// A register whose low half got a result.
fn low(bits: u64) -> u64 {
    OLD & 0xffff_0000 | bits
}

fn check(processor: &str, cases: &[(Opcode, &[u64], u64)]) {
    TestKernel::new(processor).check(Modifiers::default(), cases);
}

#[test]
fn scalar_integers() {
    check(
        "gfx1201",
        &[
            (s_pack_hl_b32_b16, &[0x1111_2222, 0x3333_4444], 0x4444_1111),
            (s_add_nc_u64, &[NEG_1, 2], 0x1_0000_0001),
            (s_sub_nc_u64, &[1, 2], u64::MAX),
            (s_mul_u64, &[0x1_0000_0002, 0x3_0000_0004], 0xa_0000_0008),
        ],
    );
}

#[test]
fn saving_exec_in_a_wave_of_32_leaves_its_high_half() {
    let cases = [
        ("and", 0b1000),
        ("or", 0b1110),
        ("xor", 0b0110),
        ("nand", !0b1000),
        ("nor", !0b1110),
        ("xnor", !0b0110),
        ("andn2", 0b0010),
        ("orn2", !0b0100),
        ("andn1", 0b0100),
        ("orn1", !0b0010),
    ];
    for (operation, exec) in cases {
        let mut kernel = TestKernel::rdna("gfx1030", Wave32);
        let text = format!("s_mov_b32 exec_lo, 12; s_mov_b32 exec_hi, 7; s_{operation}_saveexec_b32 s12, 10");
        let found = [EXEC, Reg::EXEC_HI.into(), s(12)].map(|register| kernel.after(register, &text)[0]);
        assert_eq!(found, [exec, 7, 12], "{operation}");
    }
}

#[test]
fn null_reads_zero_and_drops_results() {
    let mut kernel = TestKernel::rdna("gfx1100", Wave64);
    let text = "s_mov_b64 null, 5; v_add_co_u32 v2, null, -1, 1; v_readlane_b32 null, v0, 3; s_not_b64 s[12:13], null";
    assert_eq!([s(12), s(13), EXEC].map(|register| kernel.after(register, text)[0]), [u32::MAX; 3]);
    assert_eq!(kernel.after(Reg::SCC.into(), "s_cmp_eq_u32 0, 0; s_lshl_b32 null, 2, 31"), [0]);
}

#[test]
fn scalar_floats() {
    check(
        "gfx1201",
        &[
            (s_add_f32, &[f(1.5), f(2.0)], f(3.5)),
            (s_sub_f32, &[f(1.5), f(2.0)], f(-0.5)),
            (s_mul_f32, &[f(1.5), f(2.0)], f(3.0)),
            (s_min_f32, &[SIGNALLING, f(2.0)], f(2.0)),
            (s_max_f32, &[f(1.5), f(2.0)], f(2.0)),
            (s_minimum_f32, &[f(-0.0), f(0.0)], f(-0.0)),
            (s_maximum_f32, &[f(1.0), NAN], NAN),
            (s_fmamk_f32, &[f(2.0), f(3.0), f(5.0)], f(11.0)),
            (s_fmaak_f32, &[f(2.0), f(3.0), f(5.0)], f(11.0)),
            (s_ceil_f32, &[f(-2.5)], f(-2.0)),
            (s_floor_f32, &[f(-2.5)], f(-3.0)),
            (s_trunc_f32, &[f(2.75)], f(2.0)),
            (s_rndne_f32, &[f(3.5)], f(4.0)),
            (s_add_f16, &[halves(1.5, 9.0), h(2.0)], h(3.5)),
            (s_sub_f16, &[h(1.5), h(2.0)], h(-0.5)),
            (s_mul_f16, &[h(1.5), h(2.0)], h(3.0)),
            (s_min_f16, &[h(1.5), h(2.0)], h(1.5)),
            (s_max_f16, &[0x7e00, h(2.0)], h(2.0)),
            (s_minimum_f16, &[h(1.5), 0x7e00], 0x7e00),
            (s_maximum_f16, &[h(1.5), h(2.0)], h(2.0)),
            (s_ceil_f16, &[h(-2.5)], h(-2.0)),
            (s_floor_f16, &[h(-2.5)], h(-3.0)),
            (s_trunc_f16, &[h(2.75)], h(2.0)),
            (s_rndne_f16, &[h(3.5)], h(4.0)),
            (s_cvt_f32_i32, &[NEG_1], f(-1.0)),
            (s_cvt_f32_u32, &[NEG_1], f(4294967296.0)),
            (s_cvt_i32_f32, &[f(-1.5)], NEG_1),
            (s_cvt_u32_f32, &[f(-1.5)], 0),
            (s_cvt_f16_f32, &[f(1.5)], h(1.5)),
            (s_cvt_f32_f16, &[halves(1.5, 9.0)], f(1.5)),
            (s_cvt_hi_f32_f16, &[halves(1.5, 9.0)], f(9.0)),
            (s_cvt_pk_rtz_f16_f32, &[f(2051.9), f(1.0)], halves(2050.0, 1.0)),
            (v_s_exp_f32, &[f(3.0)], f(8.0)),
            (v_s_log_f32, &[f(8.0)], f(3.0)),
            (v_s_rcp_f32, &[f(4.0)], f(0.25)),
            (v_s_rsq_f32, &[f(4.0)], f(0.5)),
            (v_s_sqrt_f32, &[f(9.0)], f(3.0)),
            (v_s_sqrt_f32, &[4], 0),
            (v_s_exp_f16, &[h(3.0)], h(8.0)),
            (v_s_log_f16, &[h(8.0)], h(3.0)),
            (v_s_rcp_f16, &[h(4.0)], h(0.25)),
            (v_s_rsq_f16, &[h(4.0)], h(0.5)),
            (v_s_sqrt_f16, &[h(9.0)], h(3.0)),
        ],
    );
    check("gfx1150", &[(s_min_f32, &[SIGNALLING, f(2.0)], 0x7fc0_0002)]);
    let compare = |opcode, sources: [u64; 2]| TestKernel::new("gfx1150").evaluate(on_registers(opcode), &sources).1;
    assert!(compare(s_cmp_lt_f32, [f(-2.0), f(-1.0)]) && !compare(s_cmp_lt_f32, [NAN, f(1.0)]));
    assert!(compare(s_cmp_nge_f16, [0x7e00, h(1.0)]) && !compare(s_cmp_nge_f16, [h(2.0), h(1.0)]));

    let mut kernel = TestKernel::rdna("gfx1201", Wave32);
    let mut result = |text| u64::from(kernel.after(s(12), text)[0]);
    assert_eq!(result("s_mov_b32 exec_lo, 0; s_mov_b32 s12, 1.0; s_fmac_f32 s12, 2.0, 4.0"), f(9.0));
    assert_eq!(result("s_mov_b32 s12, 0x12343c00; s_fmac_f16 s12, 2.0, 4.0"), h(9.0));
    assert_eq!(result("s_round_mode 1; s_add_f32 s12, 1.0, 1"), f(1.0) + 1);
    assert_eq!(result("s_denorm_mode 12; s_add_f32 s12, 1, 1"), 0);
    assert_eq!(result("s_denorm_mode 3; s_add_f32 s12, 1, 1"), 2);
}

#[test]
fn vector_integers() {
    check(
        "gfx1201",
        &[
            (v_mov_b16, &[0x1_0002], low(2)),
            (v_not_b16, &[2], low(0xfffd)),
            (v_and_b16, &[12, 10], low(8)),
            (v_or_b16, &[12, 10], low(14)),
            (v_xor_b16, &[12, 10], low(6)),
            (v_cndmask_b16, &[1, 2, 1], low(2)),
            (v_cvt_i32_i16, &[0x1_ffff], NEG_1),
            (v_cvt_u32_u16, &[0x1_ffff], 0xffff),
            (v_xor3_b32, &[12, 10, 7], 1),
            (v_minmax_u32, &[NEG_1, 5, 3], 5),
            (v_minmax_i32, &[NEG_1, 5, 3], 3),
            (v_maxmin_u32, &[NEG_1, 5, 7], 7),
            (v_maxmin_i32, &[NEG_1, 5, 7], 5),
            (v_cvt_pk_i16_f32, &[f(-1.9), f(1e6)], 0x7fff_ffff),
            (v_cvt_pk_u16_f32, &[f(-1.9), f(1e6)], 0xffff_0000),
        ],
    );
    for (neg, bytes, nibbles) in [(0, 255 * 254, 15 * 14), (1, -254, -14), (2, -510, -30), (3, 2, 2)] {
        let sum = |product: i32| u64::from((product + 1) as u32);
        let cases: &[(_, &[u64], _)] =
            &[(v_dot4_i32_iu8, &[0xff00, 0xfe00, 1], sum(bytes)), (v_dot8_i32_iu4, &[0xf000, 0xe000, 1], sum(nibbles))];
        TestKernel::new("gfx1100").check(Modifiers { neg, ..Modifiers::default() }, cases);
    }
}

#[test]
fn vector_floats() {
    let infinity = f(f32::INFINITY);
    let doubles = [1f64.to_bits(), f64::NAN.to_bits()];
    check(
        "gfx1201",
        &[
            (v_min_f32, &[SIGNALLING, f(2.0)], f(2.0)),
            (v_max_f32, &[SIGNALLING, NAN], 0x7fc0_0002),
            (v_minmax_f32, &[f(1.0), f(5.0), f(3.0)], f(3.0)),
            (v_maxmin_f32, &[f(1.0), f(5.0), f(7.0)], f(5.0)),
            (v_minmax_f16, &[h(1.0), h(5.0), h(3.0)], low(h(3.0))),
            (v_maxmin_f16, &[h(1.0), h(5.0), h(7.0)], low(h(5.0))),
            (v_minimum_f32, &[NAN, SIGNALLING], 0x7fc0_0002),
            (v_maximum_f32, &[f(-0.0), f(0.0)], 0),
            (v_minimum_f16, &[h(1.0), h(2.0)], low(h(1.0))),
            (v_maximum_f16, &[h(1.0), h(2.0)], low(h(2.0))),
            (v_minimum_f64, &doubles, doubles[1]),
            (v_maximum_f64, &[doubles[0], 0], doubles[0]),
            (v_minimum3_f16, &[h(2.0), h(3.0), h(1.0)], low(h(1.0))),
            (v_maximum3_f16, &[h(2.0), h(3.0), h(1.0)], low(h(3.0))),
            (v_minimummaximum_f32, &[f(1.0), f(5.0), f(3.0)], f(3.0)),
            (v_maximumminimum_f32, &[f(1.0), NAN, f(3.0)], NAN),
            (v_minimummaximum_f16, &[h(1.0), h(5.0), h(3.0)], low(h(3.0))),
            (v_maximumminimum_f16, &[h(1.0), h(5.0), h(7.0)], low(h(5.0))),
            (v_pk_minimum_f16, &[halves(1.0, 4.0), halves(2.0, 3.0)], halves(1.0, 3.0)),
            (v_pk_maximum_f16, &[halves(1.0, 4.0), halves(2.0, 3.0)], halves(2.0, 4.0)),
            (v_fma_legacy_f32, &[0, infinity, f(3.0)], f(3.0)),
            (v_fma_legacy_f32, &[f(2.0), f(3.0), f(1.0)], f(7.0)),
            (v_fma_legacy_f32, &[1, f(1.0), 0], 0),
            (v_fmamk_f16, &[h(2.0), h(3.0), h(5.0)], low(h(11.0))),
            (v_fmaak_f16, &[h(2.0), h(3.0), h(5.0)], low(h(11.0))),
            (v_dot2_f16_f16, &[halves(1.0, 2.0), halves(3.0, 4.0), h(5.0)], low(h(16.0))),
            (v_dot2_bf16_bf16, &[0x4000_3f80, 0x4080_4040, 0x40a0], low(0x4180)),
            (v_dot2_bf16_bf16, &[0x0040, 0x7f00, 0], low(0)),
            // 0x44 is 3 as fp8 and 4 as bf8; 0x3c is 1.5 and 1.
            (v_dot4_f32_fp8_fp8, &[0x4400_0044, 0x3c00_003c, f(1.0)], f(10.0)),
            (v_dot4_f32_fp8_bf8, &[0x4400_0044, 0x3c00_003c, f(1.0)], f(7.0)),
            (v_dot4_f32_bf8_fp8, &[0x4400_0044, 0x3c00_003c, f(1.0)], f(13.0)),
            (v_dot4_f32_bf8_bf8, &[0x4400_0044, 0x3c00_003c, f(1.0)], f(9.0)),
        ],
    );
    check("gfx1030", &[(v_fmac_legacy_f32, &[0, infinity], OLD), (v_min_f32, &[SIGNALLING, f(2.0)], 0x7fc0_0002)]);
}

#[test]
fn gfx12_always_applies_omod_and_clamps_nans() {
    let doubled = Modifiers { omod: Omod::Mul2, ..Modifiers::default() };
    TestKernel::new("gfx1100").check(doubled, &[(v_add_f32, &[f(1.0), f(2.0)], f(3.0))]);
    TestKernel::new("gfx1201").check(doubled, &[(v_add_f32, &[f(1.0), f(2.0)], f(6.0)), (v_add_f32, &[1, 1], 0)]);
    let mut kernel = TestKernel::new("gfx1201");
    kernel.entry.descriptor.set(Field::DX10_CLAMP, 0);
    kernel.check(Modifiers { clamp: true, ..Modifiers::default() }, &[(v_add_f32, &[NAN, 0], 0)]);
}

#[test]
fn halves_and_bytes_of_registers() {
    check("gfx1030", &[(v_add_u16, &[1, 2], low(3)), (v_cvt_f16_f32, &[f(1.0)], low(h(1.0)))]);
    let set_up = "v_mov_b32 v2, 0x40003c00; v_mov_b32 v3, 0x44004200; v_mov_b32 v4, 0x443c0008";
    let cases = [
        ("gfx1100", "v_add_f16 v2.h, v2.l, v3.h", halves(1.0, 5.0)),
        ("gfx1100", "v_fmac_f16 v2.h, v3.l, v3.h", halves(1.0, 14.0)),
        ("gfx1100", "v_fmac_f16 v2.l, v3.l, v3.h", halves(13.0, 2.0)),
        ("gfx1100", "v_swap_b16 v2.l, v3.h", halves(4.0, 2.0)),
        ("gfx1100", "v_swap_b16 v2.l, v2.h", halves(2.0, 1.0)),
        ("gfx1100", "v_alignbit_b32 v2, 0, v3, v4.h", 4),
        ("gfx1100", "v_dot2_f16_f16 v2.h, -v2, v3, v3.h", halves(1.0, -7.0)),
        ("gfx1100", "v_dot2_f16_f16 v2.l, 2.0, v3, 0", halves(14.0, 2.0)),
        ("gfx1100", "v_dot2_f32_f16 v2, 2.0, v3, 0", f(6.0)),
        ("gfx1201", "v_dot2_f32_f16 v2, 2.0, v3, 0", f(14.0)),
        ("gfx1201", "v_cvt_f32_fp8_e64 v2, v4 byte_sel:2", f(1.5)),
        ("gfx1201", "v_cvt_f32_bf8_e64 v2, v4 byte_sel:3", f(4.0)),
        ("gfx1201", "v_cvt_pk_f32_fp8_e64 v[1:2], v4 op_sel:[1,0]", f(3.0)),
        ("gfx1201", "v_dot4_f32_fp8_fp8 v2, v5, 0, -2.0 neg_hi:[0,0,1]", f(2.0)),
    ];
    for (processor, text, expected) in cases {
        let found = TestKernel::rdna(processor, Wave32).after(v(2), &format!("{set_up}; v_mov_b32 v5, 0; {text}"))[0];
        assert_eq!(u64::from(found), expected, "{text}");
    }
}

#[test]
fn both_halves_of_a_pair_read_before_either_writes() {
    let mut kernel = TestKernel::rdna("gfx1100", Wave32);
    let text = "v_mov_b32 v2, 2; v_mov_b32 v3, 3; v_dual_mov_b32 v2, v3 :: v_dual_add_nc_u32 v3, 10, v2";
    assert_eq!([v(2), v(3)].map(|register| kernel.after(register, text)[0]), [3, 12]);
    let text = "s_mov_b32 vcc_lo, 2; v_mov_b32 v3, 1.0; v_mov_b32 v4, 4.0
        ; v_dual_cndmask_b32 v2, 0, v1 :: v_dual_fmac_f32 v3, 2.0, v4";
    assert_eq!(kernel.after(v(2), text)[..3], [0, 4, 0]);
    assert_eq!(kernel.after(v(3), text)[0], 9f32.to_bits());
}
