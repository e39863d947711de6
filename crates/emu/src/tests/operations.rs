//! What ALU instructions compute, against values worked out from the instruction set's definitions.

use wavelift_isa::Opcode::*;
use wavelift_isa::{Class, Dpp, DppControl, Feature, Format, Omod, PROCESSORS, Sdwa, Select, Type, Unused};

use super::*;

pub(super) const NEG_1: u64 = u32::MAX as u64;
/// What a result register holds beforehand.
pub(super) const OLD: u64 = 0xaaaa_bbbb;

pub(super) fn f(value: f32) -> u64 {
    value.to_bits().into()
}

pub(super) fn halves(low: f32, high: f32) -> u64 {
    [high, low].iter().fold(0, |bits, value| bits << 16 | u64::from(half::f16::from_f32(*value).to_bits()))
}

/// An instruction with a register of its own for each operand, and VCC for its masks.
pub(super) fn on_registers(opcode: Opcode) -> Inst {
    let is_vector = opcode.row().format.is_valu();
    let operand = |(index, info): (u16, &wavelift_isa::OperandInfo)| match info.class {
        Class::Immediate => c(0),
        Class::Agpr => a(index),
        Class::Null => Reg::NULL.into(),
        _ if opcode.row().names_barrier => c(u32::MAX),
        _ if info.ty == Type::Mask => VCC,
        _ if opcode == v_mqsad_u32_u8 && index == 0 => v(12),
        Class::Vgpr | Class::Any if is_vector => v(2 + 2 * index),
        _ if opcode == v_writelane_b32 => c(0),
        _ => s(12 + 2 * index),
    };
    Inst::new(opcode, &(0..).zip(opcode.row().operands()).map(operand).collect::<Vec<_>>())
}

impl TestKernel {
    /// The first result in lane 0, and the carry or SCC, of an instruction that is given these sources.
    #[track_caller]
    pub(super) fn evaluate(&mut self, mut inst: Inst, sources: &[u64]) -> (u64, bool) {
        let row = inst.row();
        let mut code = vec![op(s_cmp_eq_u32, [c(0), c(1)]), op(s_mov_b64, [VCC, c(0)])];
        let results = (0..row.result_count.into()).map(|index| (index, if index == 0 { OLD } else { 0 }));
        for (index, value) in results.chain((row.result_count.into()..).zip(sources.iter().copied())) {
            let Some(range) = inst.range(index) else {
                inst.operands[index] = Operand::Const(value);
                continue;
            };
            for (reg, dword) in range.regs().zip([value as u32, (value >> 32) as u32]) {
                let mut set = op(if reg.is_vgpr() { v_mov_b32 } else { s_mov_b32 }, [reg.into(), c(dword)]);
                set.form = Form::Native;
                code.push(set);
            }
        }
        let registers = self.passes(&[code, vec![inst]].concat()).registers;
        let lane_0 = |reg| u64::from(registers.values(reg).unwrap()[0]);
        let result_registers = inst.range(0).unwrap().regs().enumerate();
        let result = result_registers.map(|(dword, reg)| lane_0(reg) << (32 * dword)).sum();
        (result, lane_0(if row.format.is_valu() { Reg::VCC } else { Reg::SCC }) & 1 != 0)
    }

    #[track_caller]
    pub(super) fn check(&mut self, mods: Modifiers, cases: &[(Opcode, &[u64], u64)]) {
        for &(opcode, sources, expected) in cases {
            let (found, _) = self.evaluate(on_registers(opcode).with(mods), sources);
            assert!(found == expected, "{opcode:?} {sources:x?} gives {found:#x}, not {expected:#x}");
        }
    }
}

