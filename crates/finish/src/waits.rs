//! Inserts the waits that memory results need, and no others.
//!
//! 1. `scoreboard` follows the wait counters through a block, and says what each instruction must wait for.
//! 2. Forward dataflow finds what may be `pending` on entry to each block. Entry states only ever grow, so it ends.
//! 3. Each block's old waits are replaced by those planned in its last visit.
//!
//! Assumes that nothing is pending when a wave starts, that only what [`boundary_waits`] leaves is when a call returns,
//! and that a move with an indexed register states its reach. Ensures that
//! - no register is read or overwritten while a load into it is pending, nor overwritten while a store still needs it;
//! - a load into LDS that is not `is_async` is complete before an access to LDS, a barrier or a store;
//! - no store overtakes a scalar load that is marked `may_be_overwritten`;
//! - no more than that is pending at a call, at a return, or where the code falls off its end;
//! - nothing is pending at a barrier that does not wait by itself;
//! - VCCZ is right wherever a branch tests it;
//! - each wait that was already there still holds, merged with its neighbours and without counts that are always met.

mod counters;
mod pending;
mod scoreboard;

use std::collections::BTreeSet;

use cranelift_entity::EntityRef;
use wavelift_abi::call::boundary_waits;
use wavelift_cfg::{Block, BlockMap, Graph};
use wavelift_isa::{Flow, Generation, Inst, Opcode, Operand, Reg, Waits};
use wavelift_mir::MaskOps;

use self::pending::Pending;
use self::scoreboard::Scoreboard;
use crate::code::{Code, Insertion, Machine, falls_through, insert_all, is_pc_relative};
use crate::inst_index::{InstIndex, indexed};

pub fn insert_waits(code: &mut Code, machine: Machine) {
    // The wait at the end of the code must not follow a branch in its block, as the branch's target would count on it.
    let last_inst = code.blocks.values().next_back().and_then(|insts| insts.last());
    if last_inst.is_some_and(|inst| inst.row().flow == Flow::Branch) {
        code.blocks.push(Vec::new());
    }
    let generation = machine.processor.generation;
    let plans = plan_function(code, machine);
    for (block, insts) in &mut code.blocks {
        insts.retain(|inst| counter_waits(inst, generation).is_none());
        insert_all(insts, &plans[block]);
    }
    if machine.is_callable {
        let mut waits = Vec::new();
        Inst::for_waits(boundary_waits(machine.processor), generation, |wait| waits.push(wait));
        // A caller from another compiler may have read images.
        waits.extend(generation.image_waits().iter().map(|&opcode| Inst::new(opcode, &[Operand::Const(0)])));
        code.blocks[Block::ENTRY].splice(..0, waits);
    }
}

/// What an instruction waits for, if that is all that it does. `s_wait_idle` waits for the ALUs too.
#[inline]
pub(crate) fn counter_waits(inst: &Inst, generation: Generation) -> Option<Waits> {
    inst.waits(generation).filter(|_| inst.opcode != Opcode::s_wait_idle)
}

/// For each block, what to insert once its own waits are removed.
fn plan_function(code: &Code, machine: Machine) -> BlockMap<Vec<Insertion>> {
    let last_block = code.blocks.keys().next_back();
    let mut plans = code.block_map(Vec::new());
    let mut entry_states: BlockMap<Option<Pending>> = code.block_map(None);
    let mut scoreboard = Scoreboard::new(machine);
    // Taking the earliest block first settles each loop before the code that follows it.
    let mut worklist: BTreeSet<Block> = code.blocks.keys().take(1).collect();
    while let Some(block) = worklist.pop_first() {
        let insts = &code.blocks[block];
        let falls_off_end = Some(block) == last_block && falls_through(insts);
        let entry_state = entry_states[block].get_or_insert_with(|| scoreboard.pending_at_start(machine));
        scoreboard.enter_block(entry_state);
        plan_block(insts, falls_off_end, &mut scoreboard, machine, &mut plans[block]);
        let exit_state = scoreboard.leave_block();
        for successor in code.successors(block) {
            let has_changed = match &mut entry_states[successor] {
                Some(entry_state) => entry_state.join(&exit_state, successor <= block),
                unvisited => {
                    *unvisited = Some(exit_state.clone());
                    true
                }
            };
            if has_changed {
                worklist.insert(successor);
            }
        }
    }
    plans
}

fn plan_block(
    insts: &[Inst],
    falls_off_end: bool,
    scoreboard: &mut Scoreboard,
    machine: Machine,
    plan: &mut Vec<Insertion>,
) {
    let generation = machine.processor.generation;
    plan.clear();
    // The place of the next instruction, not counting the block's own waits.
    let mut before = InstIndex::FIRST;
    // What the block's own waits have asked for since the last other instruction.
    let mut requested = Waits::NONE;
    for (index, inst) in indexed(insts) {
        if let Some(wait) = counter_waits(inst, generation) {
            requested = requested.stricter(wait);
            continue;
        }
        if !scoreboard.is_idle() {
            let wait = needed_before(insts, index, scoreboard).stricter(requested);
            if wait != Waits::NONE {
                Inst::for_waits(scoreboard.wait(wait), generation, |inst| plan.push(Insertion { before, inst }));
            }
        }
        requested = Waits::NONE;
        if scoreboard.tests_stale_vccz(inst) {
            let refresh = Inst::new(MaskOps::of(machine.wave_size).mov, &[Reg::VCC.into(), Reg::VCC.into()]);
            scoreboard.issue(&refresh);
            plan.push(Insertion { before, inst: refresh.in_wave(machine.wave_size) });
        }
        scoreboard.issue(inst);
        before = before.next();
    }
    let last_wait = if falls_off_end { requested.stricter(boundary_waits(machine.processor)) } else { requested };
    if last_wait != Waits::NONE {
        Inst::for_waits(scoreboard.wait(last_wait), generation, |inst| plan.push(Insertion { before, inst }));
    }
}

/// The wait that must come before an instruction of a block.
#[inline]
fn needed_before(insts: &[Inst], index: InstIndex, scoreboard: &Scoreboard) -> Waits {
    let inst = &insts[index.index()];
    let mut wait = scoreboard.needed_by(inst);
    // Nothing may come between this and the additions that follow it, so it waits for them too.
    if inst.opcode == Opcode::s_getpc_b64 {
        let later = insts[index.next().index()..].iter().filter(|inst| inst.opcode != Opcode::s_waitcnt_depctr);
        for addition in later.take_while(|inst| is_pc_relative(inst)) {
            wait = wait.stricter(scoreboard.needed_by(addition));
        }
    }
    wait
}
