//! The hazards of RDNA's ALUs. Each program is right with the first text in place of its `@`, and faults with the second.

use super::*;

const VGPR_WAIT: &str = "s_waitcnt_depctr depctr_va_vdst(0)";
const OTHER: &str = "v_mov_b32 v9, 0;";

#[track_caller]
fn assert_guards(processor: &str, wave_size: WaveSize, text: &str, right: &str, wrong: &str) {
    let cause = TestKernel::rdna(processor, wave_size).cause_with(text, right, wrong);
    assert!(matches!(cause, Cause::UnguardedHazard { .. }), "{cause}");
}

#[track_caller]
fn assert_harmless(processor: &str, wave_size: WaveSize, text: &str) {
    assert_eq!(TestKernel::rdna(processor, wave_size).cause(&text.replace('@', "")), None);
}

#[test]
fn a_transcendental_result_needs_distance_or_a_wait() {
    let text = "v_rcp_f32 v2, v0; @; v_mov_b32 v3, v2";
    assert_guards("gfx1100", Wave32, text, VGPR_WAIT, "s_nop 15");
    assert_guards("gfx1100", Wave32, text, &OTHER.repeat(6), &OTHER.repeat(5));
    assert_guards("gfx1100", Wave32, text, "v_rcp_f32 v4, v0; v_rcp_f32 v5, v0", "v_rcp_f32 v4, v0");
    assert_guards("gfx1100", Wave32, text, "ds_store_b32 v1, v0", "");
    assert_guards("gfx1100", Wave32, "v_rcp_f16 v2.l, v0.l; v_mov_b16 v3.l, @", "v2.h", "v2.l");
    assert_harmless("gfx1150", Wave32, text);
}

#[test]
fn a_permute_needs_a_real_instruction_after_a_comparison_into_exec() {
    let text = "v_mov_b32 v2, 0; v_cmpx_eq_u32 v0, v0; @; v_permlane16_b32 v2, v0, 0, 0";
    for processor in ["gfx1100", "gfx1201"] {
        assert_guards(processor, Wave32, text, OTHER, "v_nop");
    }
}

#[test]
fn a_product_cannot_be_the_next_factor() {
    let text = "v_wmma_f32_16x16x16_f16 v[8:15], v[16:19], v[16:19], 0; @;
                v_wmma_f32_16x16x16_f16 v[24:31], v[8:11], v[16:19], 0";
    assert_guards("gfx1201", Wave32, text, "v_nop", "s_nop 15");
}

#[test]
fn writes_round_a_change_to_exec_must_not_be_read_together() {
    let with = |between: &str, after: &str| {
        format!("v_mov_b32 v2, 0; {between}; s_mov_b64 exec, -1; v_mov_b32 v3, 0; {after}; v_add_f32 v4, v2, v3")
    };
    assert_guards("gfx1150", Wave64, &with("", "@"), VGPR_WAIT, "");
    assert_guards("gfx1150", Wave64, &with("@", ""), &OTHER.repeat(3), &OTHER.repeat(2));
    assert_guards("gfx1150", Wave64, &with(&OTHER.repeat(2), "@"), &OTHER.repeat(5), &OTHER.repeat(4));
    assert_harmless("gfx1201", Wave64, &with("", ""));
}

#[test]
fn a_mask_that_is_written_needs_a_wait_in_a_wave_of_64() {
    let text = "v_cndmask_b32 v2, 0, 1, s[12:13]; s_mov_b32 s13, 0; @; s_mov_b32 s14, s13";
    assert_guards("gfx1100", Wave64, text, "s_waitcnt_depctr depctr_sa_sdst(0)", VGPR_WAIT);
    assert_harmless("gfx1100", Wave32, "v_cndmask_b32 v2, 0, 1, s12; s_mov_b32 s12, 0; s_mov_b32 s14, s12");
}

#[test]
fn each_write_of_an_exposed_pair_needs_its_own_wait() {
    let waits = ["sa_sdst", "va_sdst", "va_vcc"].map(|counter| format!("s_wait_alu depctr_{counter}(0)"));
    let programs = [
        "v_mov_b32 v2, s13; s_mov_b32 s12, 0; @; s_mov_b32 s14, s12",
        "v_mov_b32 v2, s13; v_readfirstlane_b32 s12, v0; @; v_mov_b32 v2, s12",
        "v_mov_b32 v2, vcc_lo; v_cmp_eq_u32 vcc_lo, v0, v0; @; v_cndmask_b32 v2, v0, v0, vcc_lo",
    ];
    for (index, text) in programs.into_iter().enumerate() {
        assert_guards("gfx1201", Wave32, text, &waits[index], &waits[(index + 1) % waits.len()]);
    }
    for read in ["s_mov_b32 s14, s4", "s_mov_b32 s14, ttmp9"] {
        assert_guards("gfx1201", Wave32, programs[1], read, "s_mov_b32 s14, 0");
    }
    assert_harmless("gfx1201", Wave32, "v_mov_b32 v2, s13; s_mov_b32 s14, 0; s_mov_b32 s16, s14");
}