#[test]
fn every_alu_instruction_has_an_operation() {
    let is_alu = |format: Format| format.is_valu() || format.is_salu() || format == Format::Sopp;
    // The rows of the others describe their operations.
    let is_described = |row: &wavelift_isa::Row| row.matrix.is_some() || row.wmma.is_some() || row.conversion.is_some();
    let has_own_code = |row: &wavelift_isa::Row| is_alu(row.format) && row.format != Format::Vopd && !is_described(row);
    for &opcode in Opcode::ALL.iter().filter(|opcode| has_own_code(opcode.row())) {
        let processor = PROCESSORS.iter().rfind(|processor| processor.supports(opcode)).unwrap();
        let mut inst = on_registers(opcode);
        if opcode.row().compares_into_exec() && processor.has(Feature::CmpxWritesOnlyExec) {
            inst.operands[0] = EXEC;
        }
        if opcode.row().format.is_short_valu() && !opcode.row().has_vop3_form_on(processor) {
            inst.form = Form::Native;
        }
        if let Err(Error::Fault(fault)) =
            TestKernel::new(processor.name).run(&[op(s_mov_b32, [M0, c(0)]), op(s_nop, [c(0)]), inst])
        {
            assert_ne!(fault.cause, Cause::Unsupported("this instruction"), "{opcode:?}");
        }
    }
}

#[test]
fn scalar_results_and_scc() {
    let cases: &[(Opcode, &[u64], u64, bool)] = &[
        (s_add_u32, &[NEG_1, 2], 1, true),
        (s_add_i32, &[NEG_1, 2], 1, false),
        (s_add_i32, &[0x7fff_ffff, 1], 0x8000_0000, true),
        (s_sub_u32, &[1, 2], NEG_1, true),
        (s_lshl2_add_u32, &[0x4000_0000, 1], 1, true),
        (s_min_i32, &[NEG_1, 2], NEG_1, true),
        (s_lshl_b32, &[2, 63], 0, false),
        (s_bfe_i32, &[0xf00, 4 << 16 | 8], NEG_1, true),
        (s_bfe_u32, &[0x8000_0000, 32 << 16 | 31], 1, true),
        (s_bfe_u32, &[NEG_1, 5], 0, false),
        (s_bfe_i64, &[0x8000_0000, 32 << 16], 0xffff_ffff_8000_0000, true),
        (s_abs_i32, &[0x8000_0000], 0x8000_0000, true),
        (s_flbit_i32, &[0xffff_0000], 16, false),
        (s_flbit_i32, &[NEG_1], NEG_1, false),
        (s_ff1_i32_b32, &[0], NEG_1, false),
        (s_wqm_b64, &[0x1_0000_0024], 0xf_0000_00ff, true),
        (s_mulk_i32, &[0xffff], 0x5555_4445, false),
        (s_bitset0_b32, &[33], OLD & !2, false),
        (s_mul_hi_i32, &[NEG_1, 1], NEG_1, false),
        (s_andn2_saveexec_b64, &[5], u64::MAX, false),
    ];
    for &(opcode, sources, value, scc) in cases {
        assert_eq!(TestKernel::new("gfx900").evaluate(on_registers(opcode), sources), (value, scc), "{opcode:?}");
    }
    let compare = |opcode| TestKernel::new("gfx900").evaluate(on_registers(opcode), &[NEG_1, 0xffff]).1;
    assert_eq!([s_cmpk_eq_i32, s_cmpk_eq_u32].map(compare), [true, false]);
}

#[test]
fn vector_integers() {
    TestKernel::new("gfx906").check(
        Modifiers::default(),
        &[
            (v_bfe_i32, &[0x80, 4, 4], NEG_1 - 7),
            (v_bfe_i32, &[NEG_1, 4, 32], 0),
            (v_bfe_u32, &[0x8000_0000, 28, 8], 8),
            (v_alignbyte_b32, &[0x1122_3344, 0x5566_7788, 5], 0x4455_6677),
            (v_perm_b32, &[0x1122_3344, 0x5566_8788, 0x0c0d_0804], 0x00ff_ff44),
            (v_bcnt_u32_b32, &[7, 10], 13),
            (v_ffbh_i32, &[0xffff_0000], 16),
            (v_mul_i32_i24, &[0x0180_0000, 2], 0xff00_0000),
            (v_mul_hi_u32_u24, &[NEG_1, NEG_1], 0xffff),
            (v_mad_i64_i32, &[NEG_1, 5, 2], -3i64 as u64),
            (v_lshlrev_b16, &[17, 0xffff_8001], 2),
            (v_ashrrev_i64, &[68, 1 << 63], 0xf8 << 56),
            (v_med3_i32, &[NEG_1, 5, 2], 2),
            (v_sad_u32, &[NEG_1, 1, 0], NEG_1 - 1),
            (v_msad_u8, &[0x0505_0505, 0x0009_0001, 1], 9),
            (v_lerp_u8, &[0x01ff, 0x02ff, 0x0100], 0x02ff),
            (v_cvt_pk_i16_i32, &[0x1_0000, 0x8000_0000], 0x8000_7fff),
            (v_dot4_i32_i8, &[0x0000_02ff, 0x0000_0304, 10], 12),
            (v_dot8_i32_i4, &[0xf1, 0x23, 0], 1),
            (v_subbrev_co_u32, &[1, 5, 1], 3),
            (v_cndmask_b32, &[1, 2, 1], 2),
        ],
    );
    let carry = |opcode, sources: &[u64]| TestKernel::new("gfx900").evaluate(on_registers(opcode), sources);
    assert_eq!(carry(v_addc_co_u32, &[NEG_1, 0, 1]), (0, true));
    assert_eq!(carry(v_mad_u64_u32, &[1, 1, u64::MAX]), (0, true));
}

