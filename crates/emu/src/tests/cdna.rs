//! What gfx908, gfx90a and gfx942 add: AGPRs, packed ids, architected scratch and float atomics.

use wavelift_isa::Opcode::*;

use super::*;
use crate::Cause::*;

fn set(register: Operand, value: u32) -> Inst {
    Inst { form: Form::Native, ..op(v_mov_b32, [register, c(value)]) }
}

#[test]
fn agprs_are_apart_from_vgprs() {
    for processor in ["gfx908", "gfx90a"] {
        let pause = op(s_nop, [c(3)]);
        let write = op(v_accvgpr_write_b32, [a(1), v(0)]);
        let read = op(v_accvgpr_read_b32, [v(2), a(1)]);
        let code = [write, pause, read, op(v_add_u32, [v(2), v(1), v(2)])];
        assert_eq!(TestKernel::new(processor).values(v(2), &code)[..3], [0, 5, 10]);
    }
}

#[test]
fn a_unified_file_is_divided_at_the_accum_offset() {
    let mut kernel = TestKernel::new("gfx90a");
    kernel.entry.descriptor.set(Field::ACCUM_OFFSET, 4);
    let copy = |to, from| [op(v_accvgpr_write_b32, [a(to), v(from)])];
    kernel.passes(&copy(11, 19));
    assert_eq!(kernel.fault(&copy(12, 19)).cause, TooFewRegisters { file: "AGPR", needed: 13, granted: 12 });
    assert_eq!(kernel.fault(&copy(11, 20)).cause, TooFewRegisters { file: "VGPR", needed: 21, granted: 20 });
    assert_eq!(
        TestKernel::new("gfx908").fault(&copy(16, 0)).cause,
        TooFewRegisters { file: "AGPR", needed: 17, granted: 16 }
    );
}

#[test]
fn memory_instructions_reach_agprs_and_need_their_waits() {
    let mut kernel = TestKernel::new("gfx942");
    let store = op(global_store_dword, [v(1), a(3), BUFFER]);
    let code = [op(global_load_dwordx2, [a(2), v(1), BUFFER]), kernel.wait_all(), store];
    kernel.passes(&code);
    assert_eq!(kernel.buffer()[0], 0x0706_0504);
    assert!(matches!(kernel.fault_without(1, &code), PendingLoad { register, .. } if register == Reg::agpr(3)));
}

#[test]
fn a_tuple_must_start_at_an_even_register() {
    let odd = TestKernel::new("gfx908").encode(&[op(v_lshlrev_b64, [v(3), c(1), v(0)]), op(s_endpgm, [])]);
    assert!(TestKernel::new("gfx908").run_bytes(odd.clone()).is_ok());
    let error = TestKernel::new("gfx90a").run_bytes(odd).unwrap_err().to_string();
    assert!(error.contains("misaligned"), "{error}");
}

#[test]
fn shifts_keep_clear_of_what_hardware_gets_wrong() {
    let by = |amount| [op(v_lshrrev_b64, [v(2), v(amount), v(0)])];
    TestKernel::new("gfx90a").passes(&by(7));
    TestKernel::new("gfx942").passes(&by(15));
    assert_eq!(TestKernel::new("gfx90a").fault(&by(15)).cause, ShiftAmountInLastVgpr { register: Reg::vgpr(15) });
    let fault = TestKernel::new("gfx942").fault(&[op(v_lshl_add_u64, [v(2), v(0), v(0), v(0)])]);
    assert_eq!((fault.cause, fault.lane), (ShiftTooFar, Some(5)));
}

#[test]
fn work_item_ids_arrive_packed() {
    let mut kernel = TestKernel::new("gfx90a");
    kernel.launch.block = vec![5, 3, 2];
    assert_eq!(kernel.values(v(0), &[])[29], 4);
    kernel.entry.descriptor.set(Field::WORK_ITEM_IDS, 2);
    assert_eq!(kernel.values(v(0), &[])[29], 4 | 2 << 10 | 1 << 20);
}

#[test]
fn architected_scratch_works_unless_it_is_off_or_spoiled() {
    let mut kernel = TestKernel::new("gfx942");
    let store = op(scratch_store_dword, [OFF, v(1), OFF]).with(immediate_offset(12));
    let load = |lane_part: i32, wave_part: i32| {
        let parts = [set(v(2), lane_part as u32), op(s_mov_b32, [s(12), c(wave_part as u32)])];
        [store, parts[0], parts[1], op(scratch_load_dword, [v(3), v(2), s(12)]).with(immediate_offset(4))]
    };
    assert_eq!(kernel.values(v(3), &load(4, 4))[..3], [0, 4, 8]);
    assert_eq!(kernel.fault(&load(-4, 12)).cause, NegativeBase);
    assert_eq!(kernel.fault(&load(12, -4)).cause, NegativeBase);
    let spoil = op(s_mov_b64, [Reg::FLAT_SCRATCH.into(), c(0)]);
    assert_eq!(kernel.fault(&[spoil, store]).cause, BadScratchSetUp("flat_scratch"));
    kernel.entry.descriptor.set(Field::SCRATCH, 0);
    assert!(matches!(kernel.fault(&[store]).cause, OutsideScratch { granted: 0, .. }));
}

#[test]
fn float_atomics_add_in_every_lane() {
    let total = |processor, opcode, [low, high]: [u32; 2]| {
        let mut kernel = TestKernel::new(processor);
        kernel.arguments[0] = Argument::Buffer(vec![0; 8]);
        kernel.passes(&[set(v(1), 0), set(v(2), low), set(v(3), high), op(opcode, [OFF, v(1), v(2), BUFFER])]);
        kernel.buffer()
    };
    assert_eq!(total("gfx908", global_atomic_add_f32, [0.5f32.to_bits(), 0]), [32f32.to_bits(), 0]);
    assert_eq!(total("gfx90a", global_atomic_pk_add_f16, [0xc000_3c00, 0]), [0xd800_5400, 0]);
    assert_eq!(total("gfx90a", global_atomic_add_f64, [1, 0]), [64, 0]);
    assert_eq!(total("gfx90a", global_atomic_min_f64, [1, 0xbff0_0000]), [1, 0xbff0_0000]);
    // The mode keeps denormals, but only gfx942 does so here.
    assert_eq!(total("gfx90a", global_atomic_add_f32, [1, 0]), [0, 0]);
    assert_eq!(total("gfx942", global_atomic_add_f32, [1, 0]), [64, 0]);
}
