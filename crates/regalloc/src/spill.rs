//! Brings the number of live variables under a limit, keeping SSA form.
//!
//! Within a block, the variable whose next use is furthest leaves its register: it is stored the first time and
//! reloaded under a new name before a use. A constant is made again instead. If that variable lives beyond the block it
//! is *banished*: it crosses every block boundary in its slot, so no reload is ever needed in another block and no
//! new parameters arise. Banishing changes earlier blocks, so the walk repeats until it banishes nothing more.
//!
//! A reload from scratch takes a long time, so it brings the next few with it, and the wave waits once for them all.
//!
//! The original instructions stay in order. One that needs more than the limit for itself gets it.

mod facts;

use smallvec::SmallVec;
use wavelift_mir::{Arg, Block, BlockData, File, Function, Inst, Var};

pub use self::facts::Facts;
use self::facts::NEVER;
use crate::liveness::Point;

/// Added to the distance of a variable that can leave without another walk being needed.
const SETTLED: u32 = 1 << 31;

/// A reload takes others with it that are needed within this many instructions.
const RELOAD_HORIZON: usize = 96;
const MOST_EARLY_RELOADS: usize = 16;

type Vars = SmallVec<[Var; 16]>;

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

#[derive(Clone, Copy, Default)]
struct State {
    /// The name under which it is in a register now.
    name: Option<Var>,
    /// Where it is stored. For a variable that is not banished this holds in `slot_block` only.
    slot: Option<Var>,
    slot_block: Option<Block>,
    /// The last block that it was seen to outlive.
    outlives: Option<Block>,
    /// The parameter that it was last seen to be passed to.
    becomes: Option<Var>,
    /// Its index in `Walk::held`, while it has a name.
    held_at: usize,
}

struct Walk<'a> {
    facts: &'a Facts<'a>,
    limit: usize,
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

pub fn spill(facts: &Facts, limit: usize) -> (Function, Origins) {
    let Facts { function, liveness, .. } = *facts;
    let mut banished = vec![false; liveness.var_count()];
    let mut is_first = true;
    loop {
        let mut walk = Walk {
            facts,
            limit,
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

impl Walk<'_> {
    fn rewrite_block(&mut self, block: Block) {
        let (function, liveness, file) = (self.facts.function, self.facts.liveness, self.facts.request.file);
        let data = &function.blocks[block];
        self.block = block;
        for var in data.terminator.successors().flat_map(|to| &self.facts.live_in[to]) {
            self.states[var.index()].outlives = Some(block);
        }
        self.facts.passed(block).for_each(|(arg, param)| self.states[arg.index()].becomes = Some(param));
        let params = data.params.iter().filter(|param| param.file() == file);
        for &var in self.facts.live_in[block].iter().chain(params) {
            if !self.banished[var.index()] {
                self.hold(var, var, liveness.block_start(block));
            }
        }
        while self.held.len() > self.limit {
            let Some(index) = self.choose_victim(&[]) else { break };
            self.banish(self.held[index]);
            self.release(index);
        }
        let is_banished = |walk: &Self, var: Var| var.file() == file && walk.banished[var.index()];
        let params = data.params.iter().map(|&var| if is_banished(self, var) { self.slot(var) } else { var }).collect();
        for (index, inst) in data.insts.iter().enumerate() {
            self.rewrite_inst(*inst, &data.insts[index + 1..], liveness.reading(block, index));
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
        self.output.blocks.push(BlockData { params, insts, args, ..*data });
    }

    fn rewrite_inst(&mut self, mut inst: Inst, later: &[Inst], point: Point) {
        let (function, file) = (self.facts.function, self.facts.request.file);
        self.line = inst.line;
        let (mut sources, mut results) = (Vars::new(), Vars::new());
        function.visit_vars(file, inst.sources(), |var| sources.push(var));
        function.visit_vars(file, inst.results(), |var| results.push(var));
        self.reload_sources(&sources, later, point);
        for arg in &mut inst.args[inst.result_count.into()..] {
            let vars = function.vars_of(file, arg);
            let names: Vars = vars.iter().filter_map(|var| self.states[var.index()].name).collect();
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

    /// All stores go before all reloads, since a run that mixes them must be padded.
    fn reload_sources(&mut self, sources: &[Var], later: &[Inst], point: Point) {
        let mut wanted = Vars::new();
        for &var in sources {
            if self.states[var.index()].name.is_none() && !wanted.contains(&var) {
                wanted.push(var);
            }
        }
        self.make_room(wanted.len(), sources);
        if wanted.iter().any(|var| self.facts.constants[var.index()].is_none()) {
            self.want_early(&mut wanted, sources, later, point);
        }
        for var in wanted {
            let (name, from) = (self.output.new_var(var.file()), self.source(var));
            self.origins.reloads.push(var);
            self.output.set_line_of(name, self.facts.function.line_of(var));
            self.copy(name, from);
            self.hold(var, name, point);
        }
    }

    /// Adds what the `later` instructions read from scratch, as long as only what is needed after that must make room.
    fn want_early(&mut self, wanted: &mut Vars, keep: &[Var], later: &[Inst], point: Point) {
        let Facts { function, liveness, is_slow, ref constants, ref rarities, .. } = *self.facts;
        if !is_slow || rarities.is_some() {
            return;
        }
        let most = wanted.len() + (self.limit / 5).min(MOST_EARLY_RELOADS);
        let reads = (1..).zip(later.iter().take(RELOAD_HORIZON)).flat_map(|(ahead, inst)| {
            let vars = inst.sources().iter().flat_map(|arg| function.vars_of(File::Vector, arg));
            vars.map(move |&var| (var, point + 2 * ahead))
        });
        for (var, needed_at) in reads {
            let is_spilled = self.states[var.index()].name.is_none() && liveness.ranges(var.index())[0].start < point;
            if wanted.len() == most {
                return;
            } else if !is_spilled || constants[var.index()].is_some() || wanted.contains(&var) {
                continue;
            } else if self.held.len() + wanted.len() >= self.limit {
                let victim = self.choose_victim(keep).filter(|&index| self.distances[index] >= SETTLED + needed_at);
                let Some(index) = victim else { return };
                self.evict(index);
            }
            wanted.push(var);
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
        let distance = match (self.only_passed_to(var, next_use), &self.facts.rarities) {
            (Some(param), _) if self.banished[param.index()] => NEVER + 1,
            (_, Some(rarities)) => rarities[var.index()],
            _ => next_use,
        };
        self.distances[self.states[var.index()].held_at] = distance + if is_settled { SETTLED } else { 0 };
        next_use
    }

    /// The parameter that a variable becomes at the end of this block, if nothing else is left for it to do.
    fn only_passed_to(&self, var: Var, next_use: Point) -> Option<Var> {
        let is_last = next_use == self.facts.liveness.block_end(self.block) - 1 && !self.outlives_block(var);
        self.states[var.index()].becomes.filter(|_| is_last)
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
        while count > 0 && self.held.len() + count > self.limit {
            let Some(index) = self.choose_victim(keep) else { return };
            self.evict(index);
        }
    }

    fn evict(&mut self, index: usize) {
        let var = self.held[index];
        if self.outlives_block(var) {
            self.banish(var);
        } else if self.is_first
            && let Some(param) = self.only_passed_to(var, self.distances[index] - SETTLED)
        {
            // It is better to pass it in its slot than to reload it for the jump.
            self.banish(param);
        }
        self.store(var);
        self.release(index);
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
        for member in self.facts.kin(var.index()) {
            self.banished_more |= !std::mem::replace(&mut self.banished[member], true);
        }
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