#[test]
fn clamp_saturates() {
    TestKernel::new("gfx900").check(
        Modifiers { clamp: true, ..Modifiers::default() },
        &[
            (v_add_u32, &[NEG_1, 2], NEG_1),
            (v_sub_co_u32, &[1, 2], 0),
            (v_sub_i32, &[0x8000_0000, 1], 0x8000_0000),
            (v_pk_add_i16, &[0x8000_7fff, 0xffff_0001], 0x8000_7fff),
            (v_add_f32, &[f(1.0), f(0.5)], f(1.0)),
            (v_max_f32, &[f(f32::NAN), f(f32::NAN)], 0),
            (v_pk_mul_f16, &[halves(-1.0, 3.0), halves(1.0, 1.0)], halves(0.0, 1.0)),
        ],
    );
}

#[test]
fn vector_floats() {
    let near_one = f(1.0 + 2f32.powi(-12));
    TestKernel::new("gfx900").check(
        Modifiers::default(),
        &[
            (v_fma_f32, &[near_one, near_one, f(-1.0)], f(2f32.powi(-11) + 2f32.powi(-24))),
            (v_fma_f32, &[near_one, near_one, f(2f32.powi(-80))], f(1.0 + 2f32.powi(-11)) + 1),
            (v_mad_f32, &[near_one, near_one, f(-1.0)], f(2f32.powi(-11))),
            (v_madmk_f32, &[f(2.0), f(3.0), f(1.0)], f(7.0)),
            (v_mul_legacy_f32, &[0, f(f32::INFINITY)], 0),
            (v_cvt_i32_f32, &[f(-1e20)], 0x8000_0000),
            (v_cvt_u32_f32, &[f(f32::NAN)], 0),
            (v_cvt_rpi_i32_f32, &[f(-1.5)], NEG_1),
            (v_cvt_pkrtz_f16_f32, &[f(1e9), f(1.0009)], 0x3c00_7bff),
            (v_rndne_f32, &[f(2.5)], f(2.0)),
            (v_sin_f32, &[f(0.25)], f(1.0)),
            (v_exp_f32, &[f(-130.0)], 0),
            (v_rsq_f32, &[1], f(f32::INFINITY)),
            (v_frexp_exp_i32_f64, &[1], -1073i32 as u32 as u64),
            (v_cmp_class_f32, &[1, 1 << 7], u64::MAX),
            (v_cmp_nlt_f16, &[0x7e00, 0], u64::MAX),
            (v_cubeid_f32, &[f(1.0), f(-3.0), f(2.0)], f(3.0)),
        ],
    );
    let negated_magnitude = Modifiers { abs: 1, neg: 3, ..Modifiers::default() };
    TestKernel::new("gfx900")
        .check(negated_magnitude, &[(v_add_f64, &[(-1.0f64).to_bits(), 2f64.to_bits()], (-3f64).to_bits())]);
}

