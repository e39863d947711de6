//! Particular instructions: what is refused, how it is shortened, and what it touches.

use wavelift_isa::Opcode::*;
use wavelift_isa::Operand::{Const, Off};
use wavelift_isa::*;

const VCC: Operand = Operand::Reg(Reg::VCC);

fn v(number: u16) -> Operand {
    Reg::vgpr(number).into()
}

fn s(number: u16) -> Operand {
    Reg::sgpr(number).into()
}

fn cpu(name: &str) -> &'static Processor {
    Processor::by_name(name).unwrap()
}

fn offset(offset: i32) -> Modifiers {
    Modifiers { offset, ..Modifiers::default() }
}

#[track_caller]
fn refused(name: &str, inst: Inst, cause: Illegal) {
    let mut bytes = Vec::new();
    assert_eq!(inst.encode(cpu(name), &mut bytes), Err(cause));
    assert!(bytes.is_empty());
}

#[track_caller]
fn shortens(name: &str, opcode: Opcode, operands: &[Operand], expected: &str) {
    let mut inst = Inst::new(opcode, operands);
    inst.shorten(cpu(name));
    assert_eq!(inst.display(cpu(name)).to_string(), expected);
    assert_eq!(inst.check(cpu(name)), Ok(()));
}

#[test]
fn wrong_operands_are_refused() {
    refused("gfx803", Inst::new(v_add_u32, &[v(0), v(1), v(2)]), Illegal::Opcode);
    refused("gfx900", Inst::new(s_mov_b32, &[s(0), v(1)]), Illegal::OperandKind(1));
    refused("gfx900", Inst::new(s_mov_b32, &[s(0)]), Illegal::OperandKind(1));
    refused("gfx900", Inst::new(s_mov_b32, &[s(0), s(1), s(2)]), Illegal::OperandKind(2));
    refused("gfx900", Inst::new(s_mov_b64, &[s(1), s(2)]), Illegal::Register(0));
    refused("gfx900", Inst::new(s_load_dwordx4, &[s(2), s(0)]), Illegal::Register(0));
    refused("gfx900", Inst::new(s_mov_b32, &[s(102), s(0)]), Illegal::Register(0));
    refused("gfx900", Inst::new(v_add_f64, &[v(255), v(0), v(0)]), Illegal::Register(0));
    refused("gfx900", Inst::new(s_mov_b32, &[s(0), Const(u64::MAX)]), Illegal::Constant(1));
    refused("gfx900", Inst::new(v_qsad_pk_u16_u8, &[v(0), v(1), v(4), v(6)]), Illegal::Overlap);
}

#[test]
fn literals_and_the_constant_bus_are_limited() {
    refused("gfx900", Inst::new(s_add_u32, &[s(0), Const(100), Const(101)]), Illegal::Literal);
    refused("gfx900", Inst::new(v_mul_lo_u32, &[v(0), Const(100), v(1)]), Illegal::Literal);
    refused("gfx900", Inst::new(buffer_load_dword, &[v(0), Off, s(0), Const(100)]), Illegal::Literal);
    refused("gfx900", Inst::new(v_add_f32, &[v(0), s(0), s(1)]), Illegal::ConstantBus);
    refused("gfx900", Inst::new(v_cndmask_b32, &[v(0), s(0), v(1), VCC]), Illegal::ConstantBus);
    refused("gfx900", Inst::new(v_div_fmas_f32, &[v(0), s(0), v(1), v(2)]), Illegal::ConstantBus);
    refused("gfx900", Inst::new(v_madak_f32, &[v(0), s(0), v(1), Const(100)]), Illegal::ConstantBus);
    assert_eq!(Inst::new(v_fma_f32, &[v(0), s(0), s(0), Const(64)]).check(cpu("gfx900")), Ok(()));
}

