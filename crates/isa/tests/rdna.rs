//! What RDNA adds: two sizes of wave, dual-issue pairs, halves of registers, and more counters.

use wavelift_isa::*;

fn cpu(name: &str) -> &'static Processor {
    Processor::by_name(name).unwrap()
}

#[track_caller]
fn inst(name: &str, text: &str) -> Inst {
    Inst::parse(text, cpu(name)).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn refusal(name: &str, text: &str) -> Option<Illegal> {
    match Inst::parse(text, cpu(name)) {
        Err(ParseError { cause: ParseErrorKind::Illegal(illegal), .. }) => Some(illegal),
        _ => None,
    }
}

fn names(ranges: impl Iterator<Item = RegRange>) -> String {
    ranges.map(|range| range.to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn masks_and_matrices_have_the_width_of_their_wave() {
    let processor = cpu("gfx1100");
    let add = inst("gfx1100", "v_add_co_ci_u32_e64 v0, null, v1, v2, s4");
    assert_eq!(names(add.reads(processor)), "v1 v2 s4 exec_lo");
    assert_eq!(names(add.writes()), "v0");
    assert_eq!(names(add.in_wave(WaveSize::Wave64).reads(processor)), "v1 v2 s[4:5] exec");
    assert_eq!(names(inst("gfx1100", "s_or_saveexec_b64 s[0:1], -1").writes()), "s[0:1] src_scc exec");

    let product = inst("gfx1201", "v_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[12:15], 0");
    assert_eq!(names(product.in_wave(WaveSize::Wave64).ranges()), "v[0:3] v[8:9] v[12:13]");
    assert_eq!(inst("gfx900", "s_nop 0").in_wave(WaveSize::Wave32).check(cpu("gfx900")), Err(Illegal::WaveSize));
}

#[test]
fn operands_keep_their_places_of_gcn() {
    assert_eq!(inst("gfx1030", "v_cmpx_eq_u32 v0, v1").operands[0], Reg::EXEC.into());
    assert_eq!(inst("gfx1100", "ds_cmpstore_b32 v0, v2, v1"), inst("gfx1030", "ds_cmpst_b32 v0, v1, v2"));
    assert!(Inst::parse("ds_cmpst_b32 v0, v1, v2", cpu("gfx1100")).is_err());
    assert!(inst("gfx1201", "global_atomic_add_u32 v0, v[2:3], v1, off th:TH_ATOMIC_RETURN").mods.glc);
}

#[test]
fn the_constant_bus_carries_two_values_but_one_for_a_wide_shift() {
    assert_eq!(inst("gfx1030", "v_fma_f32 v0, s0, 0x1234, s0").size(cpu("gfx1030")), 12);
    assert_eq!(refusal("gfx1030", "v_fma_f32 v0, s0, 0x1234, s1"), Some(Illegal::ConstantBus));
    assert_eq!(refusal("gfx1030", "v_lshlrev_b64 v[0:1], s0, s[2:3]"), Some(Illegal::ConstantBus));
}

#[test]
fn shortening_knows_halves_and_dpp() {
    for (name, long, short) in [
        ("gfx1100", "v_add_f16_e64 v0.h, v1.h, s2", "v_add_f16_e32 v0.h, s2, v1.h"),
        ("gfx1100", "v_add_f16_e64 v128.l, v1.l, v2.l", "v_add_f16_e64 v128.l, v1.l, v2.l"),
        ("gfx1100", "v_cmpx_lt_u32_e64 v0, 5", "v_cmpx_gt_u32_e32 5, v0"),
        ("gfx1100", "v_mov_b32_e64_dpp v0, v1 dpp8:[1,0,3,2,5,4,7,6]", "v_mov_b32_dpp v0, v1 dpp8:[1,0,3,2,5,4,7,6]"),
        ("gfx1100", "s_cmp_eq_u32 s0, 0x100", "s_cmpk_eq_i32 s0, 0x100"),
        ("gfx1201", "s_cmp_eq_u32 s0, 0x100", "s_cmp_eq_u32 s0, 0x100"),
        ("gfx1201", "v_add_f64_e64 v[0:1], v[2:3], s[4:5]", "v_add_f64_e32 v[0:1], s[4:5], v[2:3]"),
    ] {
        let mut shortened = inst(name, long);
        shortened.shorten(cpu(name));
        assert_eq!(shortened, inst(name, short), "{long}");
    }
}

#[test]
fn two_instructions_are_paired_where_the_rules_allow() {
    for (name, first, second, expected) in [
        ("gfx1100", "v_and_b32 v0, 1, v2", "v_mov_b32 v1, 0", Some("v_dual_mov_b32 v1, 0 :: v_dual_and_b32 v0, 1, v2")),
        (
            "gfx1100",
            "v_mul_f32 v0, v4, v5",
            "v_add_f32 v1, v8, v9",
            Some("v_dual_mul_f32 v0, v4, v5 :: v_dual_add_f32 v1, v9, v8"),
        ),
        ("gfx1030", "v_mov_b32 v0, 0", "v_mov_b32 v1, 0", None),
        ("gfx1100", "v_mov_b32 v0, 0", "v_mov_b32 v2, 0", None),
        ("gfx1100", "v_mov_b32 v0, 0", "v_mov_b32 v1, v0", None),
        ("gfx1100", "v_mov_b32 v0, 0x100", "v_mov_b32 v1, 0x101", None),
        ("gfx1100", "v_mov_b32 v0, v4", "v_mov_b32 v1, v8", None),
        ("gfx1201", "v_mov_b32 v0, v4", "v_mov_b32 v1, v8", Some("v_dual_mov_b32 v0, v4 :: v_dual_mov_b32 v1, v8")),
        ("gfx1201", "v_and_b32 v3, 1, v0", "v_mov_b32 v0, 0", None),
        ("gfx1100", "v_add_f32 v0, -v2, v3", "v_mov_b32 v1, 0", None),
        ("gfx1100", "v_cndmask_b32 v0, s0, v3", "v_mov_b32 v1, s1", None),
    ] {
        let pair = Inst::pair(&inst(name, first), &inst(name, second), cpu(name));
        assert_eq!(pair, expected.map(|text| inst(name, text)), "{first} and {second} on {name}");
    }
}

#[test]
fn a_pair_splits_into_its_halves_and_touches_their_registers() {
    let processor = cpu("gfx1100");
    let pair = inst("gfx1100", "v_dual_fmac_f32 v0, s2, v3 :: v_dual_cndmask_b32 v1, v4, v5");
    let halves = ["v_fmac_f32 v0, s2, v3", "v_cndmask_b32 v1, v4, v5"].map(|text| inst("gfx1100", text));
    assert_eq!(pair.halves(), Some(halves));
    assert_eq!(names(pair.reads(processor)), "v0 s2 v3 v4 v5 vcc_lo exec_lo");
    assert_eq!(names(pair.writes()), "v0 v1");
    assert_eq!(pair.in_wave(WaveSize::Wave64).check(processor), Err(Illegal::WaveSize));
}

#[test]
fn each_access_is_on_the_counters_of_its_generation() {
    for (name, text, expected) in [
        ("gfx900", "global_store_dword v[0:1], v2, off", "vmcnt"),
        ("gfx1030", "global_store_dword v[0:1], v2, off", "vscnt"),
        ("gfx1030", "global_atomic_add v3, v[0:1], v2, off glc", "vmcnt"),
        ("gfx1100", "flat_store_b32 v[0:1], v2", "vscnt lgkmcnt"),
        ("gfx1100", "buffer_gl0_inv", ""),
        ("gfx1201", "flat_load_b32 v2, v[0:1]", "loadcnt dscnt"),
        ("gfx1201", "global_wb", "storecnt"),
        ("gfx1201", "s_sendmsg_rtn_b32 s0, 0x80", "kmcnt"),
    ] {
        let counters = cpu(name).generation.counters_of(inst(name, text).event().unwrap());
        assert_eq!(counters.map(|info| info.name).collect::<Vec<_>>().join(" "), expected, "{text} on {name}");
    }
}

#[test]
fn waits_become_the_fewest_instructions_and_are_read_back() {
    use Counter::*;
    let of =
        |counts: &[(Counter, u8)]| counts.iter().fold(Waits::NONE, |all, &(counter, count)| all.and(counter, count));
    for (name, waits, expected) in [
        ("gfx900", of(&[(Load, 40), (LdsAndScalar, 0)]), "s_waitcnt vmcnt(40) lgkmcnt(0)"),
        ("gfx1100", of(&[(Store, 1), (LdsAndScalar, 20)]), "s_waitcnt lgkmcnt(20); s_waitcnt_vscnt null, 0x1"),
        ("gfx1201", of(&[(Load, 1), (Store, 2), (Lds, 3)]), "s_wait_loadcnt_dscnt 259; s_wait_storecnt 2"),
        ("gfx1201", of(&[(Scalar, 0)]), "s_wait_kmcnt 0"),
    ] {
        let generation = cpu(name).generation;
        let mut insts = Vec::new();
        Inst::for_waits(waits, generation, |inst| insts.push(inst));
        let texts: Vec<_> = insts.iter().map(|inst| inst.display(cpu(name)).to_string()).collect();
        assert_eq!(texts.join("; "), expected);
        let counts: Vec<_> = insts.iter().flat_map(|inst| inst.waits(generation).unwrap().iter()).collect();
        assert_eq!(of(&counts), waits);
    }
}

#[test]
fn what_later_releases_of_llvm_encode_is_decoded() {
    let processor = cpu("gfx1201");
    let with_zero_as_third_source = [0xD72C_0007u32, 0x0202_0501].map(u32::to_le_bytes).concat();
    assert_eq!(
        Inst::decode(&with_zero_as_third_source, processor),
        Ok((inst("gfx1201", "v_mul_lo_u32 v7, v1, v2"), 8))
    );

    let sharing = "v_dual_add_f32 v0, v4, v5 :: v_dual_mul_f32 v1, v4, v5";
    assert_eq!(inst("gfx1201", sharing).check(processor), Ok(()));
    assert_eq!(refusal("gfx1100", sharing), Some(Illegal::Bank));
}

#[test]
fn rdna_inherits_no_hazard_of_gcn() {
    assert_eq!(cpu("gfx1030").wait_states(Cause::ValuWritesScalar, Need::VectorMemoryReadsScalar), 0);
    assert_eq!(cpu("gfx1151").wait_states(Cause::WritesVgpr, Need::DppReadsVgpr), 0);
}
