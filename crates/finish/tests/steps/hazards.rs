use wavelift_finish::{move_shift_amounts, pad_hazards};
use wavelift_isa::Opcode::*;
use wavelift_isa::Operand::{Const, Off};
use wavelift_isa::{Dpp, DppControl, Form, Modifiers, Sdwa, Select};

use super::*;

fn padded(name: &str, blocks: &[&[Inst]]) -> String {
    outline(pad_hazards, name, blocks)
}

/// The wait states put between two instructions on gfx6, gfx7, gfx8 and gfx9.
fn between(first: Inst, second: Inst) -> [u32; 4] {
    ["gfx600", "gfx700", "gfx803", "gfx900"].map(|name| wait_states(name, &[first, second]))
}

/// Those put among the instructions on gfx908, gfx90a and gfx942.
fn on_cdna(insts: &[Inst]) -> [u32; 3] {
    ["gfx908", "gfx90a", "gfx942"].map(|name| wait_states(name, insts))
}

fn wait_states(name: &str, insts: &[Inst]) -> u32 {
    let text = padded(name, &[insts]);
    text.split(' ').filter_map(|word| word.strip_prefix("nop")).map(|n| n.parse::<u32>().unwrap() + 1).sum()
}

fn to_scalar(result: u16) -> Inst {
    Inst::new(v_readfirstlane_b32, &[s(result), v(0)])
}

fn load(result: u16, address: u16) -> Inst {
    Inst::new(global_load_dword, &[v(result), v(address), s(0)])
}

fn scalar(result: u16, base: u16) -> Inst {
    Inst::new(s_load_dword, &[s(result), s(base)])
}

#[test]
fn memory_reads_a_fresh_sgpr() {
    let buffer = Inst::new(buffer_load_dword, &[v(0), Off, s(0), s(4)]);
    assert_eq!(between(to_scalar(1), scalar(8, 0)), [4, 0, 0, 0]);
    assert_eq!(between(write(s(1)), scalar(8, 0)), [0; 4]);
    assert_eq!(between(write(s(3)), Inst::new(s_buffer_load_dword, &[s(8), s(0)])), [4, 0, 0, 0]);
    assert_eq!(between(to_scalar(4), buffer), [0, 0, 5, 5]);
    assert_eq!(between(to_scalar(5), buffer), [0; 4]);
    assert_eq!(between(Inst::new(v_cmpx_eq_u32, &[VCC, v(0), v(1)]), buffer), [0, 0, 5, 5]);
}

#[test]
fn the_vector_unit_reads_a_fresh_sgpr() {
    let scale = |mask| Inst::new(v_div_scale_f32, &[v(0), mask, v(1), v(1), v(2)]);
    let fmas = Inst::new(v_div_fmas_f32, &[v(0), v(0), v(1), v(2)]);
    assert_eq!(between(scale(VCC), fmas), [4; 4]);
    assert_eq!(between(scale(s(0)), fmas), [0; 4]);
    assert_eq!(between(to_scalar(0), Inst::new(v_readlane_b32, &[s(1), v(0), s(0)])), [4; 4]);
    assert_eq!(between(to_scalar(0), Inst::new(v_writelane_b32, &[v(0), s(0), Const(0)])), [0; 4]);
}

#[test]
fn hardware_registers_and_m0() {
    let set = Inst::new(s_setreg_b32, &[Const(0x0901), s(0)]);
    assert_eq!(between(set, Inst::new(s_getreg_b32, &[s(0), Const(0x01)])), [2; 4]);
    assert_eq!(between(set, Inst::new(s_getreg_b32, &[s(0), Const(0x02)])), [0; 4]);
    assert_eq!(between(set, set), [1, 1, 2, 2]);
    assert_eq!(between(write(Reg::M0.into()), Inst::new(s_sendmsg, &[Const(1)])), [0, 0, 1, 1]);
    assert_eq!(between(write(Reg::M0.into()), Inst::new(s_movrels_b32, &[s(0), s(1)])), [0, 0, 0, 1]);
}