#[test]
fn denormal_modes_are_honoured() {
    let least_normal = 0x80_0000;
    for (flush_inputs, flush_results) in [(false, false), (false, true), (true, false), (true, true)] {
        let mut kernel = TestKernel::new("gfx900");
        kernel.entry.descriptor.set(Field::DENORMALS_32, Denormals { flush_inputs, flush_results }.bits());
        kernel.check(
            Modifiers::default(),
            &[
                (v_add_f32, &[1, least_normal], least_normal + u64::from(!flush_inputs)),
                (v_mul_f32, &[least_normal, f(0.5)], if flush_results { 0 } else { least_normal / 2 }),
                (v_mad_f32, &[least_normal, f(0.5), 0], 0),
                (v_cndmask_b32, &[1, 2, 0], 1),
                (v_add_f64, &[1, 1], 2),
            ],
        );
    }
    for (processor, expected) in [("gfx803", 1), ("gfx900", 0)] {
        let mut kernel = TestKernel::new(processor);
        kernel.entry.descriptor.set(Field::DENORMALS_32, Denormals::FLUSH.bits());
        kernel.check(Modifiers::default(), &[(v_max_f32, &[1, 1], expected)]);
    }
    let flush = op(s_setreg_imm32_b32, [hwreg(HardwareRegister::MODE, 4, 2), c(0)]);
    assert_eq!(TestKernel::new("gfx803").values(v(2), &[flush, op(v_add_f32, [v(2), c(1), c(1)])])[0], 0);
}

#[test]
fn omod_works_only_without_ieee_mode_and_denormals() {
    let mut kernel = TestKernel::new("gfx900");
    let doubled = Modifiers { omod: Omod::Mul2, ..Modifiers::default() };
    kernel.entry.descriptor.set(Field::DENORMALS_32, Denormals::FLUSH.bits());
    kernel.check(doubled, &[(v_add_f32, &[f(1.0), f(2.0)], f(3.0))]);
    kernel.entry.descriptor.set(Field::IEEE, 0);
    kernel.check(doubled, &[(v_add_f32, &[f(1.0), f(2.0)], f(6.0))]);
}

#[test]
fn perturbing_moves_approximate_results_only() {
    let mut kernel = TestKernel::new("gfx900");
    kernel.check(Modifiers::default(), &[(v_rcp_f32, &[f(3.0)], 0x3eaa_aaab)]);
    kernel.launch.perturb = true;
    kernel.check(
        Modifiers::default(),
        &[(v_rcp_f32, &[f(3.0)], 0x3eaa_aaaa), (v_mul_f32, &[f(0.1), f(3.0)], f(0.1 * 3.0))],
    );
}

#[test]
fn halves_of_registers() {
    let mut kernel = TestKernel::new("gfx900");
    kernel.check(
        Modifiers::default(),
        &[
            (v_add_u16, &[0x1_0001, 2], 3),
            (v_mad_legacy_u16, &[2, 3, 4], 10),
            (v_mad_u16, &[2, 3, 4], 0xaaaa_000a),
            (v_madak_f16, &[0x4000, 0x4000, 0x4400], 0xaaaa_4800),
            (v_mad_mixhi_f16, &[f(2.0), f(3.0), f(1.0)], halves(0.0, 7.0) | 0xbbbb),
        ],
    );
    kernel.check(Modifiers { op_sel: 0b1001, ..Modifiers::default() }, &[(v_mad_u16, &[0x5_0002, 3, 4], 0x0013_bbbb)]);
    let swapped = Modifiers { op_sel: 1, op_sel_hi: Some(2), neg_hi: 2, ..Modifiers::default() };
    kernel.check(swapped, &[(v_pk_add_f16, &[halves(1.0, 2.0), halves(4.0, 8.0)], halves(6.0, -7.0))]);
    let mixed = Modifiers { op_sel: 2, op_sel_hi: Some(3), neg: 1, ..Modifiers::default() };
    kernel.check(mixed, &[(v_mad_mix_f32, &[halves(2.0, 0.0), halves(0.0, 3.0), f(0.5)], f(-5.5))]);
}

