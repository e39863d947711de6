//! Brings the number of live variables under a limit, keeping SSA form.
//!
//! Within a block, the variable whose next use is furthest leaves its register: it is stored the first time and
//! reloaded under a new name before a use. A constant is made again instead. If that variable lives beyond the block it
//! is *banished*: it crosses every block boundary in its slot, so no reload is ever needed in another block and no
//! new parameters arise. Banishing changes earlier blocks, so the walk repeats until it banishes nothing more.
//!
//! The original instructions stay in order. One that needs more than the limit for itself gets it.

use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;
use wavelift_mir::{Arg, Block, BlockData, File, Function, Inst, Loop, Var};

use crate::Request;
use crate::liveness::{Liveness, Point};

/// Added to the distance of a use after the current loop, to make it further than any use inside.
const LEAVING_LOOP: u32 = 1 << 28;
const NEVER: u32 = 1 << 30;
/// Added to the distance of a variable that can leave without another walk being needed.
const SETTLED: u32 = 1 << 31;

/// Which variable leaves its register when there is no room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SpillHeuristic {
    /// The one whose next use is furthest away.
    #[default]
    Furthest,
    /// The one with the fewest uses for the length of its life, where a use in a loop counts eight times.
    Rarest,
}

/// The variable that each reload and each slot stands for.
#[derive(Default)]
pub struct Origins {
    first_reload: usize,
    reloads: Vec<Var>,
    slots: Vec<Var>,
}

impl Origins {
    pub fn of(&self, var: Var) -> Var {
        match var.file() {
            File::Slot => self.slots[var.index()],
            _ => *var.index().checked_sub(self.first_reload).and_then(|index| self.reloads.get(index)).unwrap_or(&var),
        }
    }
}

/// What does not change between walks.
struct Facts<'a> {
    function: &'a Function,
    liveness: &'a Liveness,
    file: File,
    limit: usize,
    /// By variable, in rising order.
    uses: Vec<SmallVec<[Point; 4]>>,
    constants: Vec<Option<u32>>,
    /// For [`SpillHeuristic::Rarest`], by variable: the points of its life for each use.
    rarities: Option<Vec<u32>>,
    /// Without the parameters.
    live_in: SecondaryMap<Block, Vec<Var>>,
    loops: SecondaryMap<Block, Option<Loop>>,
}

#[derive(Clone, Copy, Default)]
struct State {
    /// The name under which it is in a register now.
    name: Option<Var>,
    /// Where it is stored. For a variable that is not banished this holds in `slot_block` only.
    slot: Option<Var>,
    slot_block: Option<Block>,
    /// The last block that it was seen to outlive.
    outlives: Option<Block>,
    /// Its index in `Walk::held`, while it has a name.
    held_at: usize,
}

struct Walk<'a> {
    facts: &'a Facts<'a>,
    banished: &'a mut [bool],
    banished_more: bool,
    /// Later walks banish only where nothing else can leave, so that they come to an end quickly.
    is_first: bool,
    output: Function,
    origins: Origins,
    /// Of the instruction at hand.
    line: u32,
    states: Vec<State>,
    /// The original variables that are in registers.
    held: Vec<Var>,
    /// For each of those, how gladly it leaves: the point of its next use, or an estimate past this block's end.
    distances: Vec<u32>,
    block: Block,
    insts: Vec<Inst>,
}

pub fn spill(function: &Function, liveness: &Liveness, request: &Request, limit: usize) -> (Function, Origins) {
    let facts = Facts::new(function, liveness, request, limit);
    let mut banished = vec![false; liveness.var_count()];
    let mut is_first = true;
    loop {
        let mut walk = Walk {
            facts: &facts,
            banished: &mut banished,
            banished_more: false,
            is_first,
            output: function.without_blocks(),
            origins: Origins { first_reload: liveness.var_count(), ..Origins::default() },
            line: 0,
            states: vec![State::default(); liveness.var_count()],
            held: Vec::new(),
            distances: Vec::new(),
            block: Block::ENTRY,
            insts: Vec::new(),
        };
        function.blocks.keys().for_each(|block| walk.rewrite_block(block));
        if !walk.banished_more {
            return (walk.output, walk.origins);
        }
        is_first = false;
    }
}

