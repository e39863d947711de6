//! Inserts the `s_waitcnt` instructions that memory results need, and no others.
//!
//! Assumes that nothing is pending on entry. Ensures that
//! - no register is read or overwritten while a load into it is pending, nor overwritten while a store still needs it;
//! - no store overtakes a scalar load that is marked `may_be_overwritten`;
//! - nothing is pending at a barrier, a call, an indexed register access, or where the code falls off its end;
//! - VCCZ is right wherever a branch tests it;
//! - each wait that was already there still holds, merged with its neighbours and without counts that are always met.
//!
//! What may be pending on entry to each block is found by forward dataflow. Entry states only ever grow, so the
//! iteration ends, and each block's waits are those of its last visit.

mod pending;
mod scoreboard;

use std::collections::BTreeSet;

use wavelift_isa::{Inst, Opcode, Reg, Waitcnt};

use crate::code::{Code, Machine, falls_through, insert_all, is_pc_relative};
use pending::Pending;
use scoreboard::{Scoreboard, stricter};

pub fn insert_waits(code: &mut Code, machine: Machine) {
    let count = code.blocks.len();
    let mut entries: Vec<Option<Pending>> = vec![None; count];
    let mut insertions = vec![Vec::new(); count];
    let mut board = Scoreboard::new(machine.processor);
    // Taking the earliest block first settles each loop before the code that follows it.
    let mut unsettled = BTreeSet::from_iter((count > 0).then_some(0));
    while let Some(index) = unsettled.pop_first() {
        let block = &code.blocks[index];
        board.enter(entries[index].get_or_insert_default());
        insertions[index].clear();
        let leaves = index + 1 == count && falls_through(block);
        plan_block(block, leaves, &mut board, machine, &mut insertions[index]);
        let exit = board.leave();
        for successor in code.successors(index) {
            let changed = match &mut entries[successor] {
                Some(entry) => entry.join(&exit, successor <= index),
                unvisited => unvisited.replace(exit.clone()).is_none(),
            };
            unsettled.extend(changed.then_some(successor));
        }
    }
    for (block, insertions) in code.blocks.iter_mut().zip(&insertions) {
        block.retain(|inst| inst.opcode != Opcode::s_waitcnt);
        insert_all(block, insertions);
    }
}

/// Lists what to insert, by index into the block without its own waits. `leaves` says that it falls off the end.
fn plan_block(block: &[Inst], leaves: bool, board: &mut Scoreboard, machine: Machine, plan: &mut Vec<(usize, Inst)>) {
    let generation = machine.processor.generation;
    let mut position = 0;
    let mut requested = Waitcnt::NONE;
    let settle = |wait, board: &mut Scoreboard| board.wait(wait).map(|wait| Inst::waitcnt(wait, generation));
    for (index, inst) in block.iter().enumerate() {
        if let Some(wait) = inst.as_waitcnt(generation) {
            requested = stricter(requested, wait);
            continue;
        }
        let mut wait = std::mem::take(&mut requested);
        if !board.is_idle() {
            wait = stricter(wait, board.needed_by(inst));
            if inst.opcode == Opcode::s_getpc_b64 {
                let additions = block[index + 1..].iter().take_while(|inst| is_pc_relative(inst));
                wait = additions.map(|inst| board.needed_by(inst)).fold(wait, stricter);
            }
            if wait != Waitcnt::NONE
                && let Some(wait) = settle(wait, board)
            {
                plan.push((position, wait));
            }
        }
        if board.tests_stale_vccz(inst) {
            let refresh = Inst::new(Opcode::s_mov_b64, &[Reg::VCC.into(), Reg::VCC.into()]);
            board.issue(&refresh);
            plan.push((position, refresh));
        }
        board.issue(inst);
        position += 1;
    }
    plan.extend(settle(if leaves { Waitcnt::ALL } else { requested }, board).map(|wait| (position, wait)));
}