#[test]
fn the_constant_bus_is_as_wide_as_the_processor_says() {
    let mut processor = cpu("gfx900").clone();
    processor.constant_bus_limit = 2;
    let check = |opcode, operands: &[Operand]| Inst::new(opcode, operands).check(&processor);
    assert_eq!(check(v_fma_f32, &[v(0), s(0), s(1), s(0)]), Ok(()));
    assert_eq!(check(v_fma_f32, &[v(0), s(0), s(1), s(2)]), Err(Illegal::ConstantBus));
    assert_eq!(check(v_madak_f32, &[v(0), s(0), v(1), Const(100)]), Ok(()));
    assert_eq!(check(v_div_fmas_f32, &[v(0), s(0), s(0), v(2)]), Ok(()));
    assert_eq!(check(v_div_fmas_f32, &[v(0), s(0), s(1), v(2)]), Err(Illegal::ConstantBus));
}

#[test]
fn numbers_and_wait_states_carry_forward() {
    let numbers = |opcode: Opcode| {
        let number = |name| opcode.row().encoding(cpu(name)).map(|(_, number)| number);
        ["gfx600", "gfx700", "gfx803", "gfx900"].map(number)
    };
    assert_eq!(numbers(s_dcache_inv_vol), [None, Some(0x1D), Some(0x22), Some(0x22)]);
    assert_eq!(numbers(v_log_clamp_f32), [Some(0x26), Some(0x26), None, None]);
    let wait_states = |name| cpu(name).wait_states(Cause::SendsWideData, Need::ValuWritesVgpr);
    assert_eq!(["gfx600", "gfx700", "gfx90a", "gfx942"].map(wait_states), [0, 1, 1, 2]);
    assert_eq!(["gfx600", "gfx942"].map(|name| cpu(name).longest_hazard()), [4, 5]);
}

#[test]
fn wrong_modifiers_are_refused() {
    let neg = Modifiers { neg: 1, ..Modifiers::default() };
    refused("gfx900", Inst::new(v_and_b32, &[v(0), v(1), v(2)]).with(neg), Illegal::Modifier);
    refused("gfx803", Inst::new(flat_load_dword, &[v(0), v(2)]).with(offset(4)), Illegal::Offset);
    refused("gfx900", Inst::new(global_load_dword, &[v(0), v(2)]).with(offset(4096)), Illegal::Offset);
    refused("gfx900", Inst::new(s_load_dword, &[s(0), s(2)]).with(offset(-4)), Illegal::Offset);
    refused("gfx803", Inst::new(s_load_dword, &[s(0), s(2), s(4)]).with(offset(4)), Illegal::Offset);
    refused("gfx600", Inst::new(s_load_dword, &[s(0), s(2)]).with(offset(1024)), Illegal::Offset);
    refused("gfx900", Inst::new(ds_read2_b32, &[v(0), v(2)]).with(offset(256)), Illegal::Offset);
    refused("gfx900", Inst::new(global_atomic_add, &[v(0), v(2), v(4)]), Illegal::Addressing);
    refused("gfx900", Inst::new(buffer_load_dword, &[v(0), v(1), s(0), Const(0)]), Illegal::Addressing);
}

#[test]
fn constants_depend_on_the_operand_type() {
    let encode = |ty: Type, bits| ty.encode_constant(bits, cpu("gfx900"));
    assert_eq!(encode(Type::B64, -16_i64 as u64), Some(Constant::Inline(208)));
    assert_eq!(encode(Type::B64, 0xFFFF_FFFF), Some(Constant::Literal(0xFFFF_FFFF)));
    assert_eq!(encode(Type::B64, -17_i64 as u64), None);
    assert_eq!(encode(Type::I64, 0x8000_0000), None);
    assert_eq!(encode(Type::F64, 10_f64.to_bits()), Some(Constant::Literal(0x4024_0000)));
    assert_eq!(encode(Type::F64, 0.1_f64.to_bits()), None);
    assert_eq!(encode(Type::F16, 0x3C00), Some(Constant::Inline(242)));
    assert_eq!(encode(Type::B16, 0x3C00), Some(Constant::Literal(0x3C00)));
    assert!(Type::F32.is_inline(0x3E22_F983, cpu("gfx803")) && !Type::F32.is_inline(0x3E22_F983, cpu("gfx700")));
}