impl<'a> Facts<'a> {
    fn new(function: &'a Function, liveness: &'a Liveness, request: &Request, limit: usize) -> Self {
        let Request { file, strategy, .. } = *request;
        let mut uses = vec![SmallVec::new(); liveness.var_count()];
        let mut constants = vec![None; liveness.var_count()];
        for (block, data) in &function.blocks {
            for (index, inst) in data.insts.iter().enumerate() {
                function.visit_vars(file, inst.sources(), |var| uses[var.index()].push(liveness.reading(block, index)));
                if let Some((var, bits)) =
                    inst.as_constant().filter(|(var, _)| var.file() == file && strategy.rematerialises)
                {
                    constants[var.index()] = Some(bits);
                }
            }
            function.visit_vars(file, &data.args, |var| uses[var.index()].push(liveness.block_end(block) - 1));
        }
        let mut live_in = SecondaryMap::<Block, Vec<Var>>::new();
        for var in 0..liveness.var_count() {
            for (index, range) in liveness.ranges(var).iter().enumerate() {
                let first = liveness.block_at(range.start).index() + usize::from(index == 0);
                for block in first..=liveness.block_at(range.end - 1).index() {
                    live_in[Block::new(block)].push(Var::new(file, var));
                }
            }
        }
        let mut facts =
            Self { function, liveness, file, limit, uses, constants, rarities: None, live_in, loops: function.loops() };
        if strategy.spill == SpillHeuristic::Rarest {
            facts.rarities = Some((0..liveness.var_count()).map(|var| facts.rarity(var)).collect());
        }
        facts
    }

    fn rarity(&self, var: usize) -> u32 {
        let depth = |point: Point| self.loops[self.liveness.block_at(point)].map_or(0, |inner| inner.depth.min(8));
        let weight: u64 = self.uses[var].iter().map(|&point| 1 << (3 * depth(point))).sum();
        let length: u64 = self.liveness.ranges(var).iter().map(|range| u64::from(range.end - range.start)).sum();
        (64 * length / weight.max(1)).clamp(1, NEVER.into()) as u32
    }

    /// When a variable is next wanted after `point`, following the back edge of the loop around `block`.
    fn next_use(&self, var: Var, block: Block, point: Point) -> Point {
        let uses = &self.uses[var.index()];
        let after = |point: Point| uses.get(uses.partition_point(|&used| used <= point)).copied();
        let ahead = after(point);
        let Some(inner) = self.loops[block] else { return ahead.unwrap_or(NEVER) };
        let (start, end) = (self.liveness.block_start(inner.header), self.liveness.block_end(inner.latch));
        let is_invariant = self.liveness.ranges(var.index())[0].start < start;
        match (ahead, after(start)) {
            (Some(used), _) if used < end => used,
            (_, Some(used)) if used < end && is_invariant => end + (used - start),
            _ => ahead.map_or(NEVER, |used| used + LEAVING_LOOP),
        }
    }
}

