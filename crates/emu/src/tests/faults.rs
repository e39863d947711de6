//! Each check fires on code that breaks its rule, and not on the nearest code that keeps it.

use wavelift_abi::Setting;
use wavelift_isa::Opcode::*;
use wavelift_isa::{Authority, DecodeError, Dpp, DppControl, HAZARDS};

use super::*;
use crate::Access::{Read, Write};
use crate::Cause::*;

fn load(result: u16) -> Inst {
    op(global_load_dword, [v(result), v(1), BUFFER])
}

fn copy(from: Operand) -> Inst {
    op(v_mov_b32, [v(15), from])
}

fn nop(count: u32) -> Inst {
    op(s_nop, [c(count)])
}

/// Puts the buffer's address in `v[2:3]`.
fn flat_address() -> [Inst; 2] {
    [op(v_mov_b32, [v(2), BUFFER]), op(v_mov_b32, [v(3), s(11)])]
}

#[test]
fn a_fault_names_its_place() {
    let mut kernel = TestKernel::new("gfx900");
    kernel.launch.grid = vec![128];
    let offset = [op(s_lshl_b32, [s(12), s(8), c(8)]), op(v_add_u32, [v(1), s(12), v(1)])];
    let fault = kernel.fault(&[offset[0], offset[1], op(global_store_dword, [v(1), v(0), BUFFER])]);
    assert_eq!(
        fault.to_string(),
        "`test` faulted: write of 4 bytes at 0xa0000002c, offset 300 from argument 0, which has 300 bytes\n  \
         at 0x2c: global_store_dword v1, v0, s[10:11]\n  in work-group (1, 0, 0), wave 0, lane 11"
    );
}

#[test]
fn results_need_a_wait() {
    let mut kernel = TestKernel::new("gfx900");
    let vm = kernel.wait(Some(0), None);
    let lgkm = kernel.wait(None, Some(0));
    assert_matches!(kernel.fault_without(1, &[load(2), vm, copy(v(2))]), PendingLoad { access: Read, .. });
    assert_matches!(kernel.fault_without(1, &[load(15), vm, copy(v(0))]), PendingLoad { access: Write, .. });
    assert_matches!(kernel.fault_without(1, &[op(ds_read_b64, [v(2), v(1)]), lgkm, copy(v(3))]), PendingLoad { .. });
    assert_matches!(
        kernel.fault_without(1, &[op(s_load_dword, [s(12), BUFFER]), lgkm, copy(s(12))]),
        PendingLoad { .. }
    );
    assert_matches!(kernel.fault(&[load(2), lgkm, copy(v(2))]).cause, PendingLoad { .. });
}

#[test]
fn vector_memory_counts_in_order_with_its_stores() {
    let mut kernel = TestKernel::new("gfx900");
    let all_but_one = kernel.wait(Some(1), None);
    let store = op(global_store_dword, [v(1), v(0), BUFFER]);
    assert_matches!(kernel.fault_without(2, &[load(2), nop(0), store, all_but_one, copy(v(2))]), PendingLoad { .. });
    assert_matches!(kernel.fault(&[load(2), load(3), all_but_one, copy(v(3))]).cause, PendingLoad { .. });
}

#[test]
fn a_pending_scalar_load_spoils_counted_waits() {
    let mut kernel = TestKernel::new("gfx900");
    let all_but_one = kernel.wait(None, Some(1));
    let read = |result| op(ds_read_b32, [v(result), v(1)]);
    let scalar = |result| op(s_load_dword, [s(result), BUFFER]);
    kernel.passes(&[read(2), read(3), all_but_one, copy(v(2))]);
    assert_matches!(kernel.fault(&[scalar(12), scalar(13), all_but_one, copy(s(12))]).cause, PendingLoad { .. });
    assert_matches!(kernel.fault(&[read(2), scalar(13), all_but_one, copy(v(2))]).cause, PendingLoad { .. });
}

#[test]
fn only_an_in_order_load_of_the_same_kind_may_overwrite_a_result() {
    let mut kernel = TestKernel::new("gfx900");
    kernel.passes(&[load(2), load(2)]);
    assert_matches!(kernel.fault(&[load(2), op(ds_read_b32, [v(2), v(1)])]).cause, PendingLoad { access: Write, .. });
    assert_matches!(kernel.fault(&[op(s_load_dword, [s(12), BUFFER]); 2]).cause, PendingLoad { access: Write, .. });
}

