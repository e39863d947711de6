//! Cases of `elapsed_cycles` whose answers follow by hand.
//!
//! The programs have no prologue, and reach memory through the kernel arguments and scratch.

use Opcode::*;
use wavelift_abi::Field;
use wavelift_isa::{Inst, Opcode};

use super::{BUFFER, FLAT_SCRATCH_INIT, KERNARG, OFF, TestKernel, VCC, WAVE_OFFSET, c, op, v};
use crate::{Argument, Outcome};

/// A launch of `groups` work-groups with `waves` waves each.
fn launch(processor: &str, groups: u32, waves: u32) -> TestKernel {
    let mut kernel = TestKernel::new(processor);
    kernel.launch.grid = vec![64 * waves * groups];
    kernel.launch.block = vec![64 * waves];
    kernel.launch.measure_elapsed = true;
    kernel.arguments = vec![Argument::Buffer(vec![0; 64 * 128])];
    kernel
}

fn run(kernel: &mut TestKernel, code: &[Inst]) -> Outcome {
    let bytes = kernel.encode(&[code, &[op(s_endpgm, [])]].concat());
    kernel.run_bytes(bytes).unwrap_or_else(|error| panic!("{error}"))
}

fn elapsed(kernel: &mut TestKernel, code: &[Inst]) -> u64 {
    run(kernel, code).elapsed_cycles.unwrap()
}

fn set_vgprs(kernel: &mut TestKernel, count: u32) {
    kernel.entry.descriptor.set(Field::VGPR_BLOCKS, count / 4 - 1);
}

fn add() -> Inst {
    op(v_add_f32, [v(3), v(0), v(0)])
}

/// Loads one cache line and waits for it. With `s_endpgm`, a wave alone takes 4 + 400 + 4 cycles.
fn load_and_wait(kernel: &TestKernel) -> [Inst; 3] {
    [op(v_mov_b32, [v(1), c(0)]), op(global_load_dword, [v(2), v(1), KERNARG]), kernel.wait_all()]
}

#[test]
fn one_wave_takes_its_own_cycles() {
    let mut kernel = launch("gfx900", 1, 1);
    let slow = [op(v_rcp_f32, [v(2), v(0)]), op(s_nop, [c(2)]), op(s_branch, [c(0)]), op(s_barrier, [])];
    let lds = [op(ds_read_b32, [v(2), v(1)]), add(), kernel.wait_all()];
    let code = [&load_and_wait(&kernel)[..], &slow, &lds].concat();
    let outcome = run(&mut kernel, &code);
    assert_eq!(outcome.cycles, 404 + (16 + 12 + 16 + 4) + 64 + 4);
    assert_eq!(outcome.elapsed_cycles, Some(outcome.cycles));
}

#[test]
fn asking_for_it_changes_nothing_else() {
    let outcome = |measure_elapsed| {
        let mut kernel = TestKernel::new("gfx900");
        kernel.launch.grid = vec![640];
        kernel.launch.measure_elapsed = measure_elapsed;
        let outcome = kernel.passes(&[op(global_atomic_add, [OFF, v(1), v(0), BUFFER])]);
        assert_eq!(outcome.elapsed_cycles.is_some(), measure_elapsed);
        (outcome.instructions, outcome.cycles, kernel.buffer())
    };
    assert_eq!(outcome(true), outcome(false));
}

#[test]
fn arithmetic_gains_nothing_from_more_waves() {
    for vgprs in [16, 128, 256] {
        let mut kernel = launch("gfx900", 40, 1);
        set_vgprs(&mut kernel, vgprs);
        // Each of the four SIMDs issues ten instructions for each of ten waves.
        assert_eq!(elapsed(&mut kernel, &[add(); 9]), 10 * 10 * 4, "{vgprs} VGPRs");
    }
}

#[test]
fn nops_leave_the_port_to_other_waves() {
    // The second wave of each SIMD starts one issue after the first.
    assert_eq!(elapsed(&mut launch("gfx900", 8, 1), &[op(s_nop, [c(7)])]), 4 + 32 + 4);
}

#[test]
fn more_waves_hide_latency() {
    let mut kernel = launch("gfx900", 8, 1);
    let code = load_and_wait(&kernel);
    // The four SIMDs reach the pipe in the same cycle, so the last is three cycles late.
    set_vgprs(&mut kernel, 256);
    assert_eq!(elapsed(&mut kernel, &code), 2 * 408 + 3);
    // The second wave of a SIMD starts once the first has issued its three instructions.
    set_vgprs(&mut kernel, 128);
    assert_eq!(elapsed(&mut kernel, &code), 12 + 408 + 3);
}

