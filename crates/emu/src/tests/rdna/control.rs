//! The state that a wave starts in, hardware registers, barriers, clauses and messages.

use super::*;

#[test]
fn ids_arrive_where_each_generation_has_them() {
    let mut kernel = TestKernel::rdna("gfx1201", Wave32);
    kernel.launch.block = vec![8, 4, 3];
    kernel.launch.grid = vec![16, 12, 12];
    kernel.entry.descriptor.set(Field::WORK_ITEM_IDS, 2);
    let enable = |kernel: &mut TestKernel, input| kernel.entry.descriptor.set(Field::enabling(input).unwrap(), 1);
    assert_eq!(kernel.after(v(0), ""), by_lane(Wave32, |lane| (lane % 8) | ((lane / 8) << 10) | (2 << 20)));
    assert_eq!(kernel.after(s(12), "s_mov_b32 s12, ttmp9"), [1]);
    assert_eq!(kernel.after(s(12), "s_bfe_u32 s12, ttmp8, 0x50019"), [2]);
    assert_ne!(kernel.after(s(12), "s_mov_b32 s12, ttmp7"), [2]);
    enable(&mut kernel, Input::WorkGroupIdY);
    assert_eq!(kernel.after(s(12), "s_mov_b32 s12, ttmp7"), [2]);
    enable(&mut kernel, Input::WorkGroupIdZ);
    assert_eq!(kernel.after(s(12), "s_mov_b32 s12, ttmp7"), [3 << 16 | 2]);
    kernel.launch.grid = vec![8, 4 << 16 | 1];
    assert_matches!(kernel.run(&[]), Err(Error::Launch(_)));

    let mut kernel = TestKernel::rdna("gfx1030", Wave32);
    kernel.launch.block = vec![70];
    enable(&mut kernel, Input::WorkGroupInfo);
    assert_eq!([s(9), EXEC].map(|register| kernel.after(register, "")[0]), [2 << 20 | 3, 0b11_1111]);
}

#[test]
fn registers_end_where_the_descriptor_says() {
    for (size, last) in [(Wave32, 15), (Wave64, 7)] {
        let mut kernel = TestKernel::rdna("gfx1100", size);
        kernel.entry.descriptor.set(Field::VGPR_BLOCKS, 1);
        let cause = kernel.cause_with("v_mov_b32 v@, s105", &last.to_string(), &(last + 1).to_string());
        assert_matches!(cause, Cause::TooFewRegisters { file: "VGPR", .. });
    }
    let cause = TestKernel::rdna("gfx1100", Wave32).cause_with("s_mov_b32 @, m0", "s12", "ttmp2");
    assert_matches!(cause, Cause::Undefined(_));
}

#[test]
fn hardware_registers_and_clocks() {
    let read = |processor, text| TestKernel::rdna(processor, Wave32).after(s(12), text)[0];
    let mode = "s_round_mode 6; s_denorm_mode 9; s_getreg_b32 s12, hwreg(HW_REG_MODE)";
    assert_eq!([read("gfx1100", mode), read("gfx1201", mode)], [0x396, 0x96]);
    let flags = "s_setreg_imm32_b32 hwreg(18, 0, 5), 21; s_getreg_b32 s12, hwreg(18, 2, 3)";
    assert_eq!(read("gfx1201", flags), 5);
    let interval = "s_getreg_b32 s13, hwreg(29); s_nop 9; s_getreg_b32 s12, hwreg(29); s_sub_u32 s12, s12, s13";
    assert_eq!(read("gfx1030", interval), 11);

    let mut kernel = TestKernel::rdna("gfx1201", Wave32);
    let clock = "s_sendmsg_rtn_b64 s[12:13], sendmsg(MSG_RTN_GET_REALTIME); @; s_mov_b32 s14, s13";
    assert_matches!(kernel.cause_with(clock, "s_wait_kmcnt 0", "s_wait_dscnt 0"), Cause::PendingLoad { .. });
    for text in ["s_sendmsg_rtn_b32 s12, sendmsg(MSG_RTN_GET_TMA)", "s_setreg_b32 hwreg(20), s0", "s_barrier_wait 1"] {
        assert_matches!(kernel.cause(text), Some(Cause::Unsupported(_)));
    }
    assert_eq!(kernel.cause("s_code_end"), Some(Cause::OutsideCode));
}

