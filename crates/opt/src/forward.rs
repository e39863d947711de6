//! Replaces a load by what an earlier store wrote to the same place, or by what an earlier load read there.
//!
//! In structured control flow, all that can run between two instructions stands between them, or in a loop around the
//! later one. So the writes are kept in one list, in order, and a stretch of that is searched for one in the way.
//!
//! Assumes and ensures structured control flow and no pending replacements.

use rustc_hash::FxHashMap;
use wavelift_cfg::{BlockMap, Structure};
use wavelift_lir::{Block, Builder, Function, Inst, Op, Sign, Stability, Value};

use crate::alias::{Key, Location, Touch};
use crate::dead_code::remove_dead_code;
use crate::simplify::simplify;
use crate::whole_wave::has_whole_wave_code;

/// The most writes that a value is forwarded across.
const MOST_WRITES: usize = 64;

/// An access that tells what a place holds.
#[derive(Clone, Copy)]
struct Available {
    inst: Inst,
    block: Block,
    /// How many writes stand before the end of it.
    writes_before: usize,
}

/// The instructions that may write, in order.
struct Writes {
    insts: Vec<Inst>,
    /// For each block, how many stand before its end.
    ends: BlockMap<usize>,
}

pub fn forward_loads(builder: &mut Builder, structure: &Structure) {
    let function = &mut *builder.function;
    let writes = Writes::of(function);
    let mut available = FxHashMap::<Key, Available>::default();
    let mut forwarded = Vec::new();
    let mut writes_before = 0;
    for (block, data) in &function.blocks {
        for &inst in &data.insts {
            let touch = Touch::of(function, inst);
            writes_before += usize::from(Writes::includes(function, inst));
            let (Touch::Reads(location) | Touch::Writes(location)) = touch else { continue };
            let op = function.insts[inst].op;
            let is_shared_already = location.access.stability == Stability::Invariant;
            if !location.is_simple() || is_shared_already || matches!(op, Op::LoadTransposed(..)) {
                continue;
            }
            let current = Available { inst, block, writes_before };
            let known = available.entry(location.key()).or_insert(current);
            let is_repeat = matches!(op, Op::Load(_)) && known.inst != inst;
            if is_repeat && writes.preserves(function, structure, &location, *known, current) {
                forwarded.push((known.inst, current));
            } else {
                *known = current;
            }
        }
    }
    if !forwarded.is_empty() && !has_whole_wave_code(function) {
        for (source, load) in forwarded {
            replace_load(function, source, load.inst);
        }
        simplify(builder, Some(structure));
        remove_dead_code(builder.function);
    }
}

fn replace_load(function: &mut Function, source: Inst, load: Inst) {
    let Op::Store(access) = function.insts[source].op else { return function.share_results(source, load) };
    let stored: Vec<Value> = function.args(source)[access.address_len()..].to_vec();
    if access.bytes >= 4 {
        function.replace_results(load, stored);
    } else {
        function.redefine(load, Op::Extract { sign: Sign::Unsigned, offset: 0, width: 8 * access.bytes }, &stored);
        function.is_unfolded = true;
    }
}

impl Writes {
    fn includes(function: &Function, inst: Inst) -> bool {
        function.insts[inst].op.has_effect()
    }

    fn of(function: &Function) -> Self {
        let mut writes = Self { insts: Vec::new(), ends: BlockMap::with_capacity(function.blocks.len()) };
        for data in function.blocks.values() {
            writes.insts.extend(data.insts.iter().filter(|&&inst| Self::includes(function, inst)));
            writes.ends.push(writes.insts.len());
        }
        writes
    }

    /// Whether a place still holds at `load` what it did at `known`.
    fn preserves(
        &self,
        function: &Function,
        structure: &Structure,
        location: &Location,
        known: Available,
        load: Available,
    ) -> bool {
        let entered_loop = structure.loops_left(load.block, known.block).last();
        let end = entered_loop.map_or(load.writes_before, |header| self.ends[structure.latch(header)]);
        let between = &self.insts[known.writes_before..end];
        structure.can_share(known.block, load.block)
            && between.len() <= MOST_WRITES
            && !between.iter().any(|&inst| Touch::of(function, inst).may_write(location))
    }
}