#[test]
fn a_flat_load_from_lds_needs_both_counters() {
    let mut kernel = TestKernel::new("gfx900");
    let aperture = op(s_mov_b64, [s(12), Reg::SHARED_BASE.into()]);
    let start = [aperture, op(v_mov_b32, [v(2), s(13)]), op(flat_load_dword, [v(3), v(1)])];
    let code = [&start[..], &[kernel.wait(Some(0), None), kernel.wait(None, Some(0)), copy(v(3))]].concat();
    assert_matches!(kernel.fault_without(3, &code), PendingLoad { .. });
    assert_matches!(kernel.fault_without(4, &code), PendingLoad { .. });
    let overwrite =
        [&start[..], &[nop(0), kernel.wait(None, Some(0)), op(global_load_dword, [v(3), v(1), BUFFER])]].concat();
    assert_matches!(kernel.fault_without(4, &overwrite), PendingLoad { access: Write, .. });
}

#[test]
fn a_gfx6_store_holds_its_data() {
    let mut kernel = TestKernel::new("gfx600");
    let code = [op(buffer_store_dword, [v(15), OFF, SCRATCH, c(0)]), kernel.wait_all(), copy(v(0))];
    assert_matches!(kernel.fault_without(1, &code), PendingStoreData { .. });
    TestKernel::new("gfx700").passes(&[code[0], code[2]]);
}

#[test]
fn an_lds_store_must_finish_before_the_barrier() {
    let mut kernel = TestKernel::new("gfx900");
    kernel.launch.block = vec![128];
    let write = op(ds_write_b32, [v(1), v(0)]);
    let wait = kernel.wait(None, Some(0));
    let barrier = op(s_barrier, []);
    let read = op(ds_read_b32, [v(2), v(1)]);
    let other_wave = op(v_xor_b32, [v(1), s(12), v(1)]);
    let code = [op(s_mov_b32, [s(12), c(256)]), write, wait, barrier, wait, other_wave, read];
    assert_eq!(kernel.fault_without(2, &code), PendingLdsStore { offset: 256, wave: 1 });
    kernel.passes(&[write, barrier, read]);
}

#[test]
fn a_scalar_load_must_not_follow_a_store_to_its_bytes() {
    let mut kernel = TestKernel::new("gfx900");
    let store = op(global_store_byte, [v(1), v(0), BUFFER]);
    let wait = kernel.wait_all();
    let load = |offset| op(s_load_dword, [s(12), BUFFER]).with(immediate_offset(offset));
    kernel.passes(&[store, wait, load(256)]);
    assert_matches!(kernel.fault(&[store, wait, load(252)]).cause, StaleScalarLoad { .. });
}

