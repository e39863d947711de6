//! Lane masks and moves between lanes, in waves of both sizes. `v0` holds the lane's number.

use super::*;

#[test]
fn a_wave_of_32_has_masks_of_one_register() {
    let mut kernel = TestKernel::rdna("gfx1030", Wave32);
    let text = "s_mov_b32 s13, 9; v_cmp_lt_u32 s12, 29, v0";
    assert_eq!([s(12), s(13)].map(|register| kernel.after(register, text)[0]), [0xc000_0000, 9]);
    let text = "s_mov_b32 vcc_lo, 5; s_mov_b32 exec_hi, -1; v_cmpx_gt_u32 3, v0";
    assert_eq!([EXEC, VCC].map(|register| kernel.after(register, text)[0]), [7, 5]);
    assert_eq!(kernel.after(s(12), "v_readlane_b32 s12, v0, 35"), [3]);

    let text = "s_mov_b32 vcc_hi, 1; s_mov_b32 vcc_lo, 0; s_cbranch_vccz 1; s_trap 2";
    assert_eq!(kernel.cause(text), None);
    assert_eq!(TestKernel::rdna("gfx1030", Wave64).cause(text), Some(Cause::Trapped));
}

#[test]
fn dpp_reads_within_rows_and_groups_of_eight() {
    for size in WaveSize::ALL {
        let mut kernel = TestKernel::rdna("gfx1100", size);
        let mut result = |text| kernel.after(v(2), text);
        assert_eq!(result("v_mov_b32_dpp v2, v0 row_share:5"), by_lane(size, |lane| lane / 16 * 16 + 5));
        assert_eq!(result("v_mov_b32_dpp v2, v0 row_xmask:9"), by_lane(size, |lane| lane ^ 9));
        assert_eq!(result("v_mov_b32_dpp v2, v0 dpp8:[7,6,5,4,3,2,1,0]"), by_lane(size, |lane| lane ^ 7));
        let sums = by_lane(size, |lane| (lane ^ 15) + 5 * lane);
        assert_eq!(result("v_add3_u32_e64_dpp v2, v0, v0, v1 row_mirror"), sums);
    }
    let mut kernel = TestKernel::rdna("gfx1201", Wave32);
    let text = "v_cvt_f32_u32 v3, v0; v_mov_b32 v2, 0; v_cvt_pk_fp8_f32_e64_dpp v2, v3, v3 row_share:3";
    assert_eq!(kernel.after(v(2), text)[..2], [0x0044, 0x3844]);
}

#[test]
fn an_inactive_lane_is_read_only_on_request() {
    // Lane 0 alone is active, and reads lane 1.
    let cases = [
        ("v_mov_b32_dpp v2, v0 row_shl:1", 9),
        ("v_mov_b32_dpp v2, v0 row_shl:1 bound_ctrl:1", 0),
        ("v_mov_b32_dpp v2, v0 row_shl:1 fi:1", 1),
        ("v_mov_b32_dpp v2, v0 row_shr:1 fi:1", 9),
        ("v_mov_b32_dpp v2, v0 dpp8:[1,0,0,0,0,0,0,0]", 0),
        ("v_mov_b32_dpp v2, v0 dpp8:[1,0,0,0,0,0,0,0] fi:1", 1),
        ("v_permlane16_b32 v2, v0, 1, 0", 9),
        ("v_permlane16_b32 v2, v0, 1, 0 op_sel:[0,1]", 0),
        ("v_permlane16_b32 v2, v0, 1, 0 op_sel:[1,0]", 1),
        ("ds_bpermute_b32 v2, v1, v0 offset:4", 0),
        ("ds_bpermute_fi_b32 v2, v1, v0 offset:4", 1),
    ];
    for (text, expected) in cases {
        let program = format!("v_mov_b32 v2, 9; s_mov_b32 exec_lo, 1; {text}");
        assert_eq!(TestKernel::rdna("gfx1201", Wave32).after(v(2), &program)[0], expected, "{text}");
    }
}

#[test]
fn permutations_of_rows() {
    for size in WaveSize::ALL {
        let mut kernel = TestKernel::rdna("gfx1201", size);
        let set_up = "s_mov_b32 s12, 0x87654321; s_mov_b32 s13, 0x0fedcba9; v_add_nc_u32 v3, 1, v0; v_mov_b32 v2, 99";
        let mut result = |text| kernel.after(v(2), &format!("{set_up}; {text}"));
        let next = |lane: u32| lane / 16 * 16 + (lane + 1) % 16;
        assert_eq!(result("v_permlane16_b32 v2, v0, s12, s13"), by_lane(size, next));
        assert_eq!(result("v_permlane16_var_b32 v2, v0, v3"), by_lane(size, next));
        assert_eq!(result("v_permlanex16_b32 v2, v0, s12, s13"), by_lane(size, |lane| next(lane) ^ 16));
        assert_eq!(result("v_permlanex16_var_b32 v2, v0, v3"), by_lane(size, |lane| next(lane) ^ 16));
        let swapped = by_lane(size, |lane| if size == Wave64 { lane ^ 32 } else { 99 });
        assert_eq!(result("v_permlane64_b32 v2, v0"), swapped);
    }
}

#[test]
fn only_gfx12_permutes_across_the_halves_of_a_wave() {
    let cases = [("gfx1030", Wave64, 32), ("gfx1100", Wave64, 32), ("gfx1201", Wave64, 64), ("gfx1201", Wave32, 32)];
    for (processor, size, span) in cases {
        let found = TestKernel::rdna(processor, size).after(v(2), "ds_bpermute_b32 v2, v1, v0 offset:4");
        assert_eq!(found, by_lane(size, |lane| lane / span * span + (lane + 1) % span), "{processor}");
    }
}
