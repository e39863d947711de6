//! Accesses through descriptors that the code makes itself. Byte `n` of the buffer starts as `n`.

use wavelift_isa::Opcode::*;

use super::*;

const DESCRIPTOR: Operand = s(12);
/// Word 3 for 32-bit floats, with every `dst_sel` zero.
const PLAIN: u32 = 0x2_7000;
const XYZW: u32 = 0xfac;
const ADD_LANE: u32 = 1 << 23;
const SWIZZLED: u32 = 1 << 15;
const PROCESSORS: [&str; 5] = ["gfx600", "gfx700", "gfx803", "gfx900", "gfx942"];

/// The buffer's first contents at an offset.
fn dword_at(offset: u8) -> u32 {
    u32::from_le_bytes([offset, offset + 1, offset + 2, offset + 3])
}

/// Makes [`DESCRIPTOR`]. `stride` is the top half of word 1.
fn describe(stride: u32, records: u32, word_3: u32) -> Vec<Inst> {
    vec![
        op(s_mov_b64, [DESCRIPTOR, BUFFER]),
        op(s_or_b32, [s(13), s(13), c(stride << 16)]),
        op(s_mov_b32, [s(14), c(records)]),
        op(s_mov_b32, [s(15), c(word_3)]),
        op(s_nop, [c(3)]),
    ]
}

fn set(register: u16, value: u32) -> Inst {
    Inst { form: Form::Native, ..op(v_mov_b32, [v(register), c(value)]) }
}

/// An access with data from `v4` on, at the offset in `v1`.
fn by_offset(opcode: Opcode, immediate: i32, scalar: u32) -> Inst {
    op(opcode, [v(4), v(1), DESCRIPTOR, c(scalar)]).with(Modifiers { offen: true, ..immediate_offset(immediate) })
}

/// The same with the lane's number as the index.
fn by_index(opcode: Opcode, immediate: i32) -> Inst {
    op(opcode, [v(4), v(0), DESCRIPTOR, c(0)]).with(Modifiers { idxen: true, ..immediate_offset(immediate) })
}

fn with_lanes(processor: &str, lanes: u32) -> TestKernel {
    let mut kernel = TestKernel::new(processor);
    kernel.launch.grid = vec![lanes];
    kernel
}

fn with(descriptor: Vec<Inst>, code: &[Inst]) -> Vec<Inst> {
    [&descriptor[..], code].concat()
}

#[test]
fn each_dword_of_a_raw_access_has_its_own_check() {
    for processor in PROCESSORS {
        let mut kernel = with_lanes(processor, 1);
        let load = with(describe(0, 16, PLAIN), &[by_offset(buffer_load_dwordx4, 8, 0)]);
        assert_eq!([4, 5, 6, 7].map(|number| kernel.values(v(number), &load)[0]), [dword_at(8), dword_at(12), 0, 0]);
        let scalar =
            with(describe(0, 16, PLAIN), &[op(s_buffer_load_dwordx2, [s(16), DESCRIPTOR]).with(immediate_offset(12))]);
        assert_eq!([16, 17].map(|number| kernel.values(s(number), &scalar)[0]), [dword_at(12), 0]);
        kernel.passes(&with(describe(0, 16, PLAIN), &[set(4, 7), set(5, 8), by_offset(buffer_store_dwordx2, 12, 0)]));
        assert_eq!(kernel.buffer()[3..5], [7, dword_at(16)]);
    }
}

#[test]
fn a_huge_offset_masks_an_access_and_the_immediate_wraps() {
    for processor in PROCESSORS {
        let mut kernel = with_lanes(processor, 1);
        let at_offset = |offset, access| with(describe(0, 0x7fff_fffe, PLAIN), &[set(1, offset), set(4, 1), access]);
        let mut add = by_offset(buffer_atomic_add, 0, 0);
        add.mods.glc = true;
        assert_eq!(kernel.values(v(4), &at_offset(1 << 31, by_offset(buffer_load_dword, 4, 0)))[0], 0);
        assert_eq!(kernel.values(v(4), &at_offset(1 << 31, add))[0], 0);
        assert_eq!(kernel.values(v(4), &at_offset(-4i32 as u32, by_offset(buffer_load_dword, 12, 0)))[0], dword_at(8));
        assert_eq!(kernel.values(v(4), &with(describe(0, 0, 0), &[by_offset(buffer_load_dword, 0, 0)]))[0], 0);
    }
}

#[test]
fn the_scalar_offset_is_checked_only_before_gfx9() {
    let load = with(describe(0, 8, PLAIN), &[by_offset(buffer_load_dword, 0, 4)]);
    assert_eq!(with_lanes("gfx803", 3).values(v(4), &load)[..3], [dword_at(4), 0, 0]);
    assert_eq!(with_lanes("gfx900", 3).values(v(4), &load)[..3], [dword_at(4), dword_at(8), 0]);
}

#[test]
fn what_a_structured_buffer_counts_depends_on_the_generation() {
    let loaded = |processor, records, immediate| {
        let load = with(describe(8, records, PLAIN), &[by_index(buffer_load_dword, immediate)]);
        with_lanes(processor, 3).values(v(4), &load)[..3].to_vec()
    };
    for (processor, records) in [("gfx700", 2), ("gfx803", 16), ("gfx900", 2), ("gfx942", 2)] {
        assert_eq!(loaded(processor, records, 4), [dword_at(4), dword_at(12), 0]);
    }
    assert_eq!(loaded("gfx700", 2, 8), [0, 0, 0]);
    assert_eq!(loaded("gfx900", 2, 8), [dword_at(8), dword_at(16), 0]);
}

