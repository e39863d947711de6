use wavelift_finish::insert_waits;
use wavelift_isa::Opcode::*;
use wavelift_isa::Operand::{Const, Off};
use wavelift_isa::{Format, Generation, Modifiers, Waitcnt};

use super::*;

fn waits(name: &str, blocks: &[&[Inst]]) -> String {
    outline(insert_waits, name, blocks)
}

/// One block on gfx900, with `s_endpgm` added and then left out of the result.
fn straight(insts: &[Inst]) -> String {
    waits("gfx900", &[insts, &[end()]]).trim_end_matches(" | .").into()
}

fn load(result: u16) -> Inst {
    Inst::new(buffer_load_dword, &[v(result), Off, s(40), Const(0)])
}

fn store(data: u16) -> Inst {
    Inst::new(buffer_store_dword, &[v(data), Off, s(40), Const(0)])
}

fn lds(result: u16) -> Inst {
    Inst::new(ds_read_b32, &[v(result), v(50)])
}

fn flat(result: u16) -> Inst {
    Inst::new(flat_load_dword, &[v(result), v(50)])
}

fn scalar(result: u16) -> Inst {
    Inst::new(s_load_dword, &[s(result), s(40)])
}

fn explicit(vm: Option<u8>, lgkm: Option<u8>) -> Inst {
    Inst::waitcnt(Waitcnt { vm, exp: None, lgkm }, Generation::Gfx9)
}

#[test]
fn vector_memory_counts_loads_and_stores_in_order() {
    let insts = [load(0), store(5), load(1), read(v(0)), read(v(0)), read(v(1))];
    assert_eq!(straight(&insts), ". . . vmcnt(2) . . vmcnt(0) .");
    assert_eq!(straight(&[load(0), Inst::new(buffer_wbinvl1_vol, &[]), read(v(0))]), ". . vmcnt(0) .");
}

#[test]
fn a_count_stays_within_its_field() {
    let insts = [&[load(0)], &[store(5); 70][..], &[read(v(0)), end()]].concat();
    assert!(waits("gfx803", &[&insts]).ends_with("vmcnt(14) . ."));
    assert!(waits("gfx900", &[&insts]).ends_with("vmcnt(62) . ."));
    let insts = [&[lds(0)], &[lds(1); 15][..], &[explicit(None, None), read(v(0))]].concat();
    assert!(straight(&insts).ends_with(". lgkmcnt(14) ."));
}

#[test]
fn scalar_loads_return_in_any_order() {
    assert_eq!(straight(&[lds(0), lds(1), read(v(0))]), ". . lgkmcnt(1) .");
    assert_eq!(straight(&[scalar(0), scalar(1), read(s(0)), read(s(1))]), ". . lgkmcnt(0) . .");
    assert_eq!(straight(&[scalar(0), lds(0), lds(1), read(v(0))]), ". . . lgkmcnt(0) .");
}

#[test]
fn only_a_load_of_the_same_ordered_kind_may_overwrite_a_result() {
    assert_eq!(straight(&[load(0), load(0), lds(1), lds(1)]), ". . . .");
    assert_eq!(straight(&[load(0), write(v(0))]), ". vmcnt(0) .");
    assert_eq!(straight(&[load(0), lds(0), load(0)]), ". vmcnt(0) . lgkmcnt(0) .");
    assert_eq!(straight(&[scalar(0), scalar(0)]), ". lgkmcnt(0) .");
    assert_eq!(straight(&[load(0), flat(0), load(0)]), ". vmcnt(0) . vmcnt(0)&lgkmcnt(0) .");
    assert_eq!(straight(&[lds(0), Inst::new(ds_read_u16_d16_hi, &[v(0), v(50)])]), ". lgkmcnt(0) .");
}

#[test]
fn flat_counts_on_both_unless_known_global() {
    assert_eq!(straight(&[flat(0), load(1), read(v(0))]), ". . vmcnt(0)&lgkmcnt(0) .");
    assert_eq!(straight(&[load(0), flat(1), read(v(0))]), ". . vmcnt(0) .");
    let global = |result| flat(result).with(Modifiers { known_global: true, ..Modifiers::default() });
    assert_eq!(straight(&[global(0), global(1), read(v(0))]), ". . vmcnt(1) .");
}

#[test]
fn a_gfx6_store_holds_its_data() {
    let insts: &[Inst] = &[store(0), read(v(0)), write(v(0)), end()];
    assert_eq!(waits("gfx600", &[insts]), ". . expcnt(0) . .");
    assert_eq!(waits("gfx700", &[insts]), ". . . .");
    assert_eq!(waits("gfx600", &[&[store(0), load(0), end()]]), ". expcnt(0) . .");
}

#[test]
fn a_store_does_not_overtake_a_marked_scalar_load() {
    let marked = scalar(0).with(Modifiers { may_be_overwritten: true, ..Modifiers::default() });
    assert_eq!(straight(&[scalar(0), store(0)]), ". .");
    assert_eq!(straight(&[marked, load(1), store(0), store(0)]), ". . lgkmcnt(0) . .");
}

