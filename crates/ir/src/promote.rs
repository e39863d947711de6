//! Turns the local variables of unoptimised IR into values, as LLVM's `mem2reg` does.
//!
//! Translation reads much off the instructions that give an operand: flags, constants, and what a pointer is based on.
//! A variable would hide all that. What is left in memory here, such as an array with a varying index, can still be
//! promoted in the low IR.
//!
//! Assumes a verified module. The result is a copy of the function, in which instructions keep their numbers.

mod slots;

use cranelift_entity::{EntityList, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelift_cfg::{self as cfg, BlockMap, CurrentValues, Dominators, Graph, Reachable, Variable, place_params};

use self::slots::{Role, Slots};
use crate::body::Body;
use crate::{Block, Function, List, Module, Op, Operand, Terminator, Value, ValueDef};

/// Gives nothing if the function has no variable to promote.
pub fn promote_variables(module: &Module, function: &Function) -> Option<Function> {
    if !function.block_insts(Block::ENTRY).iter().any(|&inst| matches!(function[inst].op, Op::Alloca { .. })) {
        return None;
    }
    let successors = |block| function.terminator(block).targets().map(|target| target.block);
    let graph = Reachable::new(function.block_count(), successors);
    let mut slots = Slots::find(module, function, &graph)?;
    let predecessors = graph.predecessors();
    let dominators = Dominators::new(&predecessors);
    let placed = place_params(std::mem::take(&mut slots.uses), &predecessors, &dominators);

    let mut promoted = function.clone();
    let mut renamer = Renamer::new(&mut promoted.body, &graph, &slots, &placed);
    for block in dominators.preorder() {
        renamer.current.enter(block, &dominators);
        renamer.rewrite_block(block);
    }
    renamer.add_live_params();
    Some(promoted)
}

/// A parameter that a variable may need.
struct Candidate {
    variable: Variable,
    value: Value,
    /// One for each block that leads here, in rising order of those once all are known.
    args: Vec<(Block, Operand)>,
}

struct Renamer<'a> {
    body: &'a mut Body,
    graph: &'a Reachable<Block>,
    slots: &'a Slots,
    current: CurrentValues<Operand>,
    candidates: BlockMap<Vec<Candidate>>,
    /// What each promoted load gives.
    loaded: SecondaryMap<Value, Option<Operand>>,
    /// The values that have taken the place of a load in some instruction or terminator.
    used: Vec<Operand>,
}

impl<'a> Renamer<'a> {
    fn new(
        body: &'a mut Body,
        graph: &'a Reachable<Block>,
        slots: &'a Slots,
        placed: &BlockMap<Vec<Variable>>,
    ) -> Self {
        let initial: PrimaryMap<Variable, Value> =
            slots.types.values().map(|&ty| body.add_value(ty, ValueDef::Param(Block::ENTRY))).collect();
        body.undefined.extend(initial.values());
        let mut candidates = BlockMap::new();
        for (block, variables) in placed {
            let candidate = |&variable: &Variable| {
                let value = body.add_value(slots.types[variable], ValueDef::Param(graph.nodes[block]));
                Candidate { variable, value, args: Vec::new() }
            };
            candidates.push(variables.iter().map(candidate).collect());
        }
        for (_, data) in body.blocks.iter_mut().filter(|&(block, _)| graph.blocks[block].is_none()) {
            data.insts = EntityList::new();
            data.terminator = Some(Terminator::Unreachable);
        }
        let current = CurrentValues::new(initial.values().map(|&value| value.into()).collect());
        Self { body, graph, slots, current, candidates, loaded: SecondaryMap::new(), used: Vec::new() }
    }

    fn rewrite_block(&mut self, block: cfg::Block) {
        for candidate in &self.candidates[block] {
            self.current.write(candidate.variable, candidate.value.into());
        }
        let node = self.graph.nodes[block];
        let Body { blocks, insts, inst_lists, operands, .. } = &mut *self.body;
        let mut kept = Vec::new();
        for &inst in blocks[node].insts.as_slice(inst_lists) {
            let instruction = &mut insts[inst];
            match (self.slots.roles[inst], &instruction.op, instruction.result) {
                (Role::Access(variable), &Op::Store { value, .. }, _) => {
                    self.current.write(variable, loaded_value(&self.loaded, value).unwrap_or(value));
                }
                (Role::Access(variable), _, Some(result)) => self.loaded[result] = Some(self.current.read(variable)),
                (Role::Unrelated, ..) => {
                    instruction.op.update_operands(operands, |operand| rename(&self.loaded, &mut self.used, operand));
                    kept.push(inst);
                }
                _ => {}
            }
        }
        blocks[node].insts = EntityList::from_slice(&kept, inst_lists);
        if let Some(terminator) = &mut blocks[node].terminator {
            terminator.update_operands(operands, |operand| rename(&self.loaded, &mut self.used, operand));
        }
        for to in self.graph.successors(block) {
            for candidate in &mut self.candidates[to] {
                candidate.args.push((node, self.current.read(candidate.variable)));
            }
        }
    }

    /// Makes a parameter of each candidate that something reads. A dead one would make a branch seem dearer than it is.
    fn add_live_params(mut self) {
        let mut dead: FxHashMap<Value, &Candidate> =
            self.candidates.values().flatten().map(|candidate| (candidate.value, candidate)).collect();
        while let Some(operand) = self.used.pop() {
            if let Operand::Value(value) = operand
                && let Some(candidate) = dead.remove(&value)
            {
                self.used.extend(candidate.args.iter().map(|&(_, arg)| arg));
            }
        }
        let mut is_dead = SecondaryMap::<Value, bool>::new();
        for &value in dead.keys() {
            is_dead[value] = true;
        }
        for (block, candidates) in &mut self.candidates {
            candidates.retain(|candidate| !is_dead[candidate.value]);
            for candidate in candidates {
                candidate.args.sort_unstable_by_key(|&(from, _)| from);
                self.body.blocks[self.graph.nodes[block]].params.push(candidate.value);
            }
        }
        for (from, data) in &mut self.body.blocks {
            for target in data.terminator.iter_mut().flat_map(Terminator::targets_mut) {
                let Some(to) = self.graph.blocks[target.block].filter(|&to| !self.candidates[to].is_empty()) else {
                    continue;
                };
                let mut args = SmallVec::<[Operand; 16]>::from_slice(&self.body.operands[target.args.range()]);
                let index = self.candidates[to][0].args.partition_point(|&(source, _)| source < from);
                args.extend(self.candidates[to].iter().map(|candidate| candidate.args[index].1));
                target.args = List::append(&mut self.body.operands, &args);
            }
        }
    }
}

fn loaded_value(loaded: &SecondaryMap<Value, Option<Operand>>, operand: Operand) -> Option<Operand> {
    let Operand::Value(value) = operand else { return None };
    loaded[value]
}

fn rename(loaded: &SecondaryMap<Value, Option<Operand>>, used: &mut Vec<Operand>, operand: &mut Operand) {
    if let Some(value) = loaded_value(loaded, *operand) {
        *operand = value;
        used.push(value);
    }
}