#[test]
fn needless_literals_decode() {
    let text = |bytes: [u8; 8]| Inst::decode(&bytes, cpu("gfx803")).unwrap().0.display(cpu("gfx803")).to_string();
    assert_eq!(text([0x01, 0xFF, 0x01, 0x82, 0xFF, 0xFF, 0xFF, 0xFF]), "s_addc_u32 s1, s1, lit(0xffffffff)");
    assert_eq!(text([0xFF, 0x04, 0x04, 0x4C, 0x00, 0xB8, 0xFF, 0xFF]), "v_add_u16_e32 v2, 0xb800, v2");
}

#[test]
fn vector_instructions_shorten() {
    shortens("gfx900", v_add_f32, &[v(0), s(1), v(2)], "v_add_f32_e32 v0, s1, v2");
    shortens("gfx900", v_sub_f32, &[v(0), v(2), Const(100)], "v_subrev_f32_e32 v0, 0x64, v2");
    shortens("gfx900", v_cmp_lt_i32, &[VCC, v(2), s(1)], "v_cmp_gt_i32_e32 vcc, s1, v2");
    shortens("gfx900", v_cmp_lt_i32, &[s(0), v(1), v(2)], "v_cmp_lt_i32_e64 s[0:1], v1, v2");
    shortens("gfx900", v_cndmask_b32, &[v(0), v(1), Const(0), VCC], "v_cndmask_b32_e64 v0, v1, 0, vcc");
    shortens("gfx900", v_lshlrev_b32, &[v(0), v(1), s(2)], "v_lshlrev_b32_e64 v0, v1, s2");
    shortens("gfx600", v_lshlrev_b32, &[v(0), v(1), s(2)], "v_lshl_b32_e32 v0, s2, v1");
    shortens("gfx803", v_add_co_u32, &[v(0), VCC, v(1), s(2)], "v_add_u32_e32 v0, vcc, s2, v1");
    shortens("gfx600", v_readlane_b32, &[s(0), v(1), Const(3)], "v_readlane_b32 s0, v1, 3");
    shortens("gfx600", v_bcnt_u32_b32, &[v(0), v(1), v(2)], "v_bcnt_u32_b32_e32 v0, v1, v2");
    shortens("gfx900", v_mov_b32, &[v(0), Const(0x8000_0000)], "v_bfrev_b32_e32 v0, 1");
    shortens("gfx900", v_mov_b32, &[v(0), Const(0xFFFF_FFE0)], "v_not_b32_e32 v0, 31");
}

#[test]
fn multiply_adds_shorten() {
    shortens("gfx900", v_mad_f32, &[v(0), v(1), s(2), v(0)], "v_mac_f32_e32 v0, s2, v1");
    shortens("gfx900", v_mad_f32, &[v(0), v(1), v(2), Const(100)], "v_madak_f32 v0, v1, v2, 0x64");
    shortens("gfx900", v_mad_f32, &[v(0), v(1), Const(100), v(2)], "v_madmk_f32 v0, v1, 0x64, v2");
    shortens("gfx900", v_mad_f32, &[v(0), v(1), v(2), v(3)], "v_mad_f32 v0, v1, v2, v3");
    shortens("gfx900", v_fma_f32, &[v(0), v(1), v(2), v(0)], "v_fma_f32 v0, v1, v2, v0");
    shortens("gfx906", v_fma_f32, &[v(0), v(1), v(2), v(0)], "v_fmac_f32_e32 v0, v1, v2");
}