#[test]
fn every_hazard_needs_all_of_its_wait_states() {
    let to_sgpr = |sgpr| op(v_readfirstlane_b32, [sgpr, v(0)]);
    let compare = |result| op(v_cmp_eq_u32, [result, v(0), v(0)]);
    let dpp =
        Dpp { control: DppControl::RowMirror, row_mask: 15, bank_mask: 15, bound_ctrl: true, fetch_inactive: false };
    let mirror = Inst { form: Form::Dpp(dpp), ..op(v_mov_b32, [v(2), v(15)]) };
    let set_mode = op(s_setreg_imm32_b32, [hwreg(HardwareRegister::MODE, 4, 2), c(3)]);
    let set_m0 = op(s_mov_b32, [M0, c(0)]);
    let empty_buffer = op(s_mov_b32, [s(14), c(0)]);
    let to_agpr = op(v_accvgpr_write_b32, [a(0), v(15)]);
    let from_agpr = op(v_accvgpr_read_b32, [v(2), a(0)]);
    let product = |factor, addend| op(v_mfma_f32_4x4x1f32, [a(4), factor, v(0), addend]);
    let pairs = [
        ("gfx600", to_sgpr(s(12)), op(s_load_dword, [s(13), BUFFER, s(12)])),
        ("gfx600", empty_buffer, op(s_buffer_load_dword, [s(16), s(12)])),
        ("gfx803", to_sgpr(s(12)), op(buffer_load_dword, [v(2), OFF, SCRATCH, s(12)])),
        ("gfx900", compare(VCC), op(v_div_fmas_f32, [v(2), v(0), v(0), v(0)])),
        ("gfx900", to_sgpr(s(12)), op(v_readlane_b32, [s(13), v(0), s(12)])),
        ("gfx900", set_mode, op(s_getreg_b32, [s(12), hwreg(HardwareRegister::MODE, 4, 2)])),
        ("gfx900", set_mode, set_mode),
        ("gfx900", op(global_store_dwordx4, [v(1), v(12), BUFFER]), copy(v(0))),
        ("gfx900", copy(v(0)), mirror),
        ("gfx900", op(v_cmpx_eq_u32, [VCC, v(0), v(0)]), mirror),
        ("gfx900", set_m0, op(s_sendmsg, [c(1)])),
        ("gfx900", set_m0, op(s_movrels_b32, [s(12), s(13)])),
        ("gfx908", copy(v(0)), to_agpr),
        ("gfx908", op(v_cmpx_eq_u32, [VCC, v(0), v(0)]), to_agpr),
        ("gfx908", to_agpr, from_agpr),
        ("gfx908", from_agpr, op(ds_write_b32, [v(1), v(2)])),
        ("gfx90a", op(v_dot4_u32_u8, [v(2), v(0), v(0), v(0)]), copy(v(2))),
        ("gfx942", compare(s(12)), copy(s(13))),
        ("gfx942", copy(v(0)), op(v_readfirstlane_b32, [s(12), v(15)])),
        ("gfx942", op(v_cmpx_eq_u32, [VCC, v(0), v(0)]), to_sgpr(s(12))),
        ("gfx942", op(v_rcp_f32, [v(2), v(0)]), copy(v(2))),
        ("gfx942", op(v_pk_add_u16, [v(2), v(0), v(0)]), copy(v(2))),
        ("gfx908", copy(v(0)), product(v(15), a(4))),
        ("gfx908", to_agpr, product(a(0), a(4))),
        ("gfx908", to_agpr, product(v(0), a(0))),
        ("gfx90a", to_agpr, product(v(0), a(0))),
        ("gfx90a", op(v_cmpx_eq_u32, [VCC, v(0), v(0)]), product(v(0), a(4))),
        ("gfx900", set_m0, op(global_load_dword_lds, [v(1), BUFFER])),
        ("gfx950", copy(v(0)), op(v_permlane16_swap_b32, [v(2), v(15)])),
        ("gfx950", op(v_cmpx_eq_u32, [VCC, v(0), v(0)]), op(v_permlane32_swap_b32, [v(2), v(3)])),
        ("gfx1030", op(global_atomic_fmin, [OFF, v(1), v(0), BUFFER]), op(s_denorm_mode, [c(15)])),
    ];
    let checked = HAZARDS.iter().filter(|row| row.authority == Authority::ManualAndLlvm);
    assert_eq!(pairs.len(), checked.clone().count());
    for ((processor, first, second), row) in pairs.into_iter().zip(checked) {
        let mut kernel = TestKernel::new(processor);
        let needed = u32::from(row.wait_states(kernel.target.processor));
        let longest = u32::from(kernel.target.processor.longest_nop());
        let fewest_nops = (0..needed).step_by(longest as usize).map(|given| nop((needed - given).min(longest) - 1));
        kernel.passes(&[vec![first], fewest_nops.collect(), vec![second]].concat());
        let spaced = [vec![first], vec![nop(0); needed as usize], vec![second]].concat();
        assert_eq!(
            kernel.fault_without(1, &spaced),
            MissingWaitStates { hazard: row.description, needed, found: needed - 1 }
        );
    }
}

#[test]
fn a_hazard_outlasts_an_instruction_that_it_spares() {
    let to_sgpr = op(v_readfirstlane_b32, [s(12), v(0)]);
    let read_lane = |selector| op(v_readlane_b32, [s(14), v(0), selector]);
    let code = [to_sgpr, read_lane(s(13)), nop(2), read_lane(s(12))];
    assert_matches!(TestKernel::new("gfx900").fault_without(2, &code), MissingWaitStates { found: 1, .. });
}

#[test]
fn a_hazard_follows_a_branch() {
    let compare = op(v_cmp_eq_u32, [VCC, v(0), v(0)]);
    let divide = op(v_div_fmas_f32, [v(2), v(0), v(0), v(0)]);
    let code = |skipped| [compare, op(s_branch, [c(skipped)]), nop(2), divide];
    TestKernel::new("gfx803").passes(&code(0));
    assert_matches!(TestKernel::new("gfx803").fault(&code(1)).cause, MissingWaitStates { found: 1, .. });
}