#[test]
fn a_wide_stores_data_is_overwritten() {
    let store = |opcode, offset| Inst::new(opcode, &[v(0), Off, s(0), offset]);
    assert_eq!(between(store(buffer_store_dwordx4, Const(0)), write(v(3))), [0, 1, 1, 1]);
    assert_eq!(between(store(buffer_store_dwordx4, Const(0)), write(v(4))), [0; 4]);
    assert_eq!(between(store(buffer_store_dwordx4, s(4)), write(v(3))), [0; 4]);
    assert_eq!(between(store(buffer_store_dwordx2, Const(0)), write(v(1))), [0; 4]);
    assert_eq!(between(Inst::new(flat_store_dwordx3, &[v(8), v(0)]), write(v(0))), [0, 1, 1, 1]);
}

#[test]
fn dpp_reads_fresh_registers() {
    let form = Form::Dpp(Dpp {
        control: DppControl::RowShr(1),
        row_mask: 15,
        bank_mask: 15,
        bound_ctrl: false,
        fetch_inactive: false,
    });
    let dpp = Inst { form, ..Inst::new(v_mov_b32, &[v(0), v(1)]) };
    assert_eq!(between(write(v(1)), dpp), [0, 0, 2, 2]);
    assert_eq!(between(write(v(0)), dpp), [0, 0, 2, 2]);
    assert_eq!(between(Inst::new(v_cmpx_eq_u32, &[VCC, v(2), v(3)]), dpp), [0, 0, 5, 5]);
}

#[test]
fn copies_of_agprs() {
    let agpr = Reg::agpr(0).into();
    let (spill, reload) = (Inst::new(v_accvgpr_write_b32, &[agpr, v(0)]), Inst::new(v_accvgpr_read_b32, &[v(0), agpr]));
    assert_eq!(on_cdna(&[write(v(0)), spill]), [2, 0, 0]);
    assert_eq!(on_cdna(&[spill, reload]), [3, 0, 0]);
    assert_eq!(on_cdna(&[reload, load(1, 0)]), [2, 0, 0]);
    assert_eq!(on_cdna(&[write(v(5)), spill, load(1, 5)]), [1, 0, 0]);
    assert_eq!(on_cdna(&[write(v(5)), load(1, 5)]), [0; 3]);
}

#[test]
fn a_dot_product_only_chains_to_its_own_kind() {
    let dot = |opcode, factor| Inst::new(opcode, &[v(0), v(factor), v(2), v(0)]);
    assert_eq!(on_cdna(&[dot(v_dot4_i32_i8, 1), dot(v_dot4_i32_i8, 1)]), [0; 3]);
    for second in [dot(v_dot4_i32_i8, 0), dot(v_dot4_u32_u8, 1), write(v(0)), load(1, 0)] {
        assert_eq!(on_cdna(&[dot(v_dot4_i32_i8, 1), second]), [0, 3, 3]);
    }
}

#[test]
fn results_come_late_on_gfx942() {
    let (compare, choose) =
        (Inst::new(v_cmp_eq_u32, &[VCC, v(0), v(1)]), Inst::new(v_cndmask_b32, &[v(0), v(1), v(2), VCC]));
    let reciprocal = Inst::new(v_rcp_f32, &[v(0), v(0)]);
    let half = Inst { form: Form::Sdwa(Sdwa { dst_sel: Select::Word1, ..Sdwa::default() }), ..read(v(0)) };
    let packed = |bits| {
        Inst::new(v_pk_add_f32, &[v(0), v(2), v(4)]).with(Modifiers { op_sel_hi: Some(bits), ..Modifiers::default() })
    };
    for (pair, states) in [
        ([compare, choose], 2),
        ([write(VCC), choose], 0),
        ([write(v(0)), to_scalar(0)], 1),
        ([reciprocal, read(v(0))], 1),
        ([reciprocal, reciprocal], 0),
        ([half, write(v(99))], 1),
        ([packed(0b01), read(v(1))], 1),
        ([packed(0b10), read(v(1))], 0),
    ] {
        assert_eq!(on_cdna(&pair), [0, 0, states], "{pair:?}");
    }
    assert_eq!(on_cdna(&[Inst::new(global_store_dwordx4, &[v(8), v(0)]), write(v(0))]), [1, 1, 2]);
}