#[test]
fn pairs_of_floats_and_other_cdna_arithmetic() {
    let mut kernel = TestKernel::new("gfx942");
    let pair = |low, high| f(high) << 32 | f(low);
    let a = pair(1.0, 2.0);
    let b = pair(4.0, 8.0);
    kernel.check(
        Modifiers::default(),
        &[
            (v_pk_fma_f32, &[a, b, a], pair(5.0, 18.0)),
            (v_pk_mov_b32, &[a, b], pair(1.0, 4.0)),
            (v_mov_b64, &[b], b),
            (v_lshl_add_u64, &[0x1_8000_0000, 4, 3], 0x18_0000_0003),
            (v_fmamk_f32, &[f(2.0), f(3.0), f(1.0)], f(7.0)),
            (v_fmac_f64, &[1f64.to_bits(), 1], OLD + 1),
            (v_pk_fmac_f16, &[halves(1.0, 1.0), 0x2aaa_3bbb], 0),
            (v_dot4c_i32_i8, &[0x01_02_03_ff, 0x01_01_01_02], OLD + 4),
            (v_dot2c_i32_i16, &[0x0002_ffff, 0x0005_0003], OLD + 7),
        ],
    );
    let swapped = Modifiers { op_sel: 1, op_sel_hi: Some(2), neg: 1, neg_hi: 2, ..Modifiers::default() };
    kernel.check(swapped, &[(v_pk_add_f32, &[a, b], pair(2.0, -7.0))]);
    kernel.check(Modifiers { op_sel: 3, ..Modifiers::default() }, &[(v_pk_mov_b32, &[a, b], pair(2.0, 8.0))]);
}

#[test]
fn sdwa_selects_and_places_parts() {
    let add = |dst_sel, dst_unused, sext| {
        let form = Form::Sdwa(Sdwa { dst_sel, dst_unused, src_sel: [Select::Byte2, Select::Word1], sext });
        TestKernel::new("gfx900").evaluate(Inst { form, ..on_registers(v_add_u32) }, &[0x00f0_0000, 0x0001_0000]).0
    };
    assert_eq!(add(Select::Dword, Unused::Pad, 0), 0xf1);
    assert_eq!(add(Select::Dword, Unused::Pad, 1), 0xffff_fff1);
    assert_eq!(add(Select::Byte1, Unused::Pad, 1), 0xf100);
    assert_eq!(add(Select::Byte1, Unused::Sext, 0), 0xffff_f100);
    assert_eq!(add(Select::Byte1, Unused::Preserve, 0), 0xaaaa_f1bb);
}

#[test]
fn dpp_reads_other_lanes() {
    let moved = |control, row_mask, bound_ctrl| {
        let form = Form::Dpp(Dpp { control, row_mask, bank_mask: 15, bound_ctrl, fetch_inactive: false });
        TestKernel::new("gfx803").values(v(1), &[Inst { form, ..op(v_mov_b32, [v(1), v(0)]) }])
    };
    assert_eq!(moved(DppControl::RowShr(1), 15, false)[15..19], [14, 64, 16, 17]);
    assert_eq!(moved(DppControl::RowShr(1), 15, true)[15..19], [14, 0, 16, 17]);
    assert_eq!(moved(DppControl::QuadPerm(0b00_01_10_11), 15, false)[4..8], [7, 6, 5, 4]);
    assert_eq!(moved(DppControl::RowBcast15, 0b1010, false)[31..33], [15, 128]);
    assert_eq!(moved(DppControl::WaveRor1, 15, false)[..2], [63, 0]);
}

#[test]
fn dpp_masks_and_inactive_sources() {
    let moved = |exec, control, bank_mask, bound_ctrl| {
        let form = Form::Dpp(Dpp { control, row_mask: 15, bank_mask, bound_ctrl, fetch_inactive: false });
        let code = [op(s_mov_b32, [EXEC, c(exec)]), op(s_nop, [c(0)]), Inst { form, ..op(v_mov_b32, [v(1), v(0)]) }];
        TestKernel::new("gfx90a").values(v(1), &code)
    };
    assert_eq!(moved(0b1011, DppControl::RowShl(1), 15, false)[..4], [1, 4, 8, 12]);
    assert_eq!(moved(0b1011, DppControl::RowShl(1), 15, true)[..4], [1, 0, 8, 0]);
    assert_eq!(moved(u32::MAX, DppControl::RowMirror, 0b0010, true)[3..9], [12, 11, 10, 9, 8, 32]);
    assert_eq!(moved(u32::MAX, DppControl::RowNewBcast(5), 15, false)[15..17], [5, 21]);
}