#[test]
fn vccz_must_be_refreshed() {
    let refresh = op(s_mov_b64, [VCC, VCC]);
    let branch = op(s_cbranch_vccz, [c(0)]);
    assert_matches!(
        TestKernel::new("gfx900").fault_without(1, &[op(s_mov_b32, [VCC, c(0)]), refresh, branch]),
        StaleVccz { .. }
    );
    let mut kernel = TestKernel::new("gfx700");
    let code = [op(s_load_dword, [s(12), BUFFER]), op(s_mov_b64, [VCC, c(0)]), kernel.wait_all(), refresh, branch];
    assert_matches!(kernel.fault_without(3, &code), StaleVccz { .. });
}

#[test]
fn xnack_restricts_runs_of_memory_instructions() {
    let mut kernel = TestKernel::new("gfx900");
    let store = op(global_store_dword, [v(1), v(0), BUFFER]);
    let onto_address = load(1);
    assert_eq!(
        kernel.fault_without(1, &[load(2), nop(0), onto_address]),
        ReplayClobbersOperand { register: Reg::vgpr(1) }
    );
    assert_eq!(kernel.fault_without(1, &[load(2), nop(0), store]), ReplayAfterStore);
    let onto_base = |offset| [op(s_load_dwordx2, [BUFFER, BUFFER]).with(immediate_offset(offset))];
    kernel.passes(&onto_base(8));
    assert_matches!(kernel.fault(&onto_base(4)).cause, ReplayClobbersOperand { .. });
    kernel.target.xnack = Setting::Off;
    kernel.passes(&[load(2), store, onto_address]);
}

#[test]
fn registers_end_where_the_descriptor_says() {
    let mut kernel = TestKernel::new("gfx803");
    let too_few = |file, needed, granted| TooFewRegisters { file, needed, granted };
    kernel.passes(&[op(v_lshlrev_b64, [v(14), c(1), v(0)]), copy(s(31))]);
    assert_eq!(kernel.fault(&[op(v_lshlrev_b64, [v(15), c(1), v(0)])]).cause, too_few("VGPR", 17, 16));
    assert_eq!(kernel.fault(&[copy(s(32))]).cause, too_few("SGPR", 33, 32));
    assert_eq!(kernel.fault(&[copy(s(30)), copy(VCC)]).cause, too_few("SGPR", 33, 32));
    assert_eq!(kernel.fault(&[copy(s(26)), copy(Reg::FLAT_SCRATCH.into())]).cause, too_few("SGPR", 33, 32));
    assert_eq!(TestKernel::new("gfx900").fault(&[copy(s(28))]).cause, too_few("SGPR", 33, 32));
    let indexed = |index| [op(s_mov_b32, [M0, c(index)]), op(v_movrels_b32, [v(2), v(10)])];
    kernel.passes(&indexed(5));
    assert_eq!(kernel.fault(&indexed(6)).cause, too_few("VGPR", 17, 16));
}

#[test]
fn lds_ends_where_the_descriptor_says() {
    let mut kernel = TestKernel::new("gfx803");
    let write = |offset| [op(ds_write_b32, [v(1), v(0)]).with(immediate_offset(offset))];
    kernel.passes(&write(256));
    assert_eq!(kernel.fault(&write(260)).cause, OutsideLds { access: Write, offset: 512, size: 4, granted: 512 });
    assert_eq!(kernel.fault(&write(2)).cause, Misaligned { address: 2, alignment: 4 });
    TestKernel::new("gfx900").passes(&write(2));
}

#[test]
fn older_processors_need_m0_for_lds() {
    let code = [op(v_mov_b32, [v(1), c(0)]), op(ds_read_b32, [v(2), v(1)]), op(s_endpgm, [])];
    let run = |mut kernel: TestKernel| kernel.run_bytes(kernel.encode(&code));
    assert!(run(TestKernel::new("gfx900")).is_ok());
    assert!(
        matches!(run(TestKernel::new("gfx803")), Err(Error::Fault(fault)) if matches!(fault.cause, BeyondM0 { .. }))
    );
}

