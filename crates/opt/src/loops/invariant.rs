//! Moves the computation of chosen values out of a structured loop.

use rustc_hash::FxHashMap;
use wavelift_cfg::Structure;
use wavelift_lir::{Block, Def, Function, Homes, Inst, Value};

/// The longest chain of instructions that is moved for one value.
const SEARCH_DEPTH: u32 = 8;
/// The most instructions that are looked at for it.
const MOST_STEPS: u32 = 64;

pub struct Hoister<'a> {
    structure: &'a Structure,
    pub homes: Homes,
    /// Where each hoisted instruction belongs.
    hoisted: FxHashMap<Inst, Block>,
    /// The blocks in which they also still stand.
    stale_blocks: Vec<Block>,
}

impl<'a> Hoister<'a> {
    pub fn new(function: &Function, structure: &'a Structure) -> Self {
        Self { structure, homes: function.homes(), hoisted: FxHashMap::default(), stale_blocks: Vec::new() }
    }

    /// Whether the values are the same in every round. Arithmetic in the loop may give them.
    pub fn are_invariant(&self, function: &Function, header: Block, values: &[Value]) -> bool {
        let mut steps_left = MOST_STEPS;
        values.iter().all(|&value| self.is_invariant(function, header, value, SEARCH_DEPTH, &mut steps_left))
    }

    fn is_invariant(&self, function: &Function, header: Block, value: Value, depth: u32, steps_left: &mut u32) -> bool {
        if self.homes[value] < header {
            return true;
        }
        let Some((op, args)) = function.source(value).filter(|_| depth > 0 && *steps_left > 0) else { return false };
        *steps_left -= 1;
        function.can_move(op)
            && op.access().is_none()
            && args.iter().all(|&arg| self.is_invariant(function, header, arg, depth - 1, steps_left))
    }

    /// Makes an invariant value available before the loop. [`Self::finish`] must follow.
    pub fn hoist_value(&mut self, function: &mut Function, header: Block, value: Value) {
        if let Def::Result(inst) = function.values[value].def
            && self.homes[value] >= header
        {
            self.hoist(function, header, inst);
        }
    }

    /// Moves an instruction with invariant arguments to the end of the preheader. [`Self::finish`] must follow.
    pub fn hoist(&mut self, function: &mut Function, header: Block, inst: Inst) {
        for index in 0..function.args(inst).len() {
            self.hoist_value(function, header, function.args(inst)[index]);
        }
        let preheader = self.structure.preheader(header);
        self.stale_blocks.push(self.homes[function.insts[inst].result(0)]);
        for result in function.insts[inst].results() {
            self.homes[result] = preheader;
        }
        function.blocks[preheader].insts.push(inst);
        self.hoisted.insert(inst, preheader);
    }

    /// Takes what was hoisted out of the blocks that it came from.
    pub fn finish(&mut self, function: &mut Function) {
        self.stale_blocks.sort_unstable();
        self.stale_blocks.dedup();
        for block in self.stale_blocks.drain(..) {
            function.blocks[block].insts.retain(|inst| self.hoisted.get(inst).is_none_or(|&home| home == block));
        }
        self.hoisted.clear();
    }
}