impl Walk<'_> {
    fn rewrite_block(&mut self, block: Block) {
        let Facts { function, liveness, file, .. } = *self.facts;
        let data = &function.blocks[block];
        self.block = block;
        for var in data.terminator.successors().flat_map(|to| &self.facts.live_in[to]) {
            self.states[var.index()].outlives = Some(block);
        }
        let params = data.params.iter().filter(|param| param.file() == file);
        for &var in self.facts.live_in[block].iter().chain(params) {
            if !self.banished[var.index()] {
                self.hold(var, var, liveness.block_start(block));
            }
        }
        while self.held.len() > self.facts.limit {
            let Some(index) = self.choose_victim(&[]) else { break };
            self.banish(self.held[index]);
            self.release(index);
        }
        let is_banished = |walk: &Self, var: Var| var.file() == file && walk.banished[var.index()];
        let params = data.params.iter().map(|&var| if is_banished(self, var) { self.slot(var) } else { var }).collect();
        for (index, inst) in data.insts.iter().enumerate() {
            self.rewrite_inst(*inst, liveness.reading(block, index));
        }
        self.line = 0;
        let args =
            data.args.iter().map(|arg| function.vars_of(file, arg).first().map_or(*arg, |&var| self.source(var)));
        let args = args.collect();
        while let Some(&var) = self.held.last() {
            if self.banished[var.index()] && self.outlives_block(var) {
                self.store(var);
            }
            self.release(self.held.len() - 1);
        }
        let insts = std::mem::take(&mut self.insts);
        self.output.blocks.push(BlockData { params, insts, terminator: data.terminator, args });
    }

    fn rewrite_inst(&mut self, mut inst: Inst, point: Point) {
        let Facts { function, file, .. } = *self.facts;
        self.line = inst.line;
        let (mut sources, mut results) = (SmallVec::<[Var; 16]>::new(), SmallVec::<[Var; 16]>::new());
        function.visit_vars(file, inst.sources(), |var| sources.push(var));
        function.visit_vars(file, inst.results(), |var| results.push(var));
        for &var in &sources {
            if self.states[var.index()].name.is_none() {
                self.make_room(1, &sources);
                let (name, from) = (self.output.new_var(file), self.source(var));
                self.origins.reloads.push(var);
                self.output.set_line_of(name, function.line_of(var));
                self.copy(name, from);
                self.hold(var, name, point);
            }
        }
        for arg in &mut inst.args[inst.result_count.into()..] {
            let vars = function.vars_of(file, arg);
            let names: SmallVec<[Var; 16]> = vars.iter().filter_map(|var| self.states[var.index()].name).collect();
            if names.as_slice() != vars {
                *arg = self.output.tuple(&names);
            }
        }
        if inst.clobbers_early {
            self.make_room(results.len(), &sources);
        }
        sources.iter().for_each(|&var| self.pass(var, point));
        self.make_room(results.len(), &[]);
        self.insts.push(inst);
        for &var in &results {
            self.hold(var, var, point);
            self.pass(var, point);
        }
    }

    fn copy(&mut self, to: Var, from: Arg) {
        self.insts.push(Inst { line: self.line, ..Inst::copy(to.into(), from) });
    }

    fn hold(&mut self, var: Var, name: Var, point: Point) {
        let state = &mut self.states[var.index()];
        (state.name, state.held_at) = (Some(name), self.held.len());
        self.held.push(var);
        self.distances.push(0);
        self.look_ahead(var, point);
    }

    /// Updates the distance of a variable in a register, and gives its next use.
    fn look_ahead(&mut self, var: Var, point: Point) -> Point {
        let next_use = self.facts.next_use(var, self.block, point);
        let is_settled = self.is_first || self.banished[var.index()] || !self.outlives_block(var);
        let distance = self.facts.rarities.as_ref().map_or(next_use, |rarities| rarities[var.index()]);
        self.distances[self.states[var.index()].held_at] = distance + if is_settled { SETTLED } else { 0 };
        next_use
    }

    fn release(&mut self, index: usize) {
        let var = self.held.swap_remove(index);
        self.distances.swap_remove(index);
        self.states[var.index()].name = None;
        if let Some(moved) = self.held.get(index) {
            self.states[moved.index()].held_at = index;
        }
    }

    /// Moves past a mention of the variable, and frees its register if nothing more needs it there.
    fn pass(&mut self, var: Var, point: Point) {
        if self.states[var.index()].name.is_some()
            && self.look_ahead(var, point) >= self.facts.liveness.block_end(self.block)
            && (!self.outlives_block(var) || self.banished[var.index()] && self.is_stored(var))
        {
            self.release(self.states[var.index()].held_at);
        }
    }

    fn outlives_block(&self, var: Var) -> bool {
        self.states[var.index()].outlives == Some(self.block)
    }

    fn make_room(&mut self, count: usize, keep: &[Var]) {
        while count > 0 && self.held.len() + count > self.facts.limit {
            let Some(index) = self.choose_victim(keep) else { return };
            let var = self.held[index];
            if self.outlives_block(var) {
                self.banish(var);
            }
            self.store(var);
            self.release(index);
        }
    }

    /// The index in `held` of the variable that is best out of its register.
    fn choose_victim(&mut self, keep: &[Var]) -> Option<usize> {
        // These get new distances when the instruction at hand is passed.
        for state in keep.iter().map(|var| self.states[var.index()]).filter(|state| state.name.is_some()) {
            self.distances[state.held_at] = 0;
        }
        let furthest = self.distances.iter().copied().max().filter(|&distance| distance > 0)?;
        self.distances.iter().position(|&distance| distance == furthest)
    }

    fn banish(&mut self, var: Var) {
        self.banished_more |= !std::mem::replace(&mut self.banished[var.index()], true);
    }

    fn is_stored(&self, var: Var) -> bool {
        let state = &self.states[var.index()];
        self.facts.constants[var.index()].is_some()
            || state.slot.is_some() && (self.banished[var.index()] || state.slot_block == Some(self.block))
    }

    fn slot(&mut self, var: Var) -> Var {
        let known = self.states[var.index()].slot.filter(|_| self.is_stored(var));
        let slot = known.unwrap_or_else(|| {
            self.origins.slots.push(var);
            self.output.new_var(File::Slot)
        });
        let state = &mut self.states[var.index()];
        (state.slot, state.slot_block) = (Some(slot), Some(self.block));
        slot
    }

    fn store(&mut self, var: Var) {
        if !self.is_stored(var) {
            let from = self.source(var);
            let slot = self.slot(var);
            self.copy(slot, from);
        }
    }

    /// The cheapest place from which the variable can be had now.
    fn source(&mut self, var: Var) -> Arg {
        match (self.states[var.index()].name, self.facts.constants[var.index()]) {
            (Some(name), _) => name.into(),
            (None, Some(bits)) => Arg::dword(bits),
            (None, None) => self.slot(var).into(),
        }
    }
}