#[test]
fn older_processors_reject_a_negative_base() {
    let minus_four = op(v_mov_b32, [v(1), c(-4i32 as u32)]);
    let lds = [minus_four, op(ds_read_b32, [v(2), v(1)]).with(immediate_offset(8))];
    let scratch = [
        minus_four,
        op(buffer_load_dword, [v(2), v(1), SCRATCH, c(0)]).with(Modifiers { offen: true, ..immediate_offset(8) }),
    ];
    TestKernel::new("gfx700").passes(&lds);
    assert_eq!(TestKernel::new("gfx600").fault(&lds).cause, NegativeBase);
    TestKernel::new("gfx900").passes(&scratch);
    assert_eq!(TestKernel::new("gfx803").fault(&scratch).cause, NegativeBase);
}

#[test]
fn scratch_must_be_set_up_and_ends_where_the_descriptor_says() {
    let mut kernel = TestKernel::new("gfx803");
    let store = |offset| op(buffer_store_dword, [v(0), OFF, SCRATCH, c(0)]).with(immediate_offset(offset));
    kernel.passes(&[store(12)]);
    assert_eq!(kernel.fault(&[store(16)]).cause, OutsideScratch { access: Write, offset: 16, size: 4, granted: 16 });
    let lose_carry = op(s_sub_u32, [s(1), s(1), c(1)]);
    assert_matches!(kernel.fault(&[lose_carry, store(0)]).cause, BadScratchSetUp(_));
    assert_matches!(kernel.fault(&[op(s_sub_u32, [s(0), s(0), WAVE_OFFSET]), store(0)]).cause, BadScratchSetUp(_));
}

#[test]
fn the_end_of_a_dynamic_stack_is_a_stack_overflow() {
    let mut kernel = TestKernel::new("gfx900");
    kernel.entry.descriptor.set(wavelift_abi::Field::DYNAMIC_STACK, 1);
    kernel.launch.dynamic_stack = 32;
    let store_at =
        |offset: u32| [op(s_mov_b32, [s(12), c(64 * offset)]), op(buffer_store_dword, [v(0), OFF, SCRATCH, s(12)])];
    kernel.passes(&store_at(44));
    for offset in [48, 1000] {
        assert_eq!(
            kernel.fault(&store_at(offset)).cause,
            StackOverflow { access: Write, offset, size: 4, granted: 48 }
        );
    }
}

#[test]
fn loads_may_reach_the_end_of_a_line_and_stores_only_the_end_of_a_buffer() {
    let mut kernel = TestKernel::new("gfx900");
    let store = |offset| [op(global_store_dword, [v(1), v(0), BUFFER]).with(immediate_offset(offset))];
    kernel.passes(&store(44));
    assert_matches!(kernel.fault(&store(45)).cause, OutsideBuffers { access: Write, .. });
    kernel.passes(&[load(2).with(immediate_offset(64))]);
    assert_matches!(kernel.fault(&[load(2).with(immediate_offset(65))]).cause, OutsideBuffers { access: Read, .. });
    assert_matches!(kernel.fault(&[load(2).with(immediate_offset(-1))]).cause, OutsideBuffers { access: Read, .. });
    let into_kernarg = [op(v_mov_b32, [v(1), c(0)]), op(global_store_dword, [v(1), v(0), KERNARG])];
    assert!(kernel.fault(&into_kernarg).to_string().contains("read-only part of the kernel arguments"));
}

#[test]
fn an_atomic_may_cover_but_not_change_the_bytes_after_a_buffer() {
    let mut kernel = TestKernel::new("gfx900");
    kernel.arguments = vec![Argument::Buffer(vec![0; 2])];
    kernel.launch.block = vec![1];
    let flip = |bits, offset| {
        let atomic = op(global_atomic_xor, [OFF, v(1), v(2), BUFFER]).with(immediate_offset(offset));
        [op(s_mov_b32, [s(12), c(bits)]), op(v_mov_b32, [v(2), s(12)]), atomic]
    };
    assert_matches!(kernel.fault(&flip(0x1_0000, 0)).cause, OutsideBuffers { access: Write, .. });
    assert_matches!(kernel.fault(&flip(0, 4)).cause, OutsideBuffers { access: Write, .. });
    kernel.passes(&flip(0x8001, 0));
    assert!(matches!(&kernel.arguments[0], Argument::Buffer(bytes) if bytes == &[1, 0x80]));
}

#[test]
fn a_lost_carry_leaves_the_buffer() {
    let add = [op(v_add_co_u32, [v(2), VCC, s(12), v(2)]), op(v_addc_co_u32, [v(3), VCC, c(0), v(3), VCC])];
    let code =
        [&[op(s_mov_b32, [s(12), c(296)])][..], &flat_address(), &add, &[op(flat_load_dword, [v(4), v(2)])]].concat();
    assert_matches!(TestKernel::new("gfx803").fault_without(4, &code), OutsideBuffers { .. });
}

