//! RDNA's counters, scalar loads, scratch and buffers. The test's buffer has bytes that count up.

use wavelift_isa::{BufferFormat, Generation};

use super::*;

/// The dword at this offset of the buffer.
fn dword_at(offset: u8) -> u32 {
    u32::from_le_bytes([offset, offset + 1, offset + 2, offset + 3])
}

#[test]
fn stores_have_a_counter_of_their_own() {
    let text = "global_load_dword v2, v1, s[10:11]; global_store_dword v1, v0, s[10:11]; @; v_mov_b32 v3, v2";
    for processor in GENERATIONS {
        let waits = match processor {
            "gfx1201" => ["s_wait_loadcnt 0", "s_wait_loadcnt 1", "s_wait_storecnt 0"],
            _ => ["s_waitcnt vmcnt(0)", "s_waitcnt vmcnt(1)", "s_waitcnt_vscnt null, 0"],
        };
        for wrong in &waits[1..] {
            let cause = TestKernel::rdna(processor, Wave32).cause_with(text, waits[0], wrong);
            assert_matches!(cause, Cause::PendingLoad { .. });
        }
    }
}

#[test]
fn gfx12_counts_lds_apart_from_scalar_loads() {
    let text = "ds_load_b32 v2, v1; ds_load_b32 v3, v1; s_load_b32 s12, s[10:11], 0; @; v_mov_b32 v4, v2";
    let cause = TestKernel::rdna("gfx1201", Wave32).cause_with(text, "s_wait_dscnt 1", "s_wait_kmcnt 0");
    assert_matches!(cause, Cause::PendingLoad { .. });
    let cause = TestKernel::rdna("gfx1100", Wave32).cause_with(text, "s_waitcnt lgkmcnt(0)", "s_waitcnt lgkmcnt(1)");
    assert_matches!(cause, Cause::PendingLoad { .. });
}

#[test]
fn a_flat_load_is_in_order_on_both_of_its_counters() {
    let text = "v_mov_b32 v4, s10; v_mov_b32 v5, s11; flat_load_b32 v2, v[4:5]; flat_load_b32 v3, v[4:5]
        ; @; v_mov_b32 v6, v2";
    for wrong in ["s_wait_loadcnt 0", "s_wait_dscnt 0"] {
        let cause = TestKernel::rdna("gfx1201", Wave32).cause_with(text, "s_wait_loadcnt_dscnt 0x101", wrong);
        assert_matches!(cause, Cause::PendingLoad { .. });
    }
}

#[test]
fn on_gfx12_a_load_cannot_overwrite_the_result_of_another() {
    let text = "global_load_b32 v2, v1, s[10:11]; global_load_b32 v2, v1, s[10:11]";
    assert_eq!(TestKernel::rdna("gfx1100", Wave32).cause(text), None);
    assert_matches!(TestKernel::rdna("gfx1201", Wave32).cause(text), Some(Cause::PendingLoad { .. }));
}

#[test]
fn a_work_group_on_two_compute_units_waits_for_stores_before_a_barrier() {
    let text = "global_store_dword v1, v0, s[10:11]; @; s_barrier; buffer_gl0_inv
        ; v_xor_b32 v1, 128, v1; global_load_dword v2, v1, s[10:11]";
    let mut kernel = TestKernel::rdna("gfx1030", Wave32).with_waves(2);
    let cause = kernel.cause_with(text, "s_waitcnt_vscnt null, 0", "s_waitcnt vmcnt(0)");
    assert_matches!(cause, Cause::PendingGlobalStore { wave: 1, .. });
    kernel.entry.descriptor.set(Field::WGP_MODE, 0);
    assert_eq!(kernel.cause(&text.replace('@', "")), None);
}

