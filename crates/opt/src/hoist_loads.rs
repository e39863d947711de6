//! Hoists the loads of a loop that give the same in every round, and keeps in a value a place that it updates.
//!
//! Only a load that the first round surely makes is hoisted, so no lane reads memory that it would not have read. Where
//! such a load is followed by a store to its place, as in `sum[i] += x`, the place becomes a parameter of the header,
//! and is stored after the loop.
//!
//! Assumes and ensures structured control flow and no pending replacements. Runs before variance is known.

use wavelift_cfg::Structure;
use wavelift_lir::{Args, Block, Builder, Function, Inst, Op, Stability};

use crate::alias::{Location, Touch};
use crate::loops::invariant::Hoister;
use crate::simplify::simplify;
use crate::whole_wave::has_whole_wave_code;

/// For each loop. A hoisted value holds a register all through it.
const MOST_HOISTED: usize = 32;
/// A loop with more writes, or more blocks, is left alone.
const MOST_WRITES: usize = 64;
const MOST_BLOCKS: usize = 256;

/// An instruction of the loop that has to do with memory.
struct Member {
    inst: Inst,
    block: Block,
    touch: Touch,
}

pub fn hoist_loads(builder: &mut Builder, structure: &Structure) {
    let function = &mut *builder.function;
    let mut hoister = None;
    for header in function.blocks.keys().rev().filter(|&block| structure.is_header(block)) {
        if header.through(structure.latch(header)).nth(MOST_BLOCKS).is_some() {
            continue;
        }
        if hoister.is_none() && has_whole_wave_code(function) {
            return;
        }
        let hoister = hoister.get_or_insert_with(|| Hoister::new(function, structure));
        hoist_from_loop(function, structure, hoister, header);
    }
    if function.has_replacements {
        simplify(builder, Some(structure));
    }
}

fn hoist_from_loop(function: &mut Function, structure: &Structure, hoister: &mut Hoister, header: Block) {
    let mut members = Vec::new();
    for block in header.through(structure.latch(header)) {
        let touches = function.blocks[block].insts.iter().map(|&inst| (inst, Touch::of(function, inst)));
        let touches = touches.filter(|(_, touch)| !matches!(touch, Touch::Nothing));
        members.extend(touches.map(|(inst, touch)| Member { inst, block, touch }));
    }
    let writes: Vec<&Member> = members.iter().filter(|member| !matches!(member.touch, Touch::Reads(_))).collect();
    let mut hoisted_count = 0;
    for member in &members {
        if may_end_wave(function.insts[member.inst].op) {
            break;
        }
        let Touch::Reads(location) = member.touch else { continue };
        let is_candidate = hoisted_count < MOST_HOISTED
            && (writes.len() <= MOST_WRITES || location.access.stability == Stability::Invariant)
            && matches!(function.insts[member.inst].op, Op::Load(_))
            && runs_in_each_round(structure, header, member.block)
            && hoister.are_invariant(function, header, function.args(member.inst));
        if !is_candidate {
            continue;
        }
        let mut conflicts = writes.iter().take(MOST_WRITES).filter(|write| write.touch.may_write(&location));
        match conflicts.next() {
            None => hoister.hoist(function, header, member.inst),
            Some(store) if let Some(exit) = exit_for_store(function, structure, header, &members, member, store) => {
                keep_in_param(function, structure, hoister, header, member, store, exit);
            }
            Some(_) => continue,
        }
        hoisted_count += 1;
    }
    hoister.finish(function);
}

/// Such as a trap, or a call of a function with one, which may be all that keeps a later load from faulting.
fn may_end_wave(op: Op) -> bool {
    match op {
        Op::Effect(opcode, _) => !opcode.is_barrier() && opcode.row().memory.is_none(),
        Op::Assembly(assembly) => assembly.has_effect,
        Op::Call(_) => true,
        _ => false,
    }
}

/// Whether every lane that starts a round comes to this block.
fn runs_in_each_round(structure: &Structure, header: Block, block: Block) -> bool {
    let mut equivalents = std::iter::successors(Some(block), |&later| structure.equivalent(later));
    equivalents.any(|earlier| earlier == header)
}

/// The one exit of the loop, if the store can move there: it follows the load in each round, and no other access of the
/// loop has to do with their place.
fn exit_for_store(
    function: &Function,
    structure: &Structure,
    header: Block,
    members: &[Member],
    load: &Member,
    store: &Member,
) -> Option<Block> {
    let (Touch::Reads(read), Touch::Writes(written)) = (load.touch, store.touch) else { return None };
    let is_dword = |location: Location| location.is_simple() && location.access.bytes == 4;
    let concerns_place = |member: &&Member| match member.touch {
        Touch::Reads(other) | Touch::Writes(other) => other.may_overlap(&read) || other.may_overlap(&written),
        _ => true,
    };
    let is_alone = members.iter().filter(concerns_place).map(|member| member.inst).eq([load.inst, store.inst]);
    let &[exit] = &structure.exits(function, header)[..] else { return None };
    let can_move =
        is_alone && is_dword(read) && read.key() == written.key() && runs_in_each_round(structure, header, store.block);
    can_move.then_some(exit)
}

fn keep_in_param(
    function: &mut Function,
    structure: &Structure,
    hoister: &mut Hoister,
    header: Block,
    load: &Member,
    store: &Member,
    exit: Block,
) {
    let loaded = function.insts[load.inst].result(0);
    let stored = function.args(store.inst)[function.args(load.inst).len()];
    let param = function.add_param_like(header, loaded);
    hoister.homes[param] = header;
    function.replace(loaded, param);

    function.stand_in_for(load.inst);
    let address = Args::from_slice(function.args(load.inst));
    let first_load = function.new_inst(function.insts[load.inst].op, &address);
    hoister.hoist(function, header, first_load);
    let first = function.insts[first_load].result(0);
    for (from, arg) in [(structure.preheader(header), first), (structure.latch(header), stored)] {
        function.blocks[from].terminator.edges_mut()[0].args.push(arg);
    }
    function.blocks[load.block].insts.retain(|&inst| inst != load.inst);
    function.blocks[store.block].insts.retain(|&inst| inst != store.inst);
    function.blocks[exit].insts.insert(0, store.inst);
}