#[test]
fn scalar_loads_and_atomics_must_be_aligned() {
    let mut kernel = TestKernel::new("gfx900");
    assert_matches!(
        kernel.fault(&[op(s_load_dword, [s(12), BUFFER]).with(immediate_offset(2))]).cause,
        Misaligned { alignment: 4, .. }
    );
    let atomic = op(global_atomic_add_x2, [OFF, v(1), v(2), BUFFER]);
    assert_matches!(kernel.fault(&[atomic]).cause, Misaligned { alignment: 8, .. });
}

#[test]
fn control_must_stay_on_known_instructions() {
    let mut kernel = TestKernel::new("gfx900");
    let mut cause = |bytes| match kernel.run_bytes(bytes) {
        Err(Error::Fault(fault)) => fault.cause,
        _ => panic!("expected a fault"),
    };
    assert_eq!(cause(vec![0xff; 4]), Undecodable(DecodeError::Unknown(u32::MAX)));
    assert_eq!(cause(TestKernel::new("gfx900").encode(&[nop(0)])), OutsideCode);
    assert_eq!(kernel.fault(&[op(s_setpc_b64, [BUFFER])]).cause, OutsideCode);
    assert_eq!(kernel.fault(&[op(s_trap, [c(2)])]).cause, Trapped);
    assert_eq!(kernel.fault(&[op(s_sendmsghalt, [c(1)])]).cause, Halted);
    let skip_vector_instructions = op(s_setreg_imm32_b32, [hwreg(HardwareRegister::MODE, 28, 1), c(1)]);
    assert_matches!(kernel.fault(&[skip_vector_instructions]).cause, Unsupported(_));
}

#[test]
fn a_barrier_needs_every_wave_that_has_not_ended() {
    let mut kernel = TestKernel::new("gfx900");
    kernel.launch.block = vec![65];
    kernel.launch.max_steps = 20_000;
    let read = op(v_readfirstlane_b32, [s(12), v(0)]);
    let is_first_wave = op(s_cmp_eq_u32, [s(12), c(0)]);
    let unless_first = |offset| [read, is_first_wave, op(s_cbranch_scc0, [c(offset)]), op(s_barrier, [])];
    kernel.passes(&unless_first(1));
    assert_eq!(kernel.fault(&unless_first(0xffff)).cause, BarrierNeverCompletes { waiting: 0, limit: 20_000 });
}

#[test]
fn an_endless_loop_is_stopped() {
    let mut kernel = TestKernel::new("gfx900");
    kernel.launch.max_steps = 7;
    kernel.passes(&[]);
    assert_eq!(kernel.fault(&[op(s_branch, [c(0xffff)])]).cause, TooManySteps { limit: 7 });
}

#[test]
fn arbitrary_instructions_fault_or_run_but_never_panic() {
    let mut noise = crate::noise::Noise::new(3);
    for processor in ["gfx600", "gfx700", "gfx803", "gfx900", "gfx906"] {
        let mut kernel = TestKernel::new(processor);
        kernel.entry.descriptor.set(Field::VGPR_BLOCKS, 7);
        kernel.entry.descriptor.set(Field::SGPR_BLOCKS, 15);
        kernel.launch.max_steps = 20;
        let prologue = kernel.encode(&kernel.prologue());
        let end = kernel.encode(&[op(s_endpgm, [])]);
        let mut tried = 0;
        let mut finished = 0;
        while tried < 4000 {
            // Sparse bits make low register numbers and few modifiers, so that more of the words are legal.
            let mut sparse = || noise.word() & noise.word() & noise.word();
            let words = [sparse() | sparse() << 10, sparse()];
            let bytes = [words[0] ^ noise.word() << 17, words[1]].map(u32::to_le_bytes).concat();
            let Ok((_, size)) = Inst::decode(&bytes, kernel.target.processor) else { continue };
            tried += 1;
            match kernel.run_bytes([&prologue, &bytes[..size as usize], &end].concat()) {
                Ok(_) => finished += 1,
                Err(error) => assert!(matches!(error, Error::Fault(_)), "{error}"),
            }
        }
        assert!((1..tried).contains(&finished));
    }
}
