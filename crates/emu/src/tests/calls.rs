//! What a callee must preserve.

use wavelift_isa::Opcode::*;

use super::*;

/// Calls `body` with only lane 0 active, on a processor with 56 SGPRs and 48 VGPRs.
fn call(checks_calls: bool, body: &[Inst]) -> Result<Outcome, Error> {
    let mut kernel = TestKernel::new("gfx900");
    kernel.entry.descriptor.set(Field::SGPR_BLOCKS, 6);
    kernel.entry.descriptor.set(Field::VGPR_BLOCKS, 11);
    kernel.launch.checks_calls = checks_calls;
    let caller = [
        op(s_mov_b64, [EXEC, c(1)]),
        op(s_getpc_b64, [s(16)]),
        op(s_add_u32, [s(16), s(16), c(16)]),
        op(s_addc_u32, [s(17), s(17), c(0)]),
        op(s_swappc_b64, [s(30), s(16)]),
        op(s_endpgm, []),
    ];
    kernel.run(&[&caller, body, &[op(s_setpc_b64, [s(30)])]].concat())
}

#[test]
fn a_callee_may_overwrite_the_active_lanes_of_caller_saved_registers() {
    let outcome = call(true, &[op(s_mov_b32, [s(40), c(7)]), op(v_mov_b32, [v(39), c(7)])]).unwrap();
    assert_eq!(outcome.registers.values(Reg::vgpr(39)).unwrap()[0], 7);
}

#[test]
fn a_callee_must_preserve_the_rest() {
    for (inst, register, lane) in [
        (op(s_mov_b64, [EXEC, c(3)]), Reg::EXEC, None),
        (op(s_mov_b32, [s(32), c(7)]), Reg::sgpr(32), None),
        (op(s_mov_b32, [s(48), c(7)]), Reg::sgpr(48), None),
        (op(v_mov_b32, [v(40), c(7)]), Reg::vgpr(40), Some(0)),
        (op(v_writelane_b32, [v(2), c(7), c(5)]), Reg::vgpr(2), Some(5)),
    ] {
        assert!(call(false, &[inst]).is_ok());
        let Err(Error::Fault(fault)) = call(true, &[inst]) else { panic!("{register} should fault") };
        assert_eq!((fault.cause, fault.lane), (Cause::NotPreserved { register }, lane));
    }
}