#[test]
fn a_split_barrier_orders_what_was_waited_for_before_its_signal() {
    let mut kernel = TestKernel::rdna("gfx1201", Wave32).with_waves(2);
    let exchange = "ds_store_b32 v1, v0; @; s_barrier_wait -1; v_xor_b32 v1, 128, v1; ds_load_b32 v2, v1";
    let right = "s_wait_dscnt 0; s_barrier_signal -1";
    assert_eq!(kernel.after(v(2), &exchange.replace('@', right)), by_lane(Wave32, |lane| lane));
    let cause = kernel.cause_with(exchange, right, "s_barrier_signal -1; s_wait_dscnt 0");
    assert_matches!(cause, Cause::PendingLdsStore { .. });
    for wrong in ["s_barrier_wait -1", "s_barrier_signal -1", "s_barrier_signal -1; s_barrier_signal -1"] {
        assert_matches!(kernel.cause(wrong), Some(Cause::BadBarrier(_)));
    }
}

#[test]
fn a_wave_may_pass_the_barrier_while_another_is_between_its_signal_and_its_wait() {
    // The first wave spins on a flag that the second sets after the barrier.
    let text = "v_mov_b32 v2, 0; v_mov_b32 v3, 1; ds_store_b32 v2, v2; s_wait_dscnt 0; s_barrier_signal -1
        ; v_cmp_lt_u32 vcc_lo, 31, v0; s_cbranch_vccnz 5
        ; ds_load_b32 v4, v2; s_wait_dscnt 0; v_cmp_eq_u32 vcc_lo, 0, v4; s_cbranch_vccnz -5
        ; s_barrier_wait -1; ds_store_b32 v2, v3";
    let mut kernel = TestKernel::rdna("gfx1201", Wave32).with_waves(2);
    kernel.launch.max_steps = 100_000;
    assert_eq!(kernel.cause(text), None);
}

#[test]
fn one_wave_is_the_first_to_signal() {
    let mut kernel = TestKernel::rdna("gfx1201", Wave32).with_waves(2);
    let text = "s_barrier_signal_isfirst -1; @; s_cselect_b32 s12, 1, 0
        ; v_mov_b32 v2, s12; global_store_b32 v1, v2, s[10:11]";
    assert_matches!(kernel.cause(&text.replace('@', "")), Some(Cause::PendingLoad { register: Reg::SCC, .. }));
    assert_eq!(kernel.cause(&text.replace('@', "s_barrier_wait -1")), None);
    assert_eq!(kernel.buffer()[31..33], [1, 0]);
}

#[test]
fn a_clause_has_instructions_of_one_kind() {
    let mut kernel = TestKernel::rdna("gfx1100", Wave32);
    let text = "s_clause 2; global_load_b32 v2, v1, s[10:11]; s_nop 0; @; s_mov_b32 s12, 0";
    for wrong in ["global_store_b32 v1, v0, s[10:11]", "ds_load_b32 v3, v1", "s_clause 1", ""] {
        assert_matches!(kernel.cause_with(text, "scratch_load_b32 v3, off, off", wrong), Cause::BadClause(_));
    }
    let mixed = "s_clause 1; global_atomic_add v1, v0, s[10:11]; global_load_dword v2, v1, s[10:11]";
    assert_eq!(TestKernel::rdna("gfx1030", Wave32).cause(mixed), None);
    assert_matches!(kernel.cause(mixed), Some(Cause::BadClause(_)));
    for wrong in ["s_clause 0", "s_clause 63", "s_clause 1; s_nop 0"] {
        assert_matches!(kernel.cause_with("@; v_nop; v_nop", "s_clause 1", wrong), Cause::BadClause(_));
    }
}

#[test]
fn a_wave_that_gives_up_its_vgprs_can_only_end() {
    let mut kernel = TestKernel::rdna("gfx1100", Wave32);
    let cause = kernel.cause_with("s_sendmsg sendmsg(MSG_DEALLOC_VGPRS); @", "s_nop 0", "v_mov_b32 v2, 0");
    assert_eq!(cause, Cause::AfterDeallocation);
    let text = "scratch_store_b32 off, v0, off; @; s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)";
    let cause = kernel.cause_with(text, "s_waitcnt_vscnt null, 0", "s_waitcnt vmcnt(0)");
    assert_matches!(cause, Cause::PendingScratchStore { .. });
}