#[test]
fn scalar_loads_of_gfx12() {
    let mut kernel = TestKernel::rdna("gfx1201", Wave32);
    for (load, expected) in [("u8", 0x82), ("i8", 0xffff_ff82), ("u16", 0x8382), ("i16", 0xffff_8382)] {
        assert_eq!(kernel.after(s(12), &format!("s_load_{load} s12, s[10:11], 0x82")), [expected]);
    }
    assert_eq!(kernel.after(s(14), "s_load_b96 s[12:14], s[10:11], 4"), [dword_at(12)]);
    let descriptor = "s_mov_b64 s[16:17], s[10:11]; s_mov_b64 s[18:19], 7";
    for (offset, expected) in [(6, 6), (7, 0)] {
        assert_eq!(kernel.after(s(12), &format!("{descriptor}; s_buffer_load_u8 s12, s[16:19], {offset}")), [expected]);
    }
    assert_matches!(kernel.cause_with("s_load_u16 s12, s[10:11], @", "2", "1"), Cause::Misaligned { .. });
    let cause = kernel.cause_with("s_or_b32 s10, s10, 2; s_load_@ s12, s[10:11], 2", "u16", "b32");
    assert_matches!(cause, Cause::Undefined(_));
}

#[test]
fn gfx10_sets_scratch_up_itself() {
    for size in WaveSize::ALL {
        let mut kernel = TestKernel::rdna("gfx1030", size).with_waves(2);
        // The scalar offset counts the bytes of all lanes.
        let text = format!(
            "s_add_u32 s6, s6, s9; s_addc_u32 s7, s7, 0; s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s6; @
            ; s_movk_i32 s12, {}; buffer_store_dword v0, off, s[0:3], s12; scratch_load_dword v2, off, off offset:8",
            8 * size.lanes()
        );
        let right = "s_setreg_b32 hwreg(HW_REG_FLAT_SCR_HI), s7";
        assert_eq!(kernel.after(v(2), &text.replace('@', right)), by_lane(size, |lane| size.lanes() + lane));
        assert_eq!(kernel.cause_with(&text, right, ""), Cause::BadScratchSetUp("flat_scratch"));
    }
}

#[test]
fn gfx11_restricts_the_parts_of_a_scratch_address() {
    let text = "v_mov_b32 v2, @; s_mov_b32 s12, 6; scratch_store_b8 v2, v0, s12";
    let mut kernel = TestKernel::rdna("gfx1100", Wave32);
    assert_matches!(kernel.cause_with(text, "1", "2"), Cause::Undefined(_));
    assert_eq!(kernel.cause_with(text, "4", "-4"), Cause::NegativeBase);
    let mut kernel = TestKernel::rdna("gfx1201", Wave32);
    assert_matches!(kernel.cause_with(text, "-2", "-7"), Cause::OutsideScratch { .. });
}

/// A descriptor of the test's buffer in `s[16:19]`. `stride` has the swizzle bits too, and `fields` is its last word.
fn descriptor(stride: u32, records: u32, fields: u32) -> String {
    format!(
        "s_mov_b32 s16, s10; s_or_b32 s17, s11, {}; s_mov_b32 s18, {records}; s_mov_b32 s19, {fields}",
        stride << 16
    )
}

const FLOAT_32: u32 = 22 << 12;

#[test]
fn oob_select_chooses_the_range_check() {
    // Each lane has its number as the index. The first number is how many lanes are in range.
    let cases = [
        ("gfx1100", 3, 0, 3, 4),
        ("gfx1100", 0, 0, 3, 6),
        ("gfx1030", 3, 0, 3, 6),
        ("gfx1030", 0, 0, 3, 8),
        ("gfx1100", 3, 1, 3, 8),
        ("gfx1100", 32, 2, 3, 8),
        ("gfx1100", 0, 2, 0, 8),
        ("gfx1201", 32, 3, 16, 8),
        ("gfx1201", 0, 3, 15, 8),
    ];
    for (processor, lanes, select, records, offset) in cases {
        let set_up = descriptor(8, records, select << 28 | FLOAT_32);
        let text = format!("{set_up}; s_mov_b32 s12, 4; buffer_load_dword v2, v0, s[16:19], s12 idxen offset:{offset}");
        let found = TestKernel::rdna(processor, Wave32).after(v(2), &text);
        assert_eq!(found.iter().filter(|&&value| value != 0).count(), lanes, "{processor} {select} {offset}");
    }
    let text = format!("{}; buffer_load_b64 v[2:3], off, s[16:19], 0", descriptor(0, 7, 3 << 28 | FLOAT_32));
    let found = [v(2), v(3)].map(|register| TestKernel::rdna("gfx1100", Wave32).after(register, &text)[0]);
    assert_eq!(found, [dword_at(0), 0]);
}

