//! What memory instructions read and write.

use wavelift_isa::Opcode::*;

use super::*;

fn set(register: u16, value: u32) -> Inst {
    op(v_mov_b32, [v(register), c(value)])
}

#[test]
fn narrow_loads_extend_or_merge() {
    let loaded = |processor, opcode| {
        let code = [set(2, u32::MAX - 1), op(opcode, [v(2), v(1), BUFFER])];
        TestKernel::new(processor).values(v(2), &code)[32]
    };
    assert_eq!(loaded("gfx900", global_load_ubyte), 0x80);
    assert_eq!(loaded("gfx900", global_load_sshort), 0xffff_8180);
    assert_eq!(loaded("gfx900", global_load_ubyte_d16), 0xffff_0080);
    assert_eq!(loaded("gfx900", global_load_sbyte_d16_hi), 0xff80_fffe);
    // With SRAMECC either on or off, the other half is neither sure to stay nor sure to be cleared.
    assert_eq!(loaded("gfx906", global_load_ubyte_d16), 0xdead_0080);
}

#[test]
fn atomics_go_lane_by_lane() {
    let outcome = |opcode, data: [u32; 2]| {
        let mut kernel = TestKernel::new("gfx900");
        kernel.arguments = vec![Argument::Buffer(vec![2, 0, 0, 0])];
        kernel.launch.grid = vec![3];
        let atomic = op(opcode, [v(4), v(1), v(2), BUFFER]).with(Modifiers { glc: true, ..Modifiers::default() });
        let old = kernel.values(v(4), &[set(1, 0), set(2, data[0]), set(3, data[1]), atomic]);
        [old[0], old[1], old[2], kernel.buffer()[0]]
    };
    assert_eq!(outcome(global_atomic_add, [5, 0]), [2, 7, 12, 17]);
    assert_eq!(outcome(global_atomic_inc, [3, 0]), [2, 3, 0, 1]);
    assert_eq!(outcome(global_atomic_dec, [9, 0]), [2, 1, 0, 9]);
    assert_eq!(outcome(global_atomic_smin, [u32::MAX, 0])[3], u32::MAX);
    assert_eq!(outcome(global_atomic_umin, [u32::MAX, 0])[3], 2);
    assert_eq!(outcome(global_atomic_cmpswap, [7, 2]), [2, 7, 7, 7]);
    assert_eq!(outcome(global_atomic_cmpswap, [2, 7]), [2, 2, 2, 2]);
}

#[test]
fn lds_pairs_and_atomics() {
    let mut kernel = TestKernel::new("gfx803");
    let write = op(ds_write_b32, [v(1), v(0)]);
    let read = op(ds_read_b32, [v(2), v(1)]);
    let pair = op(ds_write2st64_b32, [v(1), v(0), v(1)]).with(Modifiers { offset1: 1, ..immediate_offset(0) });
    let onto_address = op(ds_read2_b32, [v(1), v(1)]).with(Modifiers { offset1: 64, ..immediate_offset(1) });
    assert_eq!(kernel.values(v(1), &[pair, onto_address])[..3], [1, 2, 3]);
    assert_eq!(kernel.values(v(2), &[pair, onto_address])[..3], [0, 4, 8]);
    assert_eq!(
        kernel.values(v(2), &[write, set(3, 1), set(4, 9), op(ds_cmpst_b32, [v(1), v(3), v(4)]), read])[..3],
        [0, 9, 2]
    );
    let half = [set(3, 0.5f32.to_bits()), op(ds_write_b32, [v(1), v(3)]), op(ds_add_f32, [v(1), v(3)]), read];
    assert_eq!(kernel.values(v(2), &half)[0], 1f32.to_bits());
}

#[test]
fn lanes_exchange_values() {
    let mut kernel = TestKernel::new("gfx900");
    assert_eq!(
        kernel.values(v(2), &[op(ds_bpermute_b32, [v(2), v(1), v(0)]).with(immediate_offset(4))])[62..],
        [63, 0]
    );
    assert_eq!(kernel.values(v(2), &[op(ds_permute_b32, [v(2), v(1), v(0)]).with(immediate_offset(4))])[..2], [63, 0]);
    assert_eq!(
        kernel.values(v(2), &[op(ds_swizzle_b32, [v(2), v(0)]).with(immediate_offset(0x041f))])[32..36],
        [33, 32, 35, 34]
    );
    let mut swizzled =
        |pattern| kernel.values(v(2), &[op(ds_swizzle_b32, [v(2), v(0)]).with(immediate_offset(pattern))]);
    assert_eq!(swizzled(0x801b)[36..40], [39, 38, 37, 36]);
    assert_eq!(swizzled(0xc020)[30..34], [31, 0, 33, 34]);
    assert_eq!(swizzled(0xc420)[..2], [31, 0]);
    assert_eq!(swizzled(0xe000)[32..36], [32, 48, 40, 56]);
}

