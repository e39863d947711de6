use wavelift_finish::{relax_branches, tidy_branches};
use wavelift_isa::Flow;
use wavelift_isa::Opcode::*;

use super::*;

#[track_caller]
fn tidies(before: &[&[Inst]], after: &[&[Inst]]) {
    let mut tidied = code(before);
    tidy_branches(&mut tidied);
    let text =
        |code: &Code| wavelift_finish::display_listing(&code.to_listing(), machine("gfx900").processor).to_string();
    assert_eq!(text(&tidied), text(&code(after)));
}

fn work() -> Inst {
    write(s(0))
}

fn goto(label: u32) -> Inst {
    branch(s_branch, label)
}

#[test]
fn jumps_to_the_next_instruction_and_unreachable_blocks_go() {
    tidies(&[&[work(), goto(2)], &[work()], &[work(), end()]], &[&[work()], &[], &[work(), end()]]);
    tidies(&[&[work(), branch(s_cbranch_execz, 2)], &[], &[work()]], &[&[work()], &[], &[work()]]);
}

#[test]
fn jumps_are_threaded() {
    let test = |label| branch(s_cbranch_scc0, label);
    tidies(&[&[work(), test(2)], &[work(), end()], &[], &[goto(0)]], &[&[work(), test(0)], &[work(), end()], &[], &[]]);
    tidies(&[&[work()], &[goto(2)], &[goto(1)]], &[&[work()], &[goto(1)], &[]]);
}

#[test]
fn a_branch_around_a_jump_is_inverted() {
    let (z, nz) = (|label| branch(s_cbranch_vccz, label), |label| branch(s_cbranch_vccnz, label));
    tidies(&[&[work(), z(1), goto(0)], &[work()]], &[&[work(), nz(0)], &[work()]]);
    tidies(&[&[work(), nz(2)], &[goto(0)], &[work()]], &[&[work(), z(0)], &[], &[work()]]);
}

#[test]
fn a_jump_to_the_end_ends() {
    let test = branch(s_cbranch_scc0, 2);
    tidies(&[&[test], &[work(), goto(3)], &[work()], &[end()]], &[&[test], &[work(), end()], &[work()], &[end()]]);
    tidies(&[&[test], &[work(), goto(3)], &[work()], &[]], &[&[test], &[work(), goto(3)], &[work()], &[]]);
}

#[test]
fn tidying_keeps_the_work_on_every_path() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let before = random_code(&mut rng, |rng| write(s(rng.u16(..100))));
        let mut after = before.clone();
        tidy_branches(&mut after);
        for seed in 0..4 {
            let work = |code| walk(code, seed, 300).into_iter().filter(|inst| inst.target().is_none()).take(10);
            assert!(
                work(&before).eq(work(&after)),
                "{}",
                wavelift_finish::display_listing(&before.to_listing(), machine("gfx900").processor)
            );
        }
    }
}

/// Relaxes the code, and checks that every instruction still leads to the same ones. Returns the instructions added.
fn relaxes(code: Code) -> usize {
    let machine = machine("gfx900");
    // Each block starts with its number, and its only branch is a conditional one at its end.
    let marker = |block: usize| Inst::new(s_movk_i32, &[s(1), Operand::Const(block as u64)]);
    let blocks: Vec<Vec<Inst>> =
        code.blocks.values().enumerate().map(|(i, block)| [&[marker(i)], &block[..]].concat()).collect();
    let original = blocks.concat();
    let listing = relax_branches(blocks.into_iter().collect::<Code>(), machine).unwrap();
    listing.encode(machine.processor).unwrap();

    let past_jumps = |mut at: usize| {
        while listing.insts[at].row().flow == Flow::Jump {
            at = listing.labels[listing.insts[at].target().unwrap().index()] as usize;
        }
        at
    };
    let mut at = 0;
    for inst in &original {
        assert!(*inst != add_symbol(s(0)) || past_jumps(at) == at, "an island follows s_getpc_b64");
        at = past_jumps(at);
        assert_eq!(listing.insts[at].opcode, inst.opcode);
        if let (Some(old), Some(new)) = (inst.target(), listing.insts[at].target()) {
            assert_eq!(listing.insts[past_jumps(listing.labels[new.index()] as usize)], marker(old.index()));
        }
        at += 1;
    }
    listing.insts.len() - original.len()
}

#[test]
fn only_branches_past_the_limit_get_islands() {
    let forward = |dwords: usize| code(&[&[branch(s_cbranch_scc0, 2)], &vec![work(); dwords - 1], &[]]);
    assert_eq!(relaxes(forward(32767)), 0);
    assert_eq!(relaxes(forward(32768)), 2);
    let backward = |dwords: usize| code(&[&vec![work(); dwords - 3], &[branch(s_cbranch_scc0, 0)]]);
    assert_eq!(relaxes(backward(32768)), 0);
    assert_eq!(relaxes(backward(32769)), 2);
}

#[test]
fn an_island_can_push_another_branch_out_of_range() {
    let test = |label| [branch(s_cbranch_scc0, label)];
    assert_eq!(relaxes(code(&[&test(3), &test(4), &vec![work(); 32764], &vec![work(); 9], &[]])), 3);
}

#[test]
fn long_code_gets_chains_of_shared_islands() {
    let mut rng = fastrand::Rng::with_seed(1);
    let filler = [Inst::new(s_getpc_b64, &[s(0)]), add_symbol(s(0)), add_symbol(s(0))].repeat(20);
    let mut to = |target: &mut dyn FnMut(&mut fastrand::Rng) -> u32| {
        let blocks = (0..1500).map(|_| [&filler[..], &[branch(s_cbranch_scc0, target(&mut rng))]].concat());
        relaxes(blocks.collect::<Code>())
    };
    assert!(to(&mut |rng| rng.u32(..1500)) > 500);
    assert!(to(&mut |_| 1499) < 100);
}

#[test]
fn large_islands_are_planned_with_their_own_size_in_mind() {
    let depth = 16_000;
    let ways_in = (0..depth).map(|level| vec![work(), work(), branch(s_cbranch_scc0, 2 * depth - 1 - level)]);
    let added = relaxes(ways_in.chain((0..depth).map(|_| vec![work(); 2])).collect::<Code>());
    // Routes that ignore the islands leave 129,000 branches.
    assert!(added < 115_000, "{added}");
}

#[test]
fn too_many_far_targets_are_an_error() {
    let blocks = (0..80_000).map(|index| vec![branch(s_cbranch_scc0, (index + 40_000) % 80_000)]).collect();
    assert!(relax_branches(Code { blocks, ..Code::default() }, machine("gfx900")).is_none());
}