#[test]
fn barriers_and_the_end_of_a_returning_shader_drain() {
    let barrier = Inst::new(s_barrier, &[]);
    assert_eq!(straight(&[store(0), lds(1), barrier, barrier]), ". . vmcnt(0)&lgkmcnt(0) . .");
    assert_eq!(waits("gfx900", &[&[load(0)], &[]]), ". | vmcnt(0)");
}

#[test]
fn explicit_waits_are_merged_and_trimmed() {
    assert_eq!(straight(&[explicit(Some(0), Some(0)), store(0), explicit(Some(0), Some(0))]), ". vmcnt(0)");
    assert_eq!(straight(&[store(0), lds(1), explicit(Some(0), None), read(v(1))]), ". . vmcnt(0)&lgkmcnt(0) .");
    assert_eq!(straight(&[load(0), load(1), explicit(Some(1), None), write(v(9)), read(v(0))]), ". . vmcnt(1) . .");
    assert_eq!(
        straight(&[scalar(0), scalar(1), explicit(None, Some(1)), write(v(9)), read(s(0))]),
        ". . lgkmcnt(1) . lgkmcnt(0) ."
    );
}

#[test]
fn a_join_takes_the_worst_path() {
    let blocks: [&[Inst]; 3] = [&[load(0), load(1), branch(s_cbranch_scc0, 2)], &[store(5)], &[read(v(0)), end()]];
    assert_eq!(waits("gfx900", &blocks), ". . . | . | vmcnt(1) . .");
}

#[test]
fn a_loop_carries_pending_results() {
    let body = [read(v(0)), load(0), store(5), branch(s_cbranch_scc0, 0)];
    assert_eq!(waits("gfx900", &[&body, &[end()]]), "vmcnt(1) . . . . | .");
}

#[test]
fn vccz_is_refreshed() {
    let compare = Inst::new(v_cmp_eq_u32, &[VCC, v(0), v(1)]);
    let test = |name, insts: &[Inst]| waits(name, &[insts, &[branch(s_cbranch_vccz, 2)], &[end()]]);
    assert_eq!(test("gfx900", &[compare, write(VCC)]), ". . | s_mov_b64 vcc, vcc . | .");
    assert_eq!(test("gfx900", &[write(VCC), compare]), ". . | . | .");
    assert_eq!(test("gfx803", &[scalar(0), compare]), ". . | . | .");
    assert_eq!(test("gfx700", &[scalar(0), compare]), ". . | lgkmcnt(0) s_mov_b64 vcc, vcc . | .");
    assert_eq!(test("gfx600", &[compare, scalar(0), read(s(0))]), ". . lgkmcnt(0) . | s_mov_b64 vcc, vcc . | .");
    assert_eq!(test("gfx600", &[scalar(0), read(s(0)), compare]), ". lgkmcnt(0) . . | . | .");
}

#[test]
fn an_implicit_read_waits_too() {
    let to_vcc = Inst::new(s_load_dwordx2, &[VCC, s(40)]);
    assert_eq!(straight(&[to_vcc, Inst::new(v_div_fmas_f32, &[v(0), v(1), v(2), v(3)])]), ". lgkmcnt(0) .");
}

#[test]
fn nothing_comes_between_the_program_counter_and_its_offset() {
    assert_eq!(straight(&[scalar(4), Inst::new(s_getpc_b64, &[s(0)]), add_symbol(s(4))]), ". lgkmcnt(0) . .");
}

/// Follows paths through random programs with a queue for each counter.
#[test]
fn no_path_reads_a_pending_result() {
    let mut rng = fastrand::Rng::with_seed(1);
    let machine = machine("gfx900");
    for _ in 0..2000 {
        let mut code = random_code(&mut rng, |rng| match rng.usize(..8) {
            kind @ 0..5 => [load, load, store, lds, scalar][kind](rng.u16(..4)),
            5 => read(s(rng.u16(..4))),
            _ => read(v(rng.u16(..4))),
        });
        insert_waits(&mut code, machine);
        for seed in 0..4 {
            let (mut vm, mut lgkm) = (Vec::<Inst>::new(), Vec::<Inst>::new());
            for inst in walk(&code, seed, 60) {
                let wait = inst.as_waitcnt(Generation::Gfx9).unwrap_or_default();
                for (queue, count) in [(&mut vm, wait.vm), (&mut lgkm, wait.lgkm)] {
                    let in_order = queue.iter().all(|pending| pending.opcode != s_load_dword);
                    if let Some(count) = count.filter(|&count| count == 0 || in_order) {
                        queue.drain(..queue.len().saturating_sub(count.into()));
                    }
                }
                let is_pending = |read| vm.iter().chain(&lgkm).flat_map(Inst::writes).any(|result| result == read);
                let is_early = inst.reads(machine.processor).any(is_pending);
                assert!(!is_early, "{}", wavelift_finish::display_listing(&code.to_listing(), machine.processor));
                match inst.row().format {
                    Format::Mubuf => vm.push(inst),
                    Format::Ds | Format::Smem => lgkm.push(inst),
                    _ => {}
                }
            }
        }
    }
}
