//! Lets the loads of a row of short conditions be in flight together, as in `sum += i < n ? a[i] : 0`, unrolled.
//!
//! The scheduler keeps to one block, so arithmetic on one such load would wait for it before the next condition. That
//! arithmetic is moved down, past the conditions that do not need it. The same lanes run it there.
//!
//! Assumes and ensures structured control flow and no pending replacements.

use rustc_hash::FxHashSet;
use wavelift_cfg::{Graph, Structure};
use wavelift_lir::{Block, Function, Inst, Op, Terminator, Value};

/// The most instructions under a short condition.
const LONGEST_SIDE: usize = 24;
/// The most loaded dwords that wait for their users.
const MOST_IN_FLIGHT: usize = 24;

pub fn overlap_loads(function: &mut Function, structure: &Structure) {
    // The values that have to wait for a load, since the last block that waited.
    let mut waiting = FxHashSet::default();
    let mut in_flight = 0;
    let mut last_join = None;
    for block in function.blocks.keys() {
        let Some(join) = join_of_loads(function, structure, block) else { continue };
        let params = &function.blocks[join].params;
        let has_room = last_join == Some(block) && in_flight + params.len() <= MOST_IN_FLIGHT;
        if !(has_room && move_users(function, &mut waiting, block, join)) {
            waiting.clear();
            in_flight = 0;
        }
        let params = &function.blocks[join].params;
        waiting.extend(params);
        in_flight += params.len();
        last_join = Some(join);
    }
}

/// Where the sides of a block's branch meet, if they do so at once, and only load and compute.
fn join_of_loads(function: &Function, structure: &Structure, block: Block) -> Option<Block> {
    let Terminator::Branch(_, [taken, otherwise]) = &function.blocks[block].terminator else { return None };
    let sides = [taken.to, otherwise.to];
    let [Terminator::Jump(first), Terminator::Jump(second)] = sides.map(|side| &function.blocks[side].terminator)
    else {
        return None;
    };
    let join = first.to;
    let ops = || sides.iter().flat_map(|&side| &function.blocks[side].insts).map(|&inst| function.insts[inst].op);
    let is_diamond = second.to == join && structure.equivalent(join) == Some(block);
    let only_loads = || !ops().any(Op::has_effect) && ops().any(|op| matches!(op, Op::Load(_)));
    (is_diamond && ops().nth(LONGEST_SIDE).is_none() && only_loads()).then_some(join)
}

/// Moves what depends on waiting values from a block to the join after it, unless something needs it earlier. Tells
/// whether it could.
fn move_users(function: &mut Function, waiting: &mut FxHashSet<Value>, block: Block, join: Block) -> bool {
    let waits = |waiting: &FxHashSet<Value>, values: &[Value]| values.iter().any(|value| waiting.contains(value));
    let mut kept = Vec::new();
    let mut moved: Vec<Inst> = Vec::new();
    for &inst in &function.blocks[block].insts {
        if !waits(waiting, function.args(inst)) {
            kept.push(inst);
        } else if function.can_move(function.insts[inst].op) {
            waiting.extend(function.insts[inst].results());
            moved.push(inst);
        } else {
            return false;
        }
    }
    let side_waits = |side: Block| {
        let data = &function.blocks[side];
        data.insts.iter().any(|&inst| waits(waiting, function.args(inst)))
            || waits(waiting, &data.terminator.edges()[0].args)
    };
    if waits(waiting, function.blocks[block].terminator.operands()) || function.successors(block).any(side_waits) {
        return false;
    }
    function.blocks[block].insts = kept;
    function.blocks[join].insts.splice(..0, moved);
    true
}
