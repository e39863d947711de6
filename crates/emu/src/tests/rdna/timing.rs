//! Cases of both cycle models whose answers follow by hand. The programs have no prologue.

use super::*;

fn run(kernel: &mut TestKernel, text: &str) -> Outcome {
    kernel.launch.measure_elapsed = true;
    let bytes = kernel.encode(&kernel.parse(&format!("{text}; s_endpgm")));
    kernel.run_bytes(bytes).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn an_instruction_waits_for_the_results_that_it_reads() {
    // The cycles before `s_endpgm`, in a wave of 32 lanes and in one of 64.
    let cases = [
        ("v_not_b32 v1, v0; v_not_b32 v2, v0", [2, 4]),
        ("v_not_b32 v1, v0; v_not_b32 v2, v1", [5 + 1, 6 + 2]),
        ("v_not_b32 v1, v0; s_delay_alu instid0(VALU_DEP_1); v_not_b32 v2, v1", [5 + 1, 6 + 2]),
        ("v_not_b32 v1, v0; s_delay_alu instid0(VALU_DEP_1); v_not_b32 v2, v0", [3, 5]),
        ("v_rcp_f32 v1, v0; v_not_b32 v2, v1", [8 + 1, 12 + 2]),
        ("s_not_b32 s12, s0; s_not_b32 s13, s12", [2 + 1, 2 + 1]),
        ("s_ceil_f32 s12, s0; s_not_b32 s13, s12", [4 + 1, 4 + 1]),
        ("v_s_rcp_f32 s12, s0", [4, 4]),
    ];
    for (text, cycles) in cases {
        for (size, cycles) in WaveSize::ALL.into_iter().zip(cycles) {
            let outcome = run(&mut TestKernel::rdna("gfx1201", size), text);
            assert_eq!((outcome.cycles, outcome.elapsed_cycles), (cycles + 1, Some(cycles + 1)), "{text} {size:?}");
        }
    }
}

#[test]
fn a_pair_is_one_issue_and_a_matrix_product_many() {
    let mut kernel = TestKernel::rdna("gfx1201", Wave32);
    let outcome = run(&mut kernel, "v_dual_mov_b32 v2, 0 :: v_dual_mov_b32 v3, 0");
    assert_eq!((outcome.instructions, outcome.cycles), (2, 2));
    assert_eq!(run(&mut kernel, "v_wmma_f32_16x16x16_f16 v[8:15], v[0:3], v[4:7], 0").cycles, 16 + 1);
}

#[test]
fn a_work_group_processor_has_twice_the_simds() {
    let mut kernel = TestKernel::rdna("gfx1100", Wave32).with_waves(4);
    let text = "v_not_b32 v1, v0;".repeat(9);
    assert_eq!(run(&mut kernel, &text).elapsed_cycles, Some(10));
    kernel.entry.descriptor.set(Field::WGP_MODE, 0);
    assert_eq!(run(&mut kernel, &text).elapsed_cycles, Some(20));
}

#[test]
fn other_waves_fill_a_stall() {
    // Each SIMD has two waves, and the second is a cycle behind until the first takes the port for `s_endpgm`.
    let mut kernel = TestKernel::rdna("gfx1100", Wave32).with_waves(8);
    assert_eq!(run(&mut kernel, &"v_not_b32 v0, v0;".repeat(11)).elapsed_cycles, Some(50 + 4));
}

#[test]
fn work_between_a_signal_and_a_wait_overlaps_the_other_waves() {
    // The second wave idles for 32 cycles before the signal, and the first after it.
    let text = "s_bitcmp1_b32 ttmp8, 25; s_cbranch_scc0 2; s_nop 15; s_nop 15; s_barrier_signal -1; @
        ; s_cbranch_scc1 2; s_nop 15; s_nop 15; #";
    let mut kernel = TestKernel::rdna("gfx1201", Wave32).with_waves(2);
    let mut elapsed = |early, late| run(&mut kernel, &text.replace('@', early).replace('#', late)).elapsed_cycles;
    // The second wave signals at cycle 2 + 1 + 32.
    assert_eq!(elapsed("s_barrier_wait -1", ""), Some(36 + 1 + 32 + 1));
    assert_eq!(elapsed("", "s_barrier_wait -1"), Some(36 + 16 + 1 + 1));
}