#[test]
fn exec_masks_writes_and_comparisons() {
    let mut kernel = TestKernel::new("gfx900");
    let narrow = op(s_mov_b64, [EXEC, c(6)]);
    assert_eq!(kernel.values(v(1), &[narrow, op(v_mov_b32, [v(1), c(9)])])[..4], [0, 9, 9, 12]);
    assert_eq!(kernel.values(s(12), &[narrow, op(v_cmp_ne_u32, [s(12), v(0), c(2)])]), [2]);
    assert_eq!(kernel.values(s(12), &[narrow, op(v_readfirstlane_b32, [s(12), v(1)])]), [4]);
    assert_eq!(kernel.values(v(1), &[narrow, op(v_writelane_b32, [v(1), c(9), c(3)])])[..4], [0, 4, 8, 9]);
    let count = [op(v_mbcnt_lo_u32_b32, [v(2), c(5), c(0)]), op(v_mbcnt_hi_u32_b32, [v(2), c(1), v(2)])];
    let counts = kernel.values(v(2), &count);
    assert_eq!([0, 1, 3, 32, 33].map(|lane| counts[lane]), [0, 1, 2, 2, 3]);
}

#[test]
fn registers_can_be_indexed() {
    let relative = [op(s_mov_b32, [M0, c(3)]), op(v_movreld_b32, [v(2), c(7)])];
    assert_eq!(TestKernel::new("gfx803").values(v(5), &relative)[0], 7);
    let source_only = op(s_set_gpr_idx_on, [c(1), c(1)]);
    let off = op(s_set_gpr_idx_off, []);
    let code = [source_only, op(v_mov_b32, [v(2), v(0)]), off, op(v_add_u32, [v(2), v(0), v(2)])];
    assert_eq!(TestKernel::new("gfx900").values(v(2), &code)[..3], [0, 5, 10]);
}

#[test]
fn masks_are_spread_and_gathered() {
    TestKernel::new("gfx900").check(
        Modifiers::default(),
        &[
            (s_quadmask_b32, &[0x8000_0310], 0x86),
            (s_quadmask_b64, &[1 << 63 | 1], 0x8001),
            (s_bitreplicate_b64_b32, &[0x8000_0005], 0xc000_0000_0000_0033),
        ],
    );
    let logarithms: [(_, &[u64], _); 2] = [(v_log_clamp_f32, &[0], f(f32::MIN)), (v_log_clamp_f32, &[f(8.0)], f(3.0))];
    TestKernel::new("gfx700").check(Modifiers::default(), &logarithms);
}

#[test]
fn four_masked_sums_take_four_windows() {
    let inputs = [(2, 0x0403_0201), (3, 0x0807_0605), (4, 0x0001_0001), (8, 100), (9, 200), (10, 300), (11, u32::MAX)];
    let mut code =
        inputs.map(|(number, bits)| Inst { form: Form::Native, ..op(v_mov_b32, [v(number), c(bits)]) }).to_vec();
    code.push(op(v_mqsad_u32_u8, [v(12), v(2), v(4), v(8)]));
    assert_eq!(
        [12, 13, 14, 15].map(|number| TestKernel::new("gfx803").values(v(number), &code)[0]),
        [102, 204, 306, 7]
    );
}

#[test]
fn eight_bit_floats_go_to_and_from_parts_of_a_register() {
    let mut kernel = TestKernel::new("gfx942");
    kernel.check(
        Modifiers::default(),
        &[
            (v_cvt_pk_fp8_f32, &[f(1.0), f(-2.0)], 0xaaaa_c840),
            (v_cvt_f32_bf8, &[0xff44], f(2.0)),
            (v_cvt_pk_f32_fp8, &[0xc840], f(-2.0) << 32 | f(1.0)),
            (v_cvt_sr_fp8_f32, &[f(1.0625), 0x7fff_ffff], 0xaaaa_bb40),
        ],
    );
    kernel.check(
        Modifiers { op_sel: 0b1000, ..Modifiers::default() },
        &[(v_cvt_pk_bf8_f32, &[f(1.0), f(-2.0)], 0xc440_bbbb)],
    );
    kernel.check(
        Modifiers { op_sel: 0b0100, ..Modifiers::default() },
        &[(v_cvt_sr_fp8_f32, &[f(1.0625), 0x8000_0000], 0xaaaa_41bb)],
    );
    let form = Form::Sdwa(Sdwa { src_sel: [Select::Word1, Select::Dword], ..Sdwa::default() });
    assert_eq!(kernel.evaluate(Inst { form, ..on_registers(v_cvt_pk_f32_fp8) }, &[0x0048_ffff]).0, f(2.0));
}