#[test]
fn strides_and_swizzles() {
    let lane_1 = |processor, stride, fields: u32| {
        let set_up = descriptor(stride, 2, 1 << 28 | FLOAT_32 | fields);
        let text = format!("{set_up}; s_mov_b32 s12, 4; buffer_load_dword v2, v0, s[16:19], s12 idxen");
        TestKernel::rdna(processor, Wave32).after(v(2), &text)[1]
    };
    assert_eq!(lane_1("gfx1201", 4, 2 << 18), dword_at(32 + 4));
    assert_eq!(lane_1("gfx1030", 0x8000 | 32, 0), dword_at(4 + 4));
    assert_eq!(lane_1("gfx1100", 0x4000 | 32, 0), dword_at(4 + 4));
    assert_eq!(lane_1("gfx1100", 0xc000 | 32, 0), dword_at(16 + 4));
    assert_eq!(lane_1("gfx1201", 0x4000 | 32, 0), dword_at(8 * 4 + 4));

    for (stride, fields) in [(0x8000, FLOAT_32), (0, 0), (0, 1 << 31 | FLOAT_32)] {
        let text = format!("{}; buffer_load_b32 v2, off, s[16:19], 0", descriptor(stride, 4, 1 << 28 | fields));
        assert_matches!(TestKernel::rdna("gfx1100", Wave32).cause(&text), Some(Cause::BadDescriptor(_)));
    }
}

#[test]
fn formats_have_each_generations_numbers() {
    // 16_FLOAT, 2_10_10_10_UNORM and 32_32_32_32_FLOAT, as the manuals number them and as GCN's fields.
    for (generation, numbers) in [(Generation::Gfx10, [13, 50, 77]), (Generation::Gfx11, [13, 36, 63])] {
        let found = numbers.map(|number| BufferFormat::of_word_3(number << 12, generation));
        assert_eq!(found, [(2, 7), (9, 0), (14, 7)].map(|(data, number)| BufferFormat { data, number }));
    }
    // 8_8_8_8_UINT, with each channel in its own place.
    for (processor, format, stored) in [("gfx1030", 60, 0x09), ("gfx1100", 46, 0x09), ("gfx1201", 46, 0x0909_0909)] {
        let set_up = descriptor(0, 8, 3 << 28 | format << 12 | 0xfac);
        let mut kernel = TestKernel::rdna(processor, Wave32);
        let text = format!(
            "{set_up}; buffer_load_format_xy v[2:3], off, s[16:19], null offset:4
            ; v_mov_b32 v4, 9; buffer_store_format_x v4, off, s[16:19], null"
        );
        assert_eq!(kernel.after(v(3), &text)[0], 5);
        assert_eq!(kernel.buffer()[0], stored, "{processor}");
    }
}

#[test]
fn atomics_of_gfx12() {
    // The buffer starts with 0x03020100, a small normal float.
    let cases = [
        ("cond_sub_u32", 0x100, 0x0302_0000),
        ("cond_sub_u32", 0x0400_0000, 0x0302_0100),
        ("sub_clamp_u32", 0x0400_0000, 0),
        ("min_num_f32", 1, 1),
        ("min_num_f32", 0x7f80_0001, 0x0302_0100),
    ];
    for (operation, data, expected) in cases {
        let mut kernel = TestKernel::rdna("gfx1201", Wave32);
        let atomic = format!("global_atomic_{operation} v3, v1, v2, s[10:11] th:TH_ATOMIC_RETURN");
        assert_eq!(kernel.cause(&format!("s_denorm_mode 0; v_mov_b32 v2, {data}; {atomic}")), None);
        assert_eq!(kernel.buffer()[0], expected, "{operation}");
    }
}