#[test]
fn a_shift_amount_leaves_the_last_vgpr() {
    let shift = |[to, amount, from]: [u16; 3]| Inst::new(v_lshlrev_b64, &[v(to), v(amount), v(from)]);
    let moved = |name, insts: &[Inst]| {
        let mut code = code(&[insts]);
        move_shift_amounts(&mut code, machine(name));
        code.to_listing().insts
    };
    for (old, new, pair) in [([0, 7, 2], [0, 5, 2], 4), ([6, 7, 6], [0, 1, 0], 0)] {
        let swaps = [0, 1].map(|half| Inst::new(v_swap_b32, &[v(6 + half), v(pair + half)]));
        assert_eq!(moved("gfx90a", &[shift(old)]), [&swaps[..], &[shift(new)], &swaps].concat());
    }
    assert_eq!(moved("gfx90a", &[shift([0, 7, 2]), write(v(8))]).len(), 2);
    assert_eq!(moved("gfx90a", &[shift([0, 5, 2])]).len(), 1);
    assert_eq!(moved("gfx942", &[shift([0, 7, 2])]).len(), 1);
}

#[test]
fn instructions_and_nops_in_between_count() {
    let nop = Inst::new(s_nop, &[Const(1)]);
    assert_eq!(padded("gfx900", &[&[to_scalar(0), write(v(9)), nop, load(1, 2), load(3, 2)]]), ". . nop1 nop1 . .");
}

#[test]
fn the_shortest_path_decides() {
    let far: &[Inst] = &[write(v(9)); 3];
    let skip = [to_scalar(0), branch(s_cbranch_scc0, 3), branch(s_branch, 1)];
    assert_eq!(padded("gfx900", &[&skip, far, &[], &[load(1, 2)]]), ". . . | . . . |  | nop3 .");
    assert_eq!(padded("gfx900", &[&[to_scalar(0)], &[], &[load(1, 2)]]), ". |  | nop4 .");
    assert_eq!(padded("gfx900", &[&[to_scalar(0), end()], &[load(1, 2)]]), ". . | .");
    assert_eq!(padded("gfx900", &[&[load(1, 2), to_scalar(0), branch(s_cbranch_scc0, 0)]]), "nop3 . . .");
}

#[test]
fn xnack_clauses_can_be_replayed() {
    let clause = |insts: &[Inst]| padded("gfx900+", &[insts]);
    let store = Inst::new(global_store_dword, &[v(8), v(9), s(0)]);
    assert_eq!(clause(&[load(1, 0), load(2, 0), load(0, 0)]), ". . nop0 .");
    assert_eq!(clause(&[load(0, 0), load(2, 3)]), ". nop0 .");
    assert_eq!(clause(&[store, store, load(1, 0), store]), ". . . nop0 .");
    assert_eq!(clause(&[store, load(9, 0)]), ". nop0 .");
    assert_eq!(clause(&[scalar(4, 0), scalar(1, 2)]), ". nop0 .");
    assert_eq!(clause(&[scalar(2, 2), load(0, 0), write(v(9)), load(1, 1)]), ". . . .");
    assert_eq!(clause(&[&[load(1, 0)], &[load(2, 3); 6][..], &[load(0, 3)]].concat()), ". . . . . . . nop0 .");
    assert_eq!(padded("gfx900+", &[&[load(1, 0)], &[], &[store]]), ". |  | nop0 .");
    assert_eq!(padded("gfx900", &[&[load(0, 0), store]]), ". .");
}