#[test]
fn each_width_follows_its_rounding_mode() {
    const UP_32_DOWN_16_64: u32 = 0b1001;
    let mut kernel = TestKernel::new("gfx906");
    let modes = kernel.entry.descriptor.get(Field::FLOAT_MODE);
    kernel.entry.descriptor.set(Field::FLOAT_MODE, modes | UP_32_DOWN_16_64);
    kernel.check(
        Modifiers::default(),
        &[
            (v_add_f32, &[f(1.0), f(1e-30)], f(1.0) + 1),
            (v_fma_f32, &[f(1e-20), f(1e-20), f(1.0)], f(1.0) + 1),
            (v_cvt_f32_u32, &[(1 << 24) + 1], f(16_777_218.0)),
            (v_ldexp_f32, &[f(1.0), (-999i32) as u32 as u64], 1),
            (v_add_f64, &[1f64.to_bits(), (-1e-30f64).to_bits()], 1f64.to_bits() - 1),
            (v_cvt_f32_f64, &[1f64.to_bits() - 1], f(1.0) - 1),
            (v_cvt_f16_f32, &[f(1e9)], 0x7bff),
            (v_pk_add_f16, &[halves(1.0, -1.0), halves(-1e-6, -1e-6)], 0xbc01_3bff),
        ],
    );
    assert_eq!(kernel.fault(&[on_registers(v_div_fixup_f32)]).cause, Cause::UnsupportedRounding("round up"));
}

#[test]
fn setreg_changes_the_mode_from_then_on() {
    let set_mode =
        |offset, width, value| op(s_setreg_imm32_b32, [hwreg(HardwareRegister::MODE, offset, width), c(value)]);
    let literal = |opcode, bits| Inst { form: Form::Native, ..op(opcode, [v(2), c(bits)]) };
    let mut kernel = TestKernel::new("gfx900");
    let convert = literal(v_cvt_f32_u32, u32::MAX);
    assert_eq!(kernel.values(v(2), &[convert])[0], 0x4f80_0000);
    assert_eq!(kernel.values(v(2), &[set_mode(0, 2, 3), convert])[0], 0x4f7f_ffff);
    assert_eq!(kernel.values(v(2), &[set_mode(23, 1, 1), literal(v_cvt_f16_f32, 1e9f32.to_bits())])[0], 0x7bff);
    assert_eq!(kernel.values(v(2), &[set_mode(4, 2, 0), op(v_add_f32, [v(2), c(1), c(1)])])[0], 0);
    let read = [set_mode(0, 2, 3), op(s_nop, [c(1)]), op(s_getreg_b32, [s(12), hwreg(HardwareRegister::MODE, 0, 8)])];
    assert_eq!(kernel.values(s(12), &read), [0xf3]);
}

#[test]
fn exception_flags_are_plain_state() {
    let flags = |offset, width| hwreg(HardwareRegister::TRAP_STATUS, offset, width);
    let read = op(s_getreg_b32, [s(12), flags(0, 5)]);
    let write = |field| op(s_setreg_imm32_b32, [field, c(0b1101)]);
    let mut kernel = TestKernel::new("gfx900");
    let divide_by_zero = op(v_rcp_f32, [v(2), c(0)]);
    assert_eq!(kernel.values(s(12), &[divide_by_zero, read]), [0]);
    assert_eq!(kernel.values(s(12), &[write(flags(1, 3)), op(s_nop, [c(1)]), read]), [0b1010]);
    assert_eq!(kernel.fault(&[write(flags(0, 6))]).cause, Cause::Unsupported("writing this hardware register"));
    let read_beyond = op(s_getreg_b32, [s(12), flags(5, 1)]);
    assert_eq!(kernel.fault(&[read_beyond]).cause, Cause::Unsupported("reading this hardware register"));
}
