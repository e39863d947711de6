//! What gfx950 adds, and loads into LDS. The golden files run each conversion and transposing read for its values.

use wavelift_isa::Opcode::*;

use super::*;
use crate::Cause::*;

fn gfx950() -> TestKernel {
    TestKernel::new("gfx950")
}

fn assembled(kernel: &TestKernel, lines: &[&str]) -> Vec<Inst> {
    let parse = |line| Inst::parse(line, kernel.target.processor).unwrap_or_else(|error| panic!("{line}: {error}"));
    lines.iter().copied().map(parse).collect()
}

/// What an instruction leaves in `v2`, given `v2` to `v5`.
#[track_caller]
fn result(line: &str, inputs: [u32; 4]) -> u32 {
    let mut kernel = gfx950();
    let set = |(number, value)| Inst { form: Form::Native, ..op(v_mov_b32, [v(number), c(value)]) };
    let mut code: Vec<Inst> = (2..).zip(inputs).map(set).collect();
    code.extend(assembled(&kernel, &[line]));
    kernel.values(v(2), &code)[0]
}

#[test]
fn small_operations() {
    const OLD: u32 = 0x1111_2222;
    let bits = f32::to_bits;
    let cases = [
        ("v_bitop3_b32 v2, v3, v4, v5 bitop3:0x47", [0xf0, 0xcc, 0xaa], 0xffff_ff47),
        ("v_bitop3_b16 v2, v3, v4, v5 bitop3:0xea op_sel:[1,0,0,1]", [0xf0_0000, 0xcc, 0xaa], 0x00ea_2222),
        ("v_prng_b32_e32 v2, v3", [0x8000_0001, 0, 0], 199),
        ("v_ashr_pk_i8_i32 v2, v3, v4, v5", [-20i32 as u32, 512, 34], 0x1111_7ffb),
        ("v_ashr_pk_u8_i32 v2, v3, v4, v5", [-20i32 as u32, 512, 2], 0x1111_8000),
        ("v_cvt_f32_bf16_e64 v2, -v3", [0x1234_3fc0, 0, 0], bits(-1.5)),
        ("v_cvt_f32_bf16_e32 v2, 2.0", [0; 3], bits(2.0)),
        ("v_cvt_pk_bf16_f32 v2, v3, v4", [0x3f80_8000, 0x3f80_8001, 0], 0x3f81_3f80),
        ("v_cvt_pk_f16_f32 v2, v3, -v4", [bits(65520.0), bits(1.5), 0], 0xbe00_7c00),
        ("v_dot2_f32_bf16 v2, v3, v4, v5", [0x4000_3fc0, 0xbf00_4080, bits(1.0)], bits(6.0)),
        ("v_minimum3_f32 v2, v3, v4, v5", [0, bits(-0.0), bits(1.0)], bits(-0.0)),
        ("v_maximum3_f32 v2, v3, v4, v5", [0, 0x7f80_0001, bits(1.0)], 0x7fc0_0001),
        ("v_pk_minimum3_f16 v2, v3, v4, v5", [0x3c00_4000, 0x7e00_3c00, 0x4000_4400], 0x7e00_3c00),
        ("v_pk_maximum3_f16 v2, v3, v4, v5", [0x3c00_4000, 0xbc00_3c00, 0x4000_4400], 0x4000_4400),
        ("v_cvt_f32_fp8_e32 v2, v3", [0x7e, 0, 0], bits(448.0)),
        ("v_cvt_pk_fp8_f32 v2, v3, -v4 op_sel:[0,0,1]", [bits(1000.0), 0, 0], 0x807f_2222),
        ("v_cvt_scalef32_pk_fp4_f32 v2, |v3|, v4, 4.0 op_sel:[0,0,1,0]", [bits(-100.0), bits(-6.0), 0], 0x1111_b722),
        ("v_cvt_scalef32_f16_fp8 v2, v3, 0.5 op_sel:[1,1,0]", [0x4000_0000, 0, 0], 0x1111_3c00),
        ("v_cvt_scalef32_sr_fp8_f16 v2, v3, v4, 1.0 op_sel:[1,0,0,0]", [0x3c40_0000, 1 << 31, 0], 0x1111_2239),
    ];
    for (line, [a, b, c], expected) in cases {
        assert_eq!(result(line, [OLD, a, b, c]), expected, "{line}");
    }
    assert_eq!(result("v_dot2c_f32_bf16_e32 v2, v3, v4", [bits(1.0), 0x4000_3fc0, 0xbf00_4080, 0]), bits(6.0));
}