#[test]
fn lds_limits_the_groups() {
    let mut kernel = launch("gfx900", 4, 1);
    // The kernel has 512 bytes of its own, and the compute unit 64 KiB.
    for (dynamic_lds, rounds) in [(0, 1), ((32 << 10) - 512, 2), ((32 << 10) - 511, 4)] {
        kernel.launch.dynamic_lds = dynamic_lds;
        assert_eq!(elapsed(&mut kernel, &[add(); 9]), rounds * 40, "{dynamic_lds} bytes");
    }
}

#[test]
fn barriers_limit_the_groups() {
    let at_once = |groups| {
        let mut kernel = launch("gfx900", groups, 2);
        let code = load_and_wait(&kernel);
        elapsed(&mut kernel, &code) < 2 * 400
    };
    // There are slots for 20 groups of two waves.
    assert!(at_once(16));
    assert!(!at_once(17));
}

#[test]
fn each_cache_line_takes_a_cycle() {
    // The lanes are 1 << shift bytes apart.
    for (processor, shift, lines) in [("gfx900", 2, 4), ("gfx900", 6, 64), ("gfx942", 2, 2), ("gfx942", 6, 32)] {
        let mut kernel = launch(processor, 1, 4);
        let code = [
            op(s_load_dwordx2, [BUFFER, KERNARG]),
            op(v_and_b32, [v(1), c(63), v(0)]),
            op(v_lshlrev_b32, [v(1), c(shift), v(1)]),
            kernel.wait_all(),
            op(global_store_dword, [v(1), v(0), BUFFER]),
        ];
        // The four waves store at cycle 64, and the launch ends when the last line has arrived.
        assert_eq!(elapsed(&mut kernel, &code), 64 + (4 * lines - 1) + 400, "{processor}, shift {shift}");
    }
}

#[test]
fn scratch_is_interleaved() {
    let flat_scratch = wavelift_isa::Reg::FLAT_SCRATCH;
    let set_up = [
        op(s_add_u32, [flat_scratch.into(), FLAT_SCRATCH_INIT[0], WAVE_OFFSET]),
        op(s_addc_u32, [flat_scratch.plus(1).into(), FLAT_SCRATCH_INIT[1], c(0)]),
    ];
    let same_offset = op(v_mov_b32, [v(1), c(0)]);
    let four_offsets = op(v_and_b32, [v(1), c(12), v(0)]);
    let cases = [
        (same_offset, scratch_load_dword, 4),
        (same_offset, scratch_load_dwordx2, 8),
        (four_offsets, scratch_load_dword, 16),
    ];
    for (address, load, lines) in cases {
        let code = [&set_up[..], &[address, op(load, [v(2), v(1), OFF])]].concat();
        assert_eq!(elapsed(&mut launch("gfx900", 1, 1), &code), 12 + (lines - 1) + 400, "{lines} lines");
    }
}

#[test]
fn a_barrier_waits_for_the_slowest_wave() {
    // Of two waves, one has ten additions before the middle and the other has ten after it.
    let mut kernel = launch("gfx900", 1, 2);
    let past_additions = c(kernel.encode(&[add(); 10]).len() as u32 / 4);
    let code = |middle| {
        let is_first = op(v_cmp_gt_u32, [VCC, c(64), v(0)]);
        let before = [&[is_first, op(s_cbranch_vccz, [past_additions])][..], &[add(); 10]].concat();
        let after = [&[op(s_cbranch_vccnz, [past_additions])][..], &[add(); 10]].concat();
        [before, vec![middle], after].concat()
    };
    assert_eq!(elapsed(&mut kernel, &code(op(s_nop, [c(0)]))), 4 + 16 + 4 + 44 + 4);
    assert_eq!(elapsed(&mut kernel, &code(op(s_barrier, []))), 4 + 44 + 4 + 44 + 4);
}

#[test]
fn a_barrier_does_not_wait_for_a_wave_that_has_ended() {
    // The first wave waits at the barrier until the second has ended.
    let is_first = op(v_cmp_gt_u32, [VCC, c(64), v(0)]);
    let code = [is_first, op(s_cbranch_vccz, [c(1)]), op(s_barrier, [])];
    assert_eq!(elapsed(&mut launch("gfx900", 1, 2), &code), (4 + 16 + 4) + 4);
}

#[test]
fn the_waves_of_a_simd_share_its_matrix_core() {
    let products = [op(v_mfma_f32_32x32x8_f16, [super::a(0), v(2), v(2), super::a(0)]); 10];
    let with_waves = |waves| elapsed(&mut launch("gfx942", 1, waves), &products);
    assert_eq!(with_waves(4), with_waves(1));
    assert_eq!(with_waves(5), with_waves(1) + 10 * 32);
}