#[test]
fn inactive_lanes_give_zero_and_take_nothing() {
    let moved = |inst: Inst| {
        let code = [op(v_add_u32, [v(3), c(10), v(0)]), set(2, 7), op(s_mov_b64, [EXEC, c(0b1011)]), inst];
        TestKernel::new("gfx900").values(v(2), &code)[..4].to_vec()
    };
    assert_eq!(moved(op(ds_bpermute_b32, [v(2), v(1), v(3)]).with(immediate_offset(4))), [11, 0, 7, 0]);
    assert_eq!(moved(op(ds_permute_b32, [v(2), v(1), v(3)]).with(immediate_offset(4))), [0, 10, 7, 0]);
    assert_eq!(moved(op(ds_swizzle_b32, [v(2), v(3)]).with(immediate_offset(0x041f))), [11, 10, 7, 0]);
}

#[test]
fn a_flat_pointer_sees_the_same_scratch_as_a_buffer_instruction() {
    let [a, b] = FLAT_SCRATCH_INIT;
    let low = Reg::FLAT_SCRATCH.into();
    let high = Reg::FLAT_SCRATCH_HI.into();
    let old = [op(s_mov_b32, [low, b]), op(s_add_u32, [a, a, WAVE_OFFSET]), op(s_lshr_b32, [high, a, c(8)])];
    let new = [op(s_nop, [c(0)]), op(s_add_u32, [low, a, WAVE_OFFSET]), op(s_addc_u32, [high, b, c(0)])];
    for (processor, set_up) in [("gfx700", old), ("gfx803", old), ("gfx900", new)] {
        let mut kernel = TestKernel::new(processor);
        // A scalar offset counts bytes of the whole wave, so 256 stands for 4 in each lane.
        let store = [
            op(s_mov_b32, [s(12), c(256)]),
            op(buffer_store_dword, [v(1), OFF, SCRATCH, s(12)]).with(immediate_offset(4)),
        ];
        let aperture = [op(s_mov_b32, [s(13), c(crate::memory::PRIVATE_APERTURE)]), op(v_mov_b32, [v(3), s(13)])];
        let code = [&set_up[..], &store, &aperture, &[set(2, 8), op(flat_load_dword, [v(4), v(2)])]].concat();
        assert_eq!(kernel.values(v(4), &code)[..3], [0, 4, 8]);
        assert_eq!(kernel.fault_without(2, &code), Cause::BadScratchSetUp("flat_scratch"));
    }
}

#[test]
fn a_buffer_descriptor_bounds_offsets_but_not_64_bit_addresses() {
    let mut kernel = TestKernel::new("gfx700");
    let descriptor = |format| {
        [op(s_mov_b64, [s(12), BUFFER]), op(s_mov_b32, [s(14), c(8)]), op(s_mov_b32, [s(15), c(format)]), set(2, 0)]
    };
    let load = |format, mods| {
        [&descriptor(format)[..], &[op(buffer_load_ubyte, [v(4), v(1), s(12), c(1)]).with(mods)]].concat()
    };
    assert_eq!(kernel.values(v(4), &load(0xf000, Modifiers { offen: true, ..immediate_offset(2) }))[..3], [3, 7, 0]);
    assert_eq!(kernel.values(v(4), &load(0xf000, Modifiers { addr64: true, ..immediate_offset(2) }))[..3], [3, 7, 11]);
    assert_eq!(
        kernel.fault(&load(0, Modifiers { addr64: true, ..immediate_offset(2) })).cause,
        Cause::BadDescriptor("its data format is 0")
    );
}

#[test]
fn registers_lds_and_scratch_start_as_noise() {
    let mut kernel = TestKernel::new("gfx900");
    for code in [op(s_nop, [c(0)]), op(ds_read_b32, [v(2), v(1)]), op(buffer_load_dword, [v(2), OFF, SCRATCH, c(0)])] {
        let values = kernel.values(v(2), &[code]);
        assert!(!values.contains(&0) && values[0] != values[1]);
    }
}

#[test]
fn append_and_consume_count_the_active_lanes_once() {
    for processor in ["gfx600", "gfx803", "gfx942"] {
        let mut kernel = TestKernel::new(processor);
        let code = [
            op(ds_write_b32, [v(1), v(0)]),
            op(s_mov_b64, [EXEC, c(0b1110)]),
            op(s_mov_b32, [M0, c(8)]),
            op(ds_append, [v(2)]).with(immediate_offset(12)),
            op(ds_consume, [v(3)]).with(immediate_offset(12)),
            op(ds_append, [v(4)]).with(immediate_offset(12)),
        ];
        assert_eq!([2, 3, 4].map(|number| kernel.values(v(number), &code)[1..4].to_vec()), [[5; 3], [8; 3], [5; 3]]);
        let early = kernel.fault(&[&code[..], &[op(v_mov_b32, [v(5), v(4)])]].concat());
        assert!(matches!(early.cause, Cause::PendingLoad { .. }));
    }
}

#[test]
fn a_wait_count_at_its_maximum_leaves_that_many_in_flight() {
    for (processor, is_lds, limit) in [("gfx803", false, 15), ("gfx900", false, 63), ("gfx803", true, 15)] {
        let mut kernel = TestKernel::new(processor);
        let access = |result| {
            if is_lds {
                op(ds_read_b32, [v(result), v(1)])
            } else {
                op(buffer_load_dword, [v(result), OFF, SCRATCH, c(0)])
            }
        };
        let end = vec![kernel.wait(None, None), op(v_mov_b32, [v(4), v(2)])];
        let code = [vec![access(2)], vec![access(3); limit], end].concat();
        assert!(matches!(kernel.fault_without(1, &code), Cause::PendingLoad { .. }));
    }
}