#[test]
fn scalar_instructions_shorten() {
    const MINUS_100: Operand = Const(0xFFFF_FF9C);
    shortens("gfx900", s_mov_b32, &[s(0), MINUS_100], "s_movk_i32 s0, 0xff9c");
    shortens("gfx900", s_mov_b32, &[s(0), Const(0x8000)], "s_mov_b32 s0, 0x8000");
    shortens("gfx900", s_mov_b32, &[s(0), Const(0x7FFF_FFFF)], "s_brev_b32 s0, -2");
    shortens("gfx900", s_add_i32, &[s(0), MINUS_100, s(0)], "s_addk_i32 s0, 0xff9c");
    shortens("gfx900", s_add_i32, &[s(0), s(1), Const(100)], "s_add_i32 s0, s1, 0x64");
    shortens("gfx900", s_add_u32, &[s(0), s(0), Const(100)], "s_add_u32 s0, s0, 0x64");
    shortens("gfx900", s_mul_i32, &[s(0), s(0), Const(100)], "s_mulk_i32 s0, 0x64");
    shortens("gfx900", s_cmp_lt_i32, &[MINUS_100, s(0)], "s_cmpk_gt_i32 s0, 0xff9c");
    shortens("gfx900", s_cmp_lt_u32, &[s(0), MINUS_100], "s_cmp_lt_u32 s0, 0xffffff9c");
    shortens("gfx900", s_cmp_lt_i32, &[s(0), Const(0x8000)], "s_cmp_lt_i32 s0, 0x8000");
    shortens("gfx900", s_cmp_eq_u32, &[s(0), MINUS_100], "s_cmpk_eq_i32 s0, 0xff9c");
    shortens("gfx900", s_cmp_lg_i32, &[s(0), Const(0x8000)], "s_cmpk_lg_u32 s0, 0x8000");
    shortens("gfx900", s_cmp_eq_u64, &[s(0), Const(100)], "s_cmp_eq_u64 s[0:1], 0x64");
}

#[test]
fn implicit_and_conditional_registers_are_listed() {
    let registers = |name, inst: Inst| {
        let list = |ranges: Vec<RegRange>| ranges.iter().map(RegRange::to_string).collect::<Vec<_>>().join(" ");
        format!("{} <- {}", list(inst.writes().collect()), list(inst.reads(cpu(name)).collect()))
    };
    assert_eq!(registers("gfx900", Inst::new(s_or_saveexec_b64, &[s(0), VCC])), "s[0:1] src_scc exec <- vcc exec");
    assert_eq!(registers("gfx900", Inst::new(v_mac_f32, &[v(0), v(1), s(2)])), "v0 <- v0 v1 s2 exec");
    assert_eq!(registers("gfx803", Inst::new(ds_read_b64, &[v(0), v(2)])), "v[0:1] <- v2 exec m0");
    assert_eq!(registers("gfx900", Inst::new(ds_read_b64, &[v(0), v(2)])), "v[0:1] <- v2 exec");
    assert_eq!(registers("gfx900", Inst::new(global_load_dword, &[v(0), v(2), s(0)])), "v0 <- v2 s[0:1] exec");
    let atomic = Inst::new(buffer_atomic_add, &[v(0), Off, s(0), Const(0)]);
    assert_eq!(registers("gfx900", atomic), " <- v0 s[0:3] exec");
    assert_eq!(registers("gfx900", atomic.with(Modifiers { glc: true, ..atomic.mods })), "v0 <- v0 s[0:3] exec");
}

#[test]
fn a_listing_resolves_labels_and_reports_symbols() {
    let target = SymbolRef { symbol: 0, kind: Relocation::Rel32Lo, addend: 4 };
    let add = Inst::new(s_add_u32, &[s(0), s(0), Operand::Symbol(target)]);
    let mut listing =
        Listing { insts: vec![add, Inst::new(s_branch, &[Label(1).into()])], labels: vec![1, 0], ..Listing::default() };
    let text = listing.display(cpu("gfx900"), ".LBB", &["table".into()]).to_string();
    assert_eq!(text, ".LBB1:\n\ts_add_u32 s0, s0, table@rel32@lo+4\n\ts_branch .LBB1\n");
    let encoded = listing.encode(cpu("gfx900")).unwrap();
    assert_eq!(encoded.bytes[4..], [0, 0, 0, 0, 0xFD, 0xFF, 0x82, 0xBF]);
    assert_eq!(encoded.fixups, [Fixup { offset: 4, target }]);

    listing.labels.clear();
    let message = "cannot encode `s_branch .L1` (instruction 1): the target is undefined or out of range";
    assert_eq!(listing.encode(cpu("gfx900")).unwrap_err().to_string(), message);
}

