//! The analysis that finds how each value varies between lanes, and which loops lanes leave at different times.
//!
//! Variance spreads along data flow, and from control flow in two ways. Both are read off the wave's path:
//! - a block for which lanes wait gets its lanes over several edges at once, so its parameters are divergent;
//! - a loop that the wave stays in while lanes wait outside it is divergent, and so is any later use of its values.
//!
//! Assumes structured control flow and no pending replacements.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use smallvec::{SmallVec, smallvec};
use wavelift_cfg::{BlockMap, Graph, Structure};
use wavelift_lir::{Block, Edge, Function, Homes, Inst, Terminator, Value, Variance, WaveObserver, follow_wave};

/// What the analysis found out about control flow.
pub struct Divergence {
    pub homes: Homes,
    /// By header: for a divergent loop, the blocks that its exits lead to.
    pub exits: BlockMap<Option<Vec<Block>>>,
    pub is_waited_for: BlockMap<bool>,
}

/// Sets the variance of every value, and changes nothing else.
pub fn find_variance(function: &mut Function, structure: &Structure) -> Divergence {
    for block in function.blocks.keys() {
        for index in 0..function.blocks[block].insts.len() {
            function.update_variance(function.blocks[block].insts[index]);
        }
    }
    let uses = Uses::new(function);
    let divergence = Divergence {
        homes: function.homes(),
        exits: function.block_map(None),
        is_waited_for: function.block_map(false),
    };
    let mut analysis = Analysis { function, structure, uses: &uses, divergence, has_changed: true };
    analysis.raise_params_to_args();
    while std::mem::take(&mut analysis.has_changed) {
        follow_wave(&mut analysis, structure);
    }
    analysis.divergence
}

/// Raises the lower bounds of variance as far as one sweep over the data flow shows.
pub fn estimate_variance(function: &mut Function, structure: &Structure) {
    for block in function.blocks.keys() {
        for &from in structure.predecessors[block].iter().filter(|&&from| from < block) {
            for index in 0..function.blocks[block].params.len() {
                let passed = function.facts(function.blocks[from].terminator.edges()[0].args[index]).variance;
                let known = &mut function.values[function.blocks[block].params[index]].facts.variance;
                *known = passed.max(*known);
            }
        }
        for index in 0..function.blocks[block].insts.len() {
            function.update_variance(function.blocks[block].insts[index]);
        }
    }
}

#[derive(Clone, Copy)]
enum User {
    Inst(Inst),
    Param(Value),
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Use(u32);
entity_impl!(Use);

struct UseData {
    user: User,
    /// Where the instruction stands, or where the edge to the parameter starts.
    block: Block,
    next: PackedOption<Use>,
}

/// The uses of each value that its variance can spread to, as linked lists in one table.
struct Uses {
    first: SecondaryMap<Value, PackedOption<Use>>,
    table: PrimaryMap<Use, UseData>,
}

impl Uses {
    fn new(function: &Function) -> Self {
        let mut uses = Self { first: SecondaryMap::new(), table: PrimaryMap::with_capacity(function.insts.len()) };
        uses.first.resize(function.values.len());
        for (block, data) in &function.blocks {
            let mut add = |value: Value, user: User| {
                if function.as_constant(value).is_none() {
                    uses.first[value] = uses.table.push(UseData { user, block, next: uses.first[value] }).into();
                }
            };
            for &inst in data.insts.iter().filter(|&&inst| can_rise(function, inst)) {
                for &arg in function.args(inst) {
                    add(arg, User::Inst(inst));
                }
            }
            for edge in data.terminator.edges() {
                for (&arg, &param) in edge.args.iter().zip(&function.blocks[edge.to].params) {
                    add(arg, User::Param(param));
                }
            }
        }
        uses
    }

    fn of(&self, value: Value) -> impl Iterator<Item = &UseData> {
        let follow = |link: PackedOption<Use>| link.map(|next| &self.table[next]);
        std::iter::successors(follow(self.first[value]), move |data| follow(data.next))
    }
}

fn can_rise(function: &Function, inst: Inst) -> bool {
    function.insts[inst].results().any(|result| function.facts(result).variance != Variance::Divergent)
}

struct Analysis<'a> {
    function: &'a mut Function,
    structure: &'a Structure,
    uses: &'a Uses,
    divergence: Divergence,
    has_changed: bool,
}

impl Analysis<'_> {
    /// Gives a value at least this variance, and passes that on to all that depends on it.
    fn raise(&mut self, value: Value, variance: Variance) {
        let mut worklist: SmallVec<[(Value, Variance); 16]> = smallvec![(value, variance)];
        while let Some((value, variance)) = worklist.pop() {
            let recorded = &mut self.function.values[value].facts.variance;
            if *recorded >= variance {
                continue;
            }
            *recorded = variance;
            self.has_changed = true;
            for data in self.uses.of(value) {
                match data.user {
                    User::Param(param) => worklist.push((param, variance)),
                    User::Inst(inst) => {
                        let variance = self.function.variance_from_args(inst);
                        worklist.extend(self.function.insts[inst].results().map(|result| (result, variance)));
                    }
                }
            }
        }
    }

    fn raise_params_to_args(&mut self) {
        for block in self.function.blocks.keys() {
            let Terminator::Jump(Edge { to, ref args }) = self.function.blocks[block].terminator else { continue };
            for index in 0..args.len() {
                let arg = self.function.blocks[block].terminator.edges()[0].args[index];
                self.raise(self.function.blocks[to].params[index], self.function.facts(arg).variance);
            }
        }
    }
}

impl WaveObserver for Analysis<'_> {
    fn function(&self) -> &Function {
        self.function
    }

    fn splits_lanes(&self, block: Block) -> bool {
        let Terminator::Branch(condition, _) = self.function.blocks[block].terminator else { return false };
        let mut loops_left = self.structure.loops_left(self.divergence.homes[condition], block);
        self.function.facts(condition).variance == Variance::Divergent
            || loops_left.any(|header| self.divergence.exits[header].is_some())
    }

    fn divergent_exits(&self, block: Block) -> &[Block] {
        self.divergence.exits[block].as_deref().unwrap_or_default()
    }

    fn mark_waited_for(&mut self, block: Block) {
        if !std::mem::replace(&mut self.divergence.is_waited_for[block], true) {
            for index in 0..self.function.blocks[block].params.len() {
                self.raise(self.function.blocks[block].params[index], Variance::Divergent);
            }
        }
    }

    fn mark_divergent(&mut self, header: Block) {
        if self.divergence.exits[header].is_some() {
            return;
        }
        self.divergence.exits[header] = Some(self.structure.exits(self.function, header));
        self.has_changed = true;
        let latch = self.structure.latch(header);
        // An inner loop that is divergent has already raised the later uses of its values.
        let next_block = |&block: &Block| {
            let is_done = block != header && self.divergence.exits[block].is_some();
            if is_done { self.structure.latch(block) } else { block }.through(latch).nth(1)
        };
        let blocks = std::iter::successors(Some(header), next_block);
        let values = blocks.flat_map(|block| self.function.values_defined_in(block));
        let later_uses = values.flat_map(|value| self.uses.of(value)).filter(|data| data.block > latch);
        let later_users: Vec<User> = later_uses.map(|data| data.user).collect();
        for user in later_users {
            match user {
                User::Param(param) => self.raise(param, Variance::Divergent),
                User::Inst(inst) if self.function.insts[inst].op.gathers_lanes() => {}
                User::Inst(inst) => {
                    for result in self.function.insts[inst].results() {
                        self.raise(result, Variance::Divergent);
                    }
                }
            }
        }
    }
}