#[test]
fn a_swap_of_rows_changes_half_of_each_operand() {
    let mut kernel = gfx950();
    let code = assembled(&kernel, &["s_nop 1", "v_permlane16_swap_b32_e32 v0, v1"]);
    assert_eq!(kernel.values(v(0), &code)[47..49], [47, 4 * 32]);
    assert_eq!(kernel.values(v(1), &code)[15..17], [31, 4 * 16]);
}

#[test]
fn a_swap_of_rows_with_inactive_lanes() {
    for (flags, from_inactive) in [("", 4 * 8), ("bound_ctrl:1", 0), ("fi:1", 40)] {
        let mut kernel = gfx950();
        let swap = format!("v_permlane32_swap_b32_e64 v0, v1 {flags}");
        let code = assembled(&kernel, &["s_mov_b32 exec_hi, 0xff", &swap]);
        assert_eq!(kernel.values(v(1), &code)[7..9], [39, from_inactive], "{flags}");
    }
}

#[test]
fn a_transposing_read_needs_all_lanes_and_aligned_addresses() {
    let mut kernel = gfx950();
    let fill = ["v_lshlrev_b32_e32 v2, 3, v0", "ds_write_b64 v2, v[0:1]"];
    let code = assembled(&kernel, &[fill[0], fill[1], "ds_read_b64_tr_b16 v[4:5], v2"]);
    // Lane 22 has column 6, which is the third half that lanes 17, 21, 25 and 29 have read.
    assert_eq!(kernel.values(v(4), &code)[22], (4 * 21) << 16 | (4 * 17));
    let inactive = assembled(&kernel, &[fill[0], "s_mov_b32 exec_hi, 1", "ds_read_b64_tr_b8 v[4:5], v2"]);
    assert_eq!(kernel.fault(&inactive).cause, TransposeWithInactiveLanes);
    let misaligned = assembled(&kernel, &["ds_read_b64_tr_b4 v[4:5], v1"]);
    assert_eq!(kernel.fault(&misaligned).cause, Misaligned { address: 4, alignment: 8 });
}

#[test]
fn a_load_into_lds_must_be_waited_for() {
    let loads = [
        ("gfx90a", "global_load_dword v1, s[10:11] offset:8 lds"),
        ("gfx950", "global_load_lds_dword v1, s[10:11] offset:8"),
    ];
    for (processor, load) in loads {
        let mut kernel = TestKernel::new(processor);
        let lines = ["s_mov_b32 m0, 16", "s_nop 0", load, "s_waitcnt vmcnt(0)", "ds_read_b32 v2, v1 offset:24"];
        let code = assembled(&kernel, &lines);
        assert_eq!(kernel.values(v(2), &code)[..2], [0x0b0a_0908, 0x0f0e_0d0c]);
        assert_matches!(kernel.fault_without(3, &code), PendingLoadIntoLds { offset: 24, .. });
    }
}

#[test]
fn another_wave_sees_a_load_into_lds_only_if_it_was_waited_for_before_the_barrier() {
    let mut kernel = gfx950();
    kernel.launch.block = vec![128];
    kernel.arguments[0] = Argument::Buffer(vec![0; 512]);
    let lines = [
        "v_readfirstlane_b32 s12, v1",
        "v_xor_b32_e32 v2, 0x100, v1",
        "s_mov_b32 m0, s12",
        "s_nop 4",
        "global_load_lds_dword v1, s[10:11]",
        "s_waitcnt vmcnt(0)",
        "s_barrier",
        "s_waitcnt vmcnt(0)",
        "ds_read_b32 v3, v2",
    ];
    let code = assembled(&kernel, &lines);
    assert_matches!(kernel.fault_without(5, &code), PendingLdsStore { offset: 256, wave: 1 });
}