#[test]
fn operands_in_the_sgpr_file_cannot_be_m0_or_exec() {
    const M0: Operand = Operand::Reg(Reg::M0);
    const EXEC: Operand = Operand::Reg(Reg::EXEC);
    let cases: &[(Opcode, &[Operand], usize)] = &[
        (scratch_load_dword, &[v(0), Off, M0], 2),
        (scratch_store_dword, &[Off, v(0), EXEC], 2),
        (global_load_dword, &[v(0), v(1), EXEC], 2),
        (s_load_dword, &[M0, s(0)], 0),
        (s_load_dwordx2, &[EXEC, s(0)], 0),
        (s_load_dword, &[s(0), EXEC], 1),
        (s_load_dword, &[s(0), s(2), EXEC], 2),
        (s_memtime, &[EXEC], 0),
        (s_setpc_b64, &[EXEC], 0),
        (s_swappc_b64, &[s(0), EXEC], 1),
        (s_and_saveexec_b64, &[EXEC, s(0)], 0),
        (s_movrels_b32, &[s(0), M0], 1),
        (s_movreld_b32, &[M0, s(0)], 0),
        (v_cndmask_b32, &[v(0), v(1), v(2), EXEC], 3),
        (v_add_co_u32, &[v(0), EXEC, v(1), v(2)], 1),
        (v_addc_co_u32, &[v(0), VCC, v(1), v(2), EXEC], 4),
        (v_mad_u64_u32, &[v(0), EXEC, v(1), v(2), v(4)], 1),
        (v_readlane_b32, &[M0, v(0), s(0)], 0),
        (v_readlane_b32, &[s(0), v(0), EXEC], 2),
        (v_writelane_b32, &[v(0), Const(0), Reg::SCC.into()], 2),
    ];
    for &(opcode, operands, index) in cases {
        let mut inst = Inst::new(opcode, operands);
        refused("gfx942", inst, Illegal::OperandKind(index));
        inst.operands[index] = s(4);
        assert_eq!(inst.check(cpu("gfx942")), Ok(()), "{opcode:?}");
    }
    for inst in [
        Inst::new(buffer_load_dword, &[v(0), Off, s(0), M0]),
        Inst::new(s_load_dword, &[VCC, s(0), M0]),
        Inst::new(v_readlane_b32, &[VCC, v(0), M0]),
        Inst::new(v_cmp_eq_u32, &[EXEC, v(0), v(1)]),
    ] {
        assert_eq!(inst.check(cpu("gfx942")), Ok(()), "{inst:?}");
    }
}

#[test]
fn scratch_addressed_by_m0_does_not_decode() {
    const BASE_BYTE: usize = 6;
    let mut bytes = Vec::new();
    Inst::new(scratch_load_dword, &[v(0), Off, s(0)]).encode(cpu("gfx942"), &mut bytes).unwrap();
    bytes[BASE_BYTE] = Reg::M0.code(Generation::Gfx9) as u8;
    let expected = DecodeError::Illegal(scratch_load_dword, Illegal::OperandKind(2));
    assert_eq!(Inst::decode(&bytes, cpu("gfx942")), Err(expected));
}

#[test]
fn gfx908_float_atomics_return_nothing() {
    let returning = Modifiers { glc: true, ..Modifiers::default() };
    let add = Inst::new(buffer_atomic_add_f32, &[v(0), Off, s(0), Const(0)]).with(returning);
    refused("gfx908", add, Illegal::Addressing);
    assert_eq!(add.check(cpu("gfx90a")), Ok(()));
}
