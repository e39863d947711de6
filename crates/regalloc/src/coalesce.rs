//! Coalescing: merges variables into webs, so that the moves between them disappear.
//!
//! A web can be several registers wide, so merging puts variables either in one register or side by side. The steps:
//!
//! 1. The dwords of each result are put side by side. This cannot fail.
//! 2. *Affinities* are tried, those of the deepest loops first: between the dwords of a tuple source, and between a
//!    block's parameter and its argument. One is given up if live ranges would interfere, and a move then stands in.
//! 3. A result is merged with a source where that allows a shorter, two-address encoding.
//! 4. A web gets a hint if one of its variables arrives in a register, or must be left in one.
//!
//! Ensures that each variable is in one web for its whole life, and that each tuple source has adjacent, aligned
//! registers, with room kept in them for the dwords that must be copied in.

mod groups;
mod interval_set;
mod tuples;
mod two_address;

use std::cmp::Reverse;

use wavelift_isa::Reg;
use wavelift_mir::{Arg, Block, File, Function, Terminator, Var};

use self::groups::Groups;
pub use self::tuples::Coalescing;
use self::tuples::Tuples;
use crate::index::RegNumber;
use crate::liveness::Liveness;
use crate::request::Request;
use crate::webs::{Place, Webs};

/// A reason to merge variables. They sort in the order in which they are tried.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Affinity {
    loop_depth: Reverse<u32>,
    kind: AffinityKind,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum AffinityKind {
    /// The tuple sources of the instruction with this index.
    TupleSources { block: Block, inst: usize },
    /// The arguments of a block's jump. Later blocks go first, as a loop's back edge is its last and its hottest.
    Edge { from: Reverse<Block> },
}

/// `file` is that of the request, or else [`File::Slot`].
pub fn coalesce(
    function: &Function,
    liveness: &Liveness,
    file: File,
    request: &Request,
    coalescing: Coalescing,
) -> Webs {
    let mut groups = Groups::new(liveness);
    let mut tuples = Tuples::new(function, liveness, request, coalescing);
    let mut affinities = Vec::with_capacity(32);
    let mut two_address_pairs = Vec::new();

    let loops = function.loops();
    let is_tuple = |arg: &Arg| function.vars_of(file, arg).len() > 1;
    for (block, data) in &function.blocks {
        let loop_depth = Reverse(loops[block].map_or(0, |inner| inner.depth));
        if !data.args.is_empty() {
            affinities.push(Affinity { loop_depth, kind: AffinityKind::Edge { from: Reverse(block) } });
        }
        // Among instructions, only moves name slots, and one at a time.
        if file == File::Slot {
            continue;
        }
        for (index, inst) in data.insts.iter().enumerate() {
            if inst.is_tied || inst.results().iter().any(is_tuple) {
                tuples.place_results(&mut groups, inst, liveness.points.reading(block, index));
            }
            if inst.sources().iter().any(is_tuple) {
                affinities.push(Affinity { loop_depth, kind: AffinityKind::TupleSources { block, inst: index } });
            }
            two_address_pairs.extend(two_address::Pair::of(function, inst, request));
        }
    }

    affinities.sort();
    for affinity in affinities {
        match affinity.kind {
            AffinityKind::TupleSources { block, inst } => tuples.place_sources(&mut groups, block, inst),
            AffinityKind::Edge { from: Reverse(block) } => coalesce_edge(&mut groups, function, block, file),
        }
    }
    for pair in two_address_pairs {
        pair.coalesce(&mut groups, liveness);
    }

    let (problem, places) = groups.into_problem(request.budget);
    let mut webs = Webs { problem, places, gatherings: tuples.gatherings };
    add_hints(&mut webs, function, file);
    webs
}

/// Tries to put each argument of a block's jump in the register of its parameter.
fn coalesce_edge(groups: &mut Groups, function: &Function, block: Block, file: File) {
    let data = &function.blocks[block];
    let Terminator::Jump(target) = data.terminator else { return };
    for (&param, &arg) in function.blocks[target].params.iter().zip(&data.args) {
        let Arg::Var(arg) = arg else { continue };
        if param.file() != file || arg.file() != file {
            continue;
        }
        // Either way round has the same effect, but this makes no new group where one exists.
        if groups.place_of(arg).is_some() {
            groups.try_coalesce(arg, param);
        } else {
            groups.try_coalesce(param, arg);
        }
    }
}

fn add_hints(webs: &mut Webs, function: &Function, file: File) {
    for (&param, &reg) in function.blocks[Block::ENTRY].params.iter().zip(&function.inputs) {
        add_hint(webs, param, reg, file);
    }
    for data in function.blocks.values().filter(|data| data.terminator == Terminator::Exit) {
        for (&arg, &reg) in data.args.iter().zip(&function.outputs) {
            if let Arg::Var(var) = arg {
                add_hint(webs, var, reg, file);
            }
        }
    }
}

/// Asks for the variable to be in this register, unless its web has a hint already or cannot lie there.
fn add_hint(webs: &mut Webs, var: Var, reg: Reg, file: File) {
    let Some(RegNumber(number)) = RegNumber::of(reg, file).filter(|_| var.file() == file) else { return };
    let Place { web, offset } = webs.places[var.into()];
    let web = &mut webs.problem.webs[web];
    if web.hint.is_none() {
        web.hint = number.checked_sub(offset).filter(|&first| web.alignment.allows(first)).map(RegNumber);
    }
}