#[test]
fn swizzling_interleaves_records_and_lanes_can_add_their_number() {
    const ELEMENTS_OF_4: u32 = 1 << 19;
    for (processor, element) in [("gfx700", ELEMENTS_OF_4), ("gfx803", ELEMENTS_OF_4), ("gfx942", 0)] {
        let access = |opcode| with(describe(SWIZZLED | 8, 10, PLAIN | element), &[by_index(opcode, 4)]);
        let values = with_lanes(processor, 11).values(v(4), &access(buffer_load_dword));
        assert_eq!(
            [0, 1, 7, 8, 10].map(|lane| values[lane]),
            [dword_at(32), dword_at(36), dword_at(60), dword_at(96), 0]
        );
        let wide = with_lanes(processor, 1).fault(&access(buffer_load_dwordx2));
        assert_eq!(wide.cause, Cause::CrossesElement { element_size: 4 });
    }
    let private = with(describe(12, 0, ADD_LANE), &[op(buffer_load_dword, [v(4), OFF, DESCRIPTOR, c(0)])]);
    assert_eq!(with_lanes("gfx900", 2).values(v(4), &private)[..2], [dword_at(0), dword_at(12)]);
}

#[test]
fn float_atomics_add_through_a_descriptor() {
    let mut kernel = with_lanes("gfx90a", 3);
    kernel.arguments = vec![Argument::Buffer(vec![0; 16])];
    let add = |opcode, offset| op(opcode, [v(4), OFF, DESCRIPTOR, c(0)]).with(immediate_offset(offset));
    let code = [
        set(4, 1.5f32.to_bits()),
        add(buffer_atomic_add_f32, 0),
        set(4, 0x4000_3c00),
        add(buffer_atomic_pk_add_f16, 4),
        set(4, 0),
        set(5, 0x4000_0000),
        add(buffer_atomic_add_f64, 8),
    ];
    kernel.passes(&with(describe(0, 16, PLAIN), &code));
    assert_eq!(kernel.buffer(), [4.5f32.to_bits(), 0x4600_4200, 0, 0x4018_0000]);
}

fn format(data: u32, number: u32, selects: u32) -> Vec<Inst> {
    describe(0, 4, data << 15 | number << 12 | selects)
}

#[test]
fn format_loads_convert_and_select() {
    let loaded = |descriptor, offset| {
        let mut kernel = with_lanes("gfx900", 1);
        kernel.arguments = vec![Argument::Buffer(vec![0xff, 0x80, 0x00, 0x3c])];
        let code = with(descriptor, &[by_offset(buffer_load_format_xyzw, offset, 0)]);
        [4, 5, 6, 7].map(|number| kernel.values(v(number), &code)[0])
    };
    let floats = |values: [f32; 4]| values.map(f32::to_bits);
    assert_eq!(loaded(format(10, 0, XYZW), 0), floats([1.0, 128.0 / 255.0, 0.0, 60.0 / 255.0]));
    assert_eq!(loaded(format(10, 1, XYZW), 0), floats([-1.0 / 127.0, -1.0, 0.0, 60.0 / 127.0]));
    assert_eq!(loaded(format(10, 3, XYZW), 0), floats([-1.0, -128.0, 0.0, 60.0]));
    assert_eq!(loaded(format(9, 4, XYZW), 0), [0xff, 0x20, 0x3c0, 0]);
    assert_eq!(loaded(format(5, 5, 0o1045), 0), [0x3c00, 0xffff_80ff, 0, 1]);
    assert_eq!(loaded(format(5, 7, 0o1055), 0), floats([1.0, 1.0, 0.0, 1.0]));
    assert_eq!(loaded(format(5, 7, 0o1055), 4), floats([0.0, 0.0, 0.0, 1.0]));
    let fault = with_lanes("gfx900", 1).fault(&with(format(6, 7, XYZW), &[by_offset(buffer_load_format_x, 0, 0)]));
    assert_eq!(fault.cause, Cause::UnsupportedFormat { data: "10_11_11", number: "FLOAT" });
}

#[test]
fn format_stores_convert_and_saturate() {
    let stored = |descriptor, values: [u32; 4]| {
        let mut kernel = with_lanes("gfx803", 2);
        let data = (4..).zip(values).map(|(number, value)| set(number, value));
        kernel.passes(&with(descriptor, &data.chain([by_offset(buffer_store_format_xyzw, 0, 0)]).collect::<Vec<_>>()));
        assert_eq!(kernel.buffer()[1], dword_at(4));
        kernel.buffer()[0]
    };
    let floats = [0.5, 2.0, -2.0, 0.25].map(f32::to_bits);
    assert_eq!(stored(format(10, 0, XYZW), floats), 0x4000_ff80);
    assert_eq!(stored(format(10, 1, XYZW), floats), 0x2081_7f40);
    assert_eq!(stored(format(5, 7, XYZW), floats), 0x4000_3800);
    assert_eq!(stored(format(10, 4, 0o7456), [1, 2, 300, 4]), 0x0401_02ff);
}
